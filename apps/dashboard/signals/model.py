"""The count model: which days have more stories than the weeks before them can explain.

Plain functions over arrays of series by days. A day is compared with a negative binomial that is fitted to
the eight weeks before it, so its result does not depend on how much other history is loaded.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

WINDOW = 56  # days
GUARD = 2  # The last days are left out, so that a rise does not hide behind its own beginning.
LEAST_HISTORY = 28
LEAST_ALIKE = 5
FEWEST_STORIES = 4
# Bonferroni's bound, for one false signal a month over the nation and 38 provinces.
BEGINS = 1 / (30 * 39)
# A signal goes on under a milder test, so that one event is not cut into several.
GOES_ON = 0.01
LONGEST_GAP = 2

# The variance is mean + dispersion * mean². Sparse counts say little of it, so it is drawn towards this.
USUAL_DISPERSION = 0.1
# How far the dispersion may be thought to lie below that, and above it.
SPREAD_BELOW, SPREAD_ABOVE = 0.04, 0.3
# Days beyond this normal quantile were events themselves, and are left out of the fit.
OUTLYING = 3.5
REFITS = 3

LAGS = np.arange(WINDOW, 0, -1)


class Days(NamedTuple):
    """What is known of how each day was collected."""

    collected: Flags
    finished: Flags  # Nothing more is due, so that later days may be compared with it.
    reach: NDArray[np.int_]  # Measures by days. A day is compared only with days that equal it in all.

    @classmethod
    def alike(cls, length: int) -> Days:
        return cls(np.ones(length, bool), np.ones(length, bool), np.zeros((1, length), int))

    def history(self) -> NDArray[np.int_]:
        return _before(self.collected).sum(-1)

    def baselines(self) -> Flags:
        """For each day, those of its window that it may be compared with."""
        as_wide = (_before(self.reach) >= self.reach[..., None]).all(0)
        return _before(self.collected & self.finished) & as_wide & (LAGS > GUARD)

    def tested(self) -> Flags:
        return self.collected & (self.history() >= LEAST_HISTORY) & (self.baselines().sum(-1) >= LEAST_ALIKE)


class Scores(NamedTuple):
    """By series and day. Where a day is untested or has too few stories, they are 0 and 1."""

    expected: Floats
    chance: Floats  # Of at least so many stories.


class Run(NamedTuple):
    series: int
    days: list[int]


def score(counts: NDArray[np.int_], days: Days) -> Scores:
    from scipy.special import betainc

    cells = _series, day = np.nonzero((counts >= FEWEST_STORIES) & days.tested())
    baselines = days.baselines()
    wanted, places = np.unique(day, return_inverse=True)
    weights = _weekdays(_before(counts.sum(0).astype(float))[wanted], baselines[wanted])[places]
    level, dispersion, kept = _fit(_before(counts.astype(float))[cells], weights, baselines[day])
    mean = level * weights[:, 0]  # The window begins on the same weekday.
    # The level is itself an estimate, which widens the forecast.
    doubt = 1 / (level * (weights * kept).sum(-1)) + dispersion / kept.sum(-1)
    size = 1 / (dispersion + doubt + dispersion * doubt)
    scores = Scores(np.zeros(counts.shape), np.ones(counts.shape))
    scores.expected[cells] = mean
    scores.chance[cells] = betainc(counts[cells], size, mean / (mean + size))
    return scores


def runs(chance: Floats, collected: Flags) -> Iterator[Run]:
    """The signals. A short gap in collection does not end one."""
    for series, row in enumerate(chance):
        days: list[int] = []
        for day in np.flatnonzero(row < GOES_ON).tolist():
            if days and (day - days[-1] > LONGEST_GAP + 1 or collected[days[-1] + 1 : day].any()):
                yield Run(series, days)
                days = []
            if days or row[day] < BEGINS:
                days.append(day)
        if days:
            yield Run(series, days)


def _before(values: NDArray) -> NDArray:
    """One more axis, which holds the window before each day. Before the first day there are zeros."""
    padded = np.pad(values, [(0, 0)] * (values.ndim - 1) + [(WINDOW, 0)])
    return sliding_window_view(padded, WINDOW, axis=-1)[..., :-1, :]


def _weekdays(totals: Floats, baselines: Flags) -> Floats:
    """How busy each day of each window tends to be. All series share this, since most are too sparse."""
    level, _dispersion, kept = _fit(totals, np.ones(totals.shape), baselines)
    seen, usual = ((values * kept).reshape(-1, WINDOW // 7, 7).sum(1) for values in (totals, level[:, None]))
    prior = level[:, None] / 2 + 10  # Half a day and ten stories, on an ordinary weekday.
    return np.tile((seen + prior) / (usual + prior), WINDOW // 7)


def _fit(past: Floats, weights: Floats, usable: Flags) -> tuple[Floats, Floats, Flags]:
    """Each window's level and dispersion, and the days that they rest on."""

    def level_of(kept: Flags) -> Floats:
        # Jeffreys' half a story, since eight empty weeks do not make a story impossible.
        return ((past * kept).sum(-1) + 0.5) / np.maximum((weights * kept).sum(-1), 0.5)

    dispersion = np.full(len(past), USUAL_DISPERSION)
    mean = level_of(usable)[:, None] * weights
    for _ in range(REFITS):
        kept = usable & (past <= _ceiling(mean, dispersion[:, None]))
        level, known = level_of(kept), kept.sum(-1)
        mean = level[:, None] * weights
        pearson = ((past - mean) ** 2 / mean * kept).sum(-1) / np.maximum(known - 1, 1)
        excess = np.maximum((pearson - 1) / level, 0) - USUAL_DISPERSION
        noise = 2 * (1 / level + USUAL_DISPERSION) ** 2 / np.maximum(known, 1)
        spread = np.where(excess > 0, SPREAD_ABOVE, SPREAD_BELOW) ** 2
        dispersion = USUAL_DISPERSION + excess * spread / (spread + noise)
    return level, dispersion, kept


def _ceiling(mean: Floats, dispersion: Floats) -> Floats:
    """The OUTLYING quantile, by Cornish and Fisher's expansion: exact ones take many times as long."""
    skew = (OUTLYING**2 - 1) / 6 * (1 + 2 * dispersion * mean)
    return mean + OUTLYING * np.sqrt(mean + dispersion * mean**2) + skew
