"""Which topic a title belongs to. The one rule for a survey's own titles and for those that arrive later."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from apps.analysis.ngrams import is_telling, tokens
from apps.analysis.topics.vectors import unit

NONE = -1
LEAST_FIT = 0.36
# In a country's own news its name marks no subject, though it is rare enough to seem to.
AT_HOME = {"indonesia", "ri"}
# On multiples of this, float32 adds products exactly: no processor, batch or thread changes a result.
GRID = 1 / 1024


class Sorter:
    """A title fits a topic by its vector and by its words, which tell apart names and events."""

    def __init__(
        self, mean: np.ndarray, centres: Sequence[np.ndarray], terms: Sequence[Mapping[str, float]]
    ) -> None:
        self.mean = mean
        self.directions = meaning(np.reshape(centres, (-1, len(mean))), mean)
        self.pulls: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(terms), np.float32))
        for topic, weights in enumerate(terms):
            for word, weight in weights.items():
                self.pulls[word][topic] = weight

    def sort(self, titles: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """Each title's topic, by its position, or NONE."""
        return best(self.fits([telling_words(title) for title in titles], unit(vectors)))

    def fits(self, words: Sequence[Sequence[str]], units: np.ndarray) -> np.ndarray:
        """A row for each title and a column for each topic, of about 1 at most."""
        fits = meaning(units, self.mean) @ self.directions.T
        for row, held in zip(fits, words, strict=True):
            if pulls := [self.pulls[word] for word in held if word in self.pulls]:
                row += sum(pulls) / len(held) ** 0.5
        return fits


def best(fits: np.ndarray) -> np.ndarray:
    return np.where(fits.max(axis=1) >= LEAST_FIT, fits.argmax(axis=1), NONE)


def meaning(units: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """What sets each apart from the monitor's mean. The product of two rows is half their cosine."""
    return np.rint(unit(units - mean) * (0.5**0.5 / GRID)) * GRID


def telling_words(title: str) -> list[str]:
    return sorted(filter(is_telling, set(tokens(title)) - AT_HOME))
