"""Runs several methods on one label set and the same split, and scores them alike."""

import statistics
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from apps.analysis.extras import require
from apps.analysis.learning.head import Inputs, LightHead
from apps.analysis.model import LabelSet, Model
from apps.analysis.scoring import Score, Tally
from apps.analysis.training import splits
from apps.analysis.training.estimators import ESTIMATORS, predictions, tf_idf
from apps.analysis.training.examples import Example
from apps.analysis.vader import english_stems, indonesian_stems
from newsmonitor.errors import UserError

FEWEST_TEXTS = 13  # With a fifth set aside, enough are left to hold out a tenth.
HEAD, TRANSFORMER, CHAIN = "head", "transformer", "-chain"
PREPARE: dict[str, Callable[[str], str]] = {
    "none": str,
    "indonesian": indonesian_stems,
    "english": english_stems,
}
MEASURES = {
    "accuracy": Tally.accuracy,
    "precision": Tally.macro_precision,
    "recall": Tally.macro_recall,
    "micro_f1": Tally.micro_f1,
    "macro_f1": Tally.macro_f1,
    "kappa": Tally.kappa,
}

# Trains on the first examples, validates on the second, and returns the model file.
Finetune = Callable[[Sequence[Example], Sequence[Example]], Path]


class Split(NamedTuple):
    train: list[Example]
    valid: list[Example]
    test: list[Example]

    def texts(self) -> list[list[str]]:
        return [[example.text for example in part] for part in self]


class Candidate(NamedTuple):
    settings: dict[str, Any]
    valid: Sequence[Collection[str]]
    test: Sequence[Collection[str]]


class Run(NamedTuple):
    seed: int
    settings: dict[str, Any]
    valid_macro_f1: float
    scores: dict[str, Score]
    seconds: float


