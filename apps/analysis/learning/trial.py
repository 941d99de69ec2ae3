"""Fitting a head, and scoring it beside the current model on examples that neither was fitted on."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from apps.analysis.audit import matrix
from apps.analysis.learning import inputs
from apps.analysis.learning.applying import load
from apps.analysis.learning.examples import Known, split
from apps.analysis.learning.head import LightHead
from apps.analysis.model import Answer, Model
from apps.analysis.models import LabelSet
from apps.analysis.models.learning import Head
from apps.analysis.scoring import Tally
from newsmonitor.errors import UserError

FEWEST_OF_A_LABEL = 5
FEWEST_TO_COMPARE = 20
MOST_TO_FIT, MOST_TO_SCORE = 20_000, 5000
WEAK_WEIGHT = 0.3
CURVE = (8, 4, 2)  # It is also fitted on an eighth, a quarter and a half of the examples.


def examples(label_set: LabelSet) -> tuple[list[Known], list[Known]]:
    """Those to fit on, shuffled, and those to score on. If there are too many, weak ones go first."""
    train, test = split(label_set)
    train = sorted(train, key=lambda row: (row.origin.weak, row.key))[:MOST_TO_FIT]
    random.Random(0).shuffle(train)
    if not _enough(label_set, train):
        sizes = Counter(value for row in train for value in row.values)
        found = ", ".join(f"{name} {sizes[label]}" for label, name in label_set.choices)
        need = _("Too few examples: training needs two labels with %d each.")
        if label_set.multi:
            need = _("Too few examples: training needs %d with a label and as many without it.")
        has = _("It has %(found)s, besides %(held)d held out for scoring.")
        raise UserError(f"{need % FEWEST_OF_A_LABEL} {has % {'found': found, 'held': len(test)}}")
    return train, sorted(test)[:MOST_TO_SCORE]


def run(model: Model, head: Head, current: Head | None) -> None:
    """Fill in the head's weights and report. `current` is the head in use, if it still works."""
    label_set = head.set
    train, test = examples(label_set)
    if current:  # An audit may since have drawn a headline that it was fitted on.
        seen = set(current.fitted_on)
        test = [row for row in test if row.key not in seen]
    own = inputs.shipped_set(model, label_set.slug)
    labels = own.labels if own else label_set.labels
    known, unseen = (
        inputs.read(model, label_set.slug, [row.text for row in rows], [row.headline for row in rows])
        for rows in (train, test)
    )

    def fit(size: int) -> LightHead:
        truth = [row.values for row in train[:size]]
        weights = [WEAK_WEIGHT if row.origin.weak else 1 for row in train[:size]]
        return LightHead.fit(known.take(range(size)), truth, labels, multi=label_set.multi, weights=weights)

    light = fit(len(train))
    head.weights, head.fitted_on = light.to_bytes(), [row.key for row in train if not row.origin.weak]
    head.encoder, head.rival = inputs.encoder_of(model), current.pk if current else None
    head.report = report = {"labels": label_set.labels, "size": len(test), **_counts(train, test)}
    if not test:
        return
    report["new"] = new = _scores(label_set, test, light.predict(unseen))
    if current:
        report["current"] = _scores(label_set, test, load(current).predict(unseen))
    elif own:
        report["current"] = _scores(label_set, test, inputs.shipped_answers(own, unseen))
    if "current" in report and len(test) >= FEWEST_TO_COMPARE:
        report["better"] = new["f1"][0] > report["current"]["f1"][0]
    sizes = [size for part in CURVE if _enough(label_set, train[: (size := len(train) // part)])]
    curve = [(size, _scores(label_set, test, fit(size).predict(unseen))["f1"]) for size in sizes]
    report["curve"] = [*curve, (len(train), new["f1"])]


def _enough(label_set: LabelSet, rows: Sequence[Known]) -> bool:
    sizes = Counter(value for row in rows for value in row.values).values()
    if label_set.multi:
        return any(min(size, len(rows) - size) >= FEWEST_OF_A_LABEL for size in sizes)
    return sum(size >= FEWEST_OF_A_LABEL for size in sizes) >= 2


def _counts(train: Sequence[Known], test: Sequence[Known]) -> dict[str, Any]:
    return {
        "origins": Counter(row.origin.value for row in train),
        "fitted": Counter(value for row in train for value in row.values),
        "tested": Counter(value for row in test for value in row.values),
    }


def _scores(label_set: LabelSet, test: Sequence[Known], answers: Sequence[Answer]) -> dict[str, Any]:
    truth, said = [row.values for row in test], [answer.values for answer in answers]
    tally = Tally(truth, said)
    return {
        "f1": tally.micro_f1() if label_set.multi else tally.macro_f1(),
        "accuracy": tally.accuracy(),
        "labels": {label: score for label, (size, score) in tally.by_label().items() if size},
        "confusion": matrix(list(zip(truth, said, strict=True)), label_set.labels, multi=label_set.multi),
    }
