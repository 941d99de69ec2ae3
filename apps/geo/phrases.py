"""A title as folded words, and the known names among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from apps.geo.gazetteer import Entry
from apps.geo.spelling import WORD, fold_word

LONGEST_NAME = 5  # words
LONGEST_TITLE = 2000  # characters; the work grows with the square of the number of names

_INSIDE_NAME = re.compile(r"[\w\s./\-\u2013]*")
_DASH = re.compile(r"[\-\u2013\u2014]")
# Keys have no spaces, so "ke diri" would read as Kediri and "tap in" as Tapin.
_PARTICLES = frozenset({"a", "dan", "di", "in", "ke", "se", "yang"})
# "Wali Kota Batu" is the mayor of Batu, and its "Kota" is no part of the name.
_BEFORE_KOTA = frozenset({"wali", "ibu"})


class Phrase(NamedTuple):
    """A known name. `first` and `last` count words, as in a slice."""

    first: int
    last: int
    key: str
    entry: Entry


class Words:
    __slots__ = ("ends", "keys", "starts", "title")

    def __init__(self, title: str) -> None:
        self.title = title
        self.keys: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        for match in WORD.finditer(title, 0, LONGEST_TITLE):
            if key := fold_word(match[0]):
                self.keys.append(key)
                self.starts.append(match.start())
                self.ends.append(match.end())

    def at(self, position: int) -> str:
        return self.keys[position] if 0 <= position < len(self.keys) else ""

    def key(self, first: int, last: int) -> str:
        return "".join(self.keys[first:last])

    def within(self, start: int, end: int) -> tuple[int, int]:
        """The slice of words that a range of characters touches."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def gap(self, position: int) -> str:
        """The punctuation just before a word."""
        if not 0 < position < len(self.keys):
            return ""
        return self.title[self.ends[position - 1] : self.starts[position]].strip()

    def before(self, position: int) -> str:
        """The word before this one, unless punctuation parts them."""
        return "" if self.gap(position) else self.at(position - 1)

    def is_doubled(self, position: int) -> bool:
        """Whether a word is the second half of a doubled one, as in "buru-buru"."""
        return self.gap(position) == "-" and self.at(position) == self.at(position - 1)

    def is_route(self, first: int, last: int) -> bool:
        """Whether a dash stands before any word from `first` to `last`, as in "Tol Solo-Ngawi"."""
        return any(_DASH.search(self.gap(position)) for position in range(first, last + 1))

    def _is_unbroken(self, first: int, last: int) -> bool:
        return bool(_INSIDE_NAME.fullmatch(self.title, self.starts[first], self.ends[last - 1]))

    def find(self, index: Mapping[str, Entry]) -> list[Phrase]:
        """The longest known names, from left to right."""
        keys, phrases, free = self.keys, [], 0
        for first, key in enumerate(keys):
            if first < free or key in _PARTICLES or (key == "kota" and self.at(first - 1) in _BEFORE_KOTA):
                continue
            last = first + 1
            found = (last, key) if key in index else None
            for word in keys[last : first + LONGEST_NAME]:
                key += word
                last += 1
                if key in index and word not in _PARTICLES and self._is_unbroken(first, last):
                    found = (last, key)
            if found:
                free, key = found
                phrases.append(Phrase(first, free, key, index[key]))
        return phrases