@dataclass
class Methods:
    """Each method fits on a split's training part and answers for the other two."""

    label_set: LabelSet
    preprocess: str = "none"
    finetune: Finetune | None = None
    encoding_seconds: float = 0.0
    _encoded: dict[str, tuple[np.ndarray, np.ndarray | None]] = field(default_factory=dict)

    def names(self) -> list[str]:
        endings = ["", CHAIN] if self.label_set.multi else [""]
        return [*(name + ending for name in ESTIMATORS for ending in endings), HEAD, TRANSFORMER]

    def choose(self, asked: Sequence[str], report: Callable[[str], None]) -> list[str]:
        """Those asked for, or all that are installed. With a model file to write, the transformer too."""
        if unknown := [name for name in asked if name not in self.names()]:
            choices = ", ".join(self.names())
            raise UserError(
                f"'{unknown[0]}' is no method for '{self.label_set.slug}'. Choose from: {choices}."
            )
        if TRANSFORMER in asked and not self.finetune:
            raise UserError("The transformer needs --output, the model file to write.")
        names = [name for name in self.names() if name != TRANSFORMER and (name in asked or not asked)]
        for name in list(names):
            estimator = ESTIMATORS.get(name.removesuffix(CHAIN))
            try:
                require(f"'{name}'", *([estimator.library] if estimator else []))
            except UserError as error:
                if asked:
                    raise
                report(f"Left out: {error}")
                names.remove(name)
        return [TRANSFORMER, *names] if self.finetune else names  # First, since its options can be wrong.

    def best(self, name: str, split: Split, seed: int) -> tuple[float, Candidate]:
        """The method's settings that do best on validation, with their macro-F1 there."""
        candidates = {HEAD: self._head, TRANSFORMER: self._transformer}.get(
            name, partial(self._library, name)
        )
        truth = self.truth(split.valid)
        scored = [(Tally(truth, each.valid).macro_f1().value, each) for each in candidates(split, seed)]
        return max(scored, key=lambda pair: pair[0])

    def truth(self, examples: Sequence[Example]) -> list[list[str]]:
        return [example.values(self.label_set.slug) for example in examples]

    def _library(self, name: str, split: Split, seed: int) -> Iterator[Candidate]:
        labels, multi = self.label_set.labels, self.label_set.multi
        parts = tf_idf(*(list(map(PREPARE[self.preprocess], texts)) for texts in split.texts()))
        targets = np.array([[label in values for label in labels] for values in self.truth(split.train)], int)
        estimator = ESTIMATORS[name.removesuffix(CHAIN)]
        for settings, said in predictions(
            estimator, parts, targets, multi=multi, chain=name.endswith(CHAIN), seed=seed
        ):
            yield Candidate(settings, *([list(compress(labels, row)) for row in part] for part in said))

    def _head(self, split: Split, seed: int) -> Iterator[Candidate]:
        train, *others = map(self.inputs, split.texts())
        labels, multi = self.label_set.labels, self.label_set.multi
        head = LightHead.fit(train, self.truth(split.train), labels, multi=multi, seed=seed)
        yield Candidate({}, *([answer.values for answer in head.predict(part)] for part in others))

    def _transformer(self, split: Split, seed: int) -> Iterator[Candidate]:
        assert self.finetune
        model, slug = Model.load(self.finetune(split.train, split.valid)), self.label_set.slug
        parts = map(model.predict, split.texts()[1:])
        yield Candidate({}, *([each.answers[slug].values for each in part] for part in parts))

    @cached_property
    def _model(self) -> Model:
        return Model.load()

    def inputs(self, texts: Sequence[str]) -> Inputs:
        """Each text is encoded once for all seeds."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._encoded]:
            started = time.perf_counter()
            found = encode(self._model, new, self.label_set)
            priors = [None] * len(new) if found.prior is None else found.prior
            self._encoded.update(zip(new, zip(found.vectors, priors, strict=True), strict=True))
            self.encoding_seconds += time.perf_counter() - started
        vectors, priors = zip(*(self._encoded[text] for text in texts), strict=True)
        return Inputs(texts, np.array(vectors), None if priors[0] is None else np.array(priors))


def only_set(examples: Sequence[Example], slug: str | None) -> str:
    slugs = sorted({name for example in examples for name in example.labels})
    if not slugs:
        raise UserError("--compare is for label sets, and the examples have none.")
    if slug not in slugs and (slug or len(slugs) > 1):
        raise UserError(f"Name one label set with --set. The examples have: {', '.join(slugs)}.")
    return slug or slugs[0]


def make_splits(given: Split, slug: str, seeds: Sequence[int]) -> tuple[LabelSet, dict[int, Split]]:
    """Unless given, the test part is a fifth that all seeds share, and each draws a validation tenth."""
    train, valid, test = (
        [Example(row.text, {slug: row.labels[slug]}) for row in part if slug in row.labels] for part in given
    )
    for part, before, after in (("validation", given.valid, valid), ("test", given.test, test)):
        if before and not after:
            raise UserError(f"The {part} examples have no labels of '{slug}'.")
    [label_set] = sets = splits.label_sets(train)
    splits.check_counts(train, sets)
    splits.check_known(valid, sets, "validation")
    splits.check_known(test, sets, "test")
    kept = splits.without_repeats(train, [*valid, *test])
    if len(kept) < min(len(train), FEWEST_TEXTS):
        raise UserError(f"Only {len(kept)} training examples are not also validation or test examples.")
    splits.check_size(train := kept, FEWEST_TEXTS)
    if not test:
        train, test = splits.hold_out(train, seeds[0], parts=5)
    if valid and not (valid := splits.without_repeats(valid, test)):
        raise UserError("The validation examples are all test examples too.")
    parts = {seed: (train, valid) if valid else splits.hold_out(train, seed) for seed in seeds}
    return label_set, {seed: Split(*pair, test) for seed, pair in parts.items()}


def run(methods: Methods, name: str, by_seed: dict[int, Split]) -> Iterator[Run]:
    """Once for each seed, but the transformer only for the first."""
    for seed, split in list(by_seed.items())[: 1 if name == TRANSFORMER else None]:
        # The head is charged for its vectors every time, though they are made once.
        started = time.perf_counter() - (methods.encoding_seconds if name == HEAD else 0)
        valid, chosen = methods.best(name, split, seed)
        seconds = time.perf_counter() - started
        tally = Tally(methods.truth(split.test), chosen.test)
        yield Run(
            seed, chosen.settings, valid, {key: measure(tally) for key, measure in MEASURES.items()}, seconds
        )


def summary(runs: Sequence[Run]) -> dict[str, Any]:
    """Each figure's mean and standard deviation over the seeds, and the runs themselves."""
    columns = {key: [each.scores[key].value for each in runs] for key in MEASURES}
    columns["valid_macro_f1"] = [each.valid_macro_f1 for each in runs]
    columns["seconds"] = [each.seconds for each in runs]
    figures = {
        key: {
            "mean": round(statistics.mean(values), 4),
            "sd": round(statistics.stdev(values), 4) if len(runs) > 1 else None,
        }
        for key, values in columns.items()
    }
    details = [
        {
            "seed": each.seed,
            "settings": each.settings,
            **{key: score.rounded() for key, score in each.scores.items()},
        }
        for each in runs
    ]
    return {**figures, "runs": details}


def encode(model: Model, texts: Sequence[str], label_set: LabelSet) -> Inputs:
    """Where the model answers this very set, the head starts from its scores."""
    same = [
        each
        for each in model.sets
        if (each.slug, each.labels, each.multi) == (label_set.slug, label_set.labels, label_set.multi)
    ]
    prior = model.scores(texts)[label_set.slug] / same[0].temperature if same else None
    return Inputs(texts, np.stack([each.vector for each in model.predict(texts)]), prior)
