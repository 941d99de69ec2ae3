"""The words and phrases that titles use most, and those that they use more than earlier titles did."""

import heapq
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from apps.analysis.stopwords import NEGATIONS, STOP_WORDS
from apps.analysis.wordsearch import ACCENTS, BREAKS, LONGEST_TITLE

LONGEST = 4
WORD = re.compile(BREAKS.replace("^", ""))
# What may stand between two words of a phrase. Any other mark ends it.
JOINT = "[- &'\u2010\u2011\u2019]+"
RUN = re.compile(f"{WORD.pattern}(?:{JOINT}{WORD.pattern})*")
LINKS = re.compile(r"https?://\S+|(?<!\w)@\[?\w+\]?")
# The start of 1.500, and the end of India's.
LOOSE_ENDS = frozenset("123456789st")
# Two phrases with a word in common are one finding if this share of their titles is the same.
SAME = 0.75
FEWEST_RISING = 3
# Chance alone takes one phrase in a thousand past this log-likelihood ratio.
LEAST_SURPRISE = 10.83
LEAST_RISE = 1.5


class Phrase(NamedTuple):
    text: str
    titles: int
    before: int = 0


def tokens(title: str) -> list[str]:
    """Its words as the search splits them: in lower case, without accents, and parted at hyphens."""
    return WORD.findall(_plain(title))


def is_telling(word: str) -> bool:
    return len(word) > 1 and word not in STOP_WORDS and not word.isdecimal()


def ngrams(title: str, longest: int = LONGEST) -> set[str]:
    """Its phrases, which cross no punctuation and have stop words only inside."""
    found = set()
    for run in RUN.findall(_plain(title)):
        words = WORD.findall(run)
        for start, phrase in enumerate(words):
            if telling := is_telling(phrase):
                found.add(phrase)
            elif phrase not in NEGATIONS:
                continue
            for word in words[start + 1 : start + longest]:
                phrase = f"{phrase} {word}"
                # A number or letter can end a name: covid-19, sputnik v.
                if word not in STOP_WORDS and (telling or is_telling(word)) and word not in LOOSE_ENDS:
                    found.add(phrase)
    return found


class Phrases:
    """The phrases of some titles. A title counts once for each phrase that it holds."""

    def __init__(self, titles: Iterable[str], longest: int = LONGEST) -> None:
        self.titles = list(titles)
        self.held = [ngrams(title, longest) for title in self.titles]
        self.counts = Counter(chain.from_iterable(self.held))

    def frequent(self, limit: int, size: int | None = None) -> list[Phrase]:
        """The most used, of `size` words or of any. One title alone makes nothing frequent."""
        scores = {phrase: count for phrase, count in self.counts.items() if count > 1}
        return self._best(scores, limit, size, lambda titles: True, {})

    def rising(self, before: Phrases, limit: int, size: int | None = None) -> list[Phrase]:
        """Those whose share of titles has grown beyond chance, by Dunning's log-likelihood ratio."""
        now, then = len(self.titles), len(before.titles)
        scores = {
            phrase: surprise
            for phrase, count in self.counts.items()
            if count >= FEWEST_RISING
            and count * then > LEAST_RISE * before.counts[phrase] * now
            and (surprise := _surprise(count, now, before.counts[phrase], then)) >= LEAST_SURPRISE
        }

        def varied(titles: set[int]) -> bool:
            """The copies of one wire story are no trend."""
            return len({frozenset(self.held[title]) for title in titles}) >= FEWEST_RISING

        return self._best(scores, limit, size, varied, before.counts)

    def _best(
        self,
        scores: Mapping[str, float],
        limit: int,
        size: int | None,
        wanted: Callable[[set[int]], bool],
        before: Mapping[str, int],
    ) -> list[Phrase]:
        def rank(phrase: str) -> tuple[float, int, str]:
            return -scores[phrase], -phrase.count(" "), phrase

        sized = (phrase for phrase in scores if size in (None, phrase.count(" ") + 1))
        ranked = heapq.nsmallest(5 * limit + 50, sized, key=rank)
        holders = self.holders(ranked)
        chosen = _distinct([phrase for phrase in ranked if wanted(holders[phrase])], holders)
        return [
            Phrase(self.written(phrase, holders[phrase]).lower(), self.counts[phrase], before.get(phrase, 0))
            for phrase in chosen[:limit]
        ]

    def holders(self, phrases: Iterable[str]) -> dict[str, set[int]]:
        """The positions of the titles that hold each phrase."""
        given = {" ".join(tokens(phrase)): phrase for phrase in phrases}
        wanted, holders = set(given), defaultdict(set)
        for title, held in enumerate(self.held):
            for phrase in held & wanted:
                holders[given[phrase]].add(title)
        return holders

    def written(self, phrase: str, holders: set[int]) -> str:
        """With the capitals and hyphens that the first few of its titles most often give it."""
        pattern = re.compile(rf"\b{JOINT.join(tokens(phrase))}\b", re.IGNORECASE)
        found = (pattern.search(self.titles[title]) for title in heapq.nsmallest(9, holders))
        spellings = Counter(match[0] for match in found if match and tokens(match[0]) == tokens(phrase))
        return max(spellings, key=spellings.__getitem__, default=phrase)


def frequent(titles: Iterable[str], limit: int, size: int | None = None) -> list[Phrase]:
    return Phrases(titles, size or LONGEST).frequent(limit, size)


def rising(titles: Iterable[str], before: Iterable[str], limit: int, size: int | None = None) -> list[Phrase]:
    return Phrases(titles, size or LONGEST).rising(Phrases(before, size or LONGEST), limit, size)


def _plain(title: str) -> str:
    text = LINKS.sub(",", title[:LONGEST_TITLE]).replace(" - ", ",")
    return (text if text.isascii() else re.sub(ACCENTS, "", unicodedata.normalize("NFKD", text))).lower()


def _distinct(ranked: Sequence[str], holders: Mapping[str, set[int]]) -> list[str]:
    """Without fragments: "kri nanggala" takes the place of "nanggala" if the word seldom stands alone."""
    fragments = {
        part
        for phrase in ranked
        for part in _parts(phrase.split())
        if part in holders and len(holders[phrase]) >= SAME * len(holders[part])
    }

    def alike(one: str, other: str) -> bool:
        these, those = holders[one], holders[other]
        least = SAME * max(len(these), len(those))
        if min(len(these), len(those)) < least or set(one.split()).isdisjoint(other.split()):
            return False
        return len(these & those) >= least

    chosen: list[str] = []
    for phrase in ranked:
        if phrase not in fragments and not any(alike(phrase, other) for other in chosen):
            chosen.append(phrase)
    return chosen


def _parts(words: list[str]) -> set[str]:
    spans = combinations(range(len(words) + 1), 2)
    return {" ".join(words[start:end]) for start, end in spans if end - start < len(words)}


def _surprise(count: int, total: int, earlier: int, earlier_total: int) -> float:
    share = (count + earlier) / (total + earlier_total)
    cells = [
        (count, total * share),
        (total - count, total * (1 - share)),
        (earlier, earlier_total * share),
        (earlier_total - earlier, earlier_total * (1 - share)),
    ]
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
