"""Scores with 95% intervals, for labels, provinces and entities alike.

Intervals come from resampling the rows with a fixed seed, so the same input gives the same figures.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

RESAMPLES = 1000
CALIBRATION_BINS = 10


class Score(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"

    def rounded(self) -> dict[str, float]:
        return {name: round(value, 4) for name, value in self._asdict().items()}


class Tally:
    """Compares, row by row, the items that are true with those that were predicted.

    An item is a label, a province or a span, and a row holds any number. `label_of` groups items for
    `macro_f1` and `by_label`; by default each item is its own label.
    """

    def __init__(
        self,
        truth: Sequence[Collection[Hashable]],
        predicted: Sequence[Collection[Hashable]],
        label_of: Callable[[Any], str] = str,
    ) -> None:
        pairs = [(set(true), set(said)) for true, said in zip(truth, predicted, strict=True)]
        self.rows = len(pairs)
        self.exact = [true == said for true, said in pairs]
        self._one_each = all(len(true) == len(said) == 1 for true, said in pairs)
        self.labels = sorted({label_of(item) for true, said in pairs for item in true | said})
        column = {label: index for index, label in enumerate(self.labels)}
        counts = np.zeros((self.rows, 3, len(self.labels)))
        for row, (true, said) in enumerate(pairs):
            for part, items in enumerate((true & said, true, said)):
                for item in items:
                    counts[row, part, column[label_of(item)]] += 1
        # Each is (resamples, labels), with the rows as they are in first place.
        self._hits, self._true, self._said = _resampled_sums(counts).swapaxes(0, 1)

    def accuracy(self) -> Score:
        """The share of rows that are exactly right."""
        return proportion(sum(self.exact), self.rows)

    def precision(self) -> Score:
        return _score(_ratio(self._hits.sum(axis=1), self._said.sum(axis=1)))

    def recall(self) -> Score:
        return _score(_ratio(self._hits.sum(axis=1), self._true.sum(axis=1)))

    def micro_f1(self) -> Score:
        return _score(_ratio(2 * self._hits.sum(axis=1), (self._true + self._said).sum(axis=1)))

    def macro_f1(self) -> Score:
        return self._macro(_ratio(2 * self._hits, self._true + self._said))

    def macro_precision(self) -> Score:
        return self._macro(_ratio(self._hits, self._said))

    def macro_recall(self) -> Score:
        return self._macro(_ratio(self._hits, self._true))

    def kappa(self) -> Score:
        """Cohen's kappa. Unless each row has exactly one label, the mean of each label's own."""
        by_chance = self._true * self._said / self.rows
        beyond, possible = self._hits - by_chance, (self._true + self._said) / 2 - by_chance
        if self._one_each:
            return _score(_ratio(beyond.sum(axis=1), possible.sum(axis=1)))
        return self._macro(_ratio(beyond, possible))

    def _macro(self, values: np.ndarray) -> Score:
        """The mean over labels that are true or predicted at least once, as in scikit-learn."""
        return _score(_ratio(values.sum(axis=1), (self._true + self._said > 0).sum(axis=1)))

    def by_label(self) -> dict[str, tuple[int, Score]]:
        """How often each label is true, and its F1."""
        f1 = _ratio(2 * self._hits, self._true + self._said)
        return {label: (int(self._true[0, i]), _score(f1[:, i])) for i, label in enumerate(self.labels)}


def proportion(successes: int, trials: int) -> Score:
    """A share with Wilson's interval, which stays honest for small samples and near 0 and 1."""
    if not trials:
        return Score(0.0, 0.0, 1.0)
    z = 1.96
    centre = (successes + z**2 / 2) / (trials + z**2)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return Score(successes / trials, max(0.0, centre - reach), min(1.0, centre + reach))


def calibration_error(confidences: Sequence[float], correct: Sequence[bool]) -> Score:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    stated = np.asarray(confidences, float)
    bins = np.minimum(stated * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    gaps = np.eye(CALIBRATION_BINS)[bins] * (stated - np.asarray(correct))[:, None]
    return _score(np.abs(_resampled_sums(gaps)).sum(axis=1) / len(stated))


def confusion(truth: Sequence[str], predicted: Sequence[str], labels: Sequence[str]) -> list[list[int]]:
    """A row for each true label and a column for each predicted one."""
    pairs = Counter(zip(truth, predicted, strict=True))
    return [[pairs[true, said] for said in labels] for true in labels]


def _resampled_sums(rows: np.ndarray) -> np.ndarray:
    """The sum of the rows, followed by the sums of their resamples."""
    if not rows.size:
        return np.zeros((1 + RESAMPLES, *rows.shape[1:]))
    # Few rows differ, so drawing how often each kind turns up is far cheaper than drawing rows.
    kinds, times = np.unique(rows, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(rows), times / len(rows), RESAMPLES)
    return np.tensordot(np.vstack([times, draws]), kinds, axes=1)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)


def _score(values: np.ndarray) -> Score:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Score(float(values[0]), float(min(low, values[0])), float(max(high, values[0])))
