"""Scores a labeller on labelled examples: all of them, and each subset."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from apps.analysis.labeller import Labelled, Labeller
from apps.analysis.model import LabelSet
from apps.analysis.scoring import Score, Tally, calibration_error
from apps.analysis.training.examples import Example
from apps.geo.resolver import Span
from newsmonitor.errors import UserError

ALL = "all"


class Figure(NamedTuple):
    task: (
        str  # A label set, "provinces", "entities", or "tagger" for entities before the resolver mends them.
    )
    measure: str
    size: int  # Rows, or for one label's F1 the times that it is true.
    score: Score


class Row(NamedTuple):
    example: Example
    labelled: Labelled
    tagged: list[Span]


def evaluate(labeller: Labeller, examples: Sequence[Example]) -> dict[str, list[Figure]]:
    """Figures by subset, for whatever both the examples and the model have. Only "all" has each label's."""
    model = labeller.model
    for each in model.sets:
        used = {value for row in examples if each.slug in row.labels for value in row.values(each.slug)}
        if unknown := sorted(used - set(each.labels)):
            raise UserError(
                f"'{unknown[0]}' is no label of '{each.slug}', which has {', '.join(each.labels)}."
            )

    texts = [example.text for example in examples]
    has_spans = any(example.spans is not None for example in examples)
    tagged = [each.spans for each in model.predict(texts)] if has_spans else [[] for _ in texts]
    labelled = labeller.label(texts, [example.language for example in examples])
    rows = [Row(*parts) for parts in zip(examples, labelled, tagged, strict=True)]
    groups = {ALL: rows}
    for subset in sorted({example.subset for example in examples} - {"", ALL}):
        groups[subset] = [row for row in rows if row.example.subset == subset]

    report: dict[str, list[Figure]] = {name: [] for name in groups}
    for name, group in groups.items():
        for each in model.sets:
            report[name] += _set_figures(each, group, name == ALL)
        if model.kinds:
            report[name] += _place_figures(group, name == ALL)
    if not report[ALL]:
        slugs = ", ".join(each.slug for each in model.sets) or "entities only"
        raise UserError(
            f"The examples have none of what the model answers ({slugs}). --set names a CSV's set."
        )
    return report


def _set_figures(label_set: LabelSet, rows: Sequence[Row], detail: bool) -> Iterator[Figure]:
    slug = label_set.slug
    if not (rows := [row for row in rows if slug in row.example.labels and slug in row.labelled.answers]):
        return
    answers = [row.labelled.answers[slug] for row in rows]
    tally = Tally([row.example.values(slug) for row in rows], [answer.values for answer in answers])
    scores = {"micro_f1": tally.micro_f1()} if label_set.multi else {}
    scores["macro_f1"] = tally.macro_f1()
    scores["accuracy"] = tally.accuracy()
    confidences = [answer.confidence for answer in answers if answer.confidence is not None]
    if len(confidences) == len(answers):
        scores["calibration_error"] = calibration_error(confidences, tally.exact)
    yield from _figures(slug, tally, scores, detail)


def _place_figures(rows: Sequence[Row], detail: bool) -> Iterator[Figure]:
    if known := [row for row in rows if row.example.provinces is not None]:
        truth = [row.example.provinces or [] for row in known]
        tally = Tally(truth, [row.labelled.placement.provinces for row in known])
        yield from _figures("provinces", tally, _retrieval(tally), detail=False)
    if known := [row for row in rows if row.example.spans is not None]:
        spans = [row.example.spans or [] for row in known]
        mended = [[Span(*mention[:3]) for mention in row.labelled.placement.mentions] for row in known]
        for task, said in (("entities", mended), ("tagger", [row.tagged for row in known])):
            tally = Tally(spans, said, attrgetter("kind"))
            yield from _figures(task, tally, _retrieval(tally), detail)


def _retrieval(tally: Tally) -> dict[str, Score]:
    return {"micro_f1": tally.micro_f1(), "precision": tally.precision(), "recall": tally.recall()}


def _figures(task: str, tally: Tally, scores: dict[str, Score], detail: bool) -> Iterator[Figure]:
    for measure, score in scores.items():
        yield Figure(task, measure, tally.rows, score)
    if detail:
        for label, (size, score) in tally.by_label().items():
            yield Figure(task, f"f1:{label}", size, score)
