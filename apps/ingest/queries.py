"""Turning keywords into queries for Google News, and splitting a query whose reply is full."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from apps.ingest.keywords import Keyword, Phrase, fold

# Google ignores what follows a query's 32nd word. Two clauses of this size and the dates fit.
CLAUSE_WORDS = 14

Clause = tuple[Phrase, ...]


@dataclass(frozen=True)
class Query:
    """Asks for articles that hold any one phrase of each clause."""

    clauses: tuple[Clause, ...]

    def __str__(self) -> str:
        bracket = "({})" if len(self.clauses) > 1 else "{}"
        return " ".join(
            (bracket if len(clause) > 1 else "{}").format(" OR ".join(map(_written, clause)))
            for clause in self.clauses
        )

    def halves(self, titles: Iterable[str]) -> list[Self]:
        """Two queries that share these titles about evenly, or none if there is nothing left to split."""
        longest = max(self.clauses, key=len)
        if len(longest) == 1:
            return []
        folded = [fold(title) for title in titles]
        weight = {phrase: 1 + sum(phrase.core in title for title in folded) for phrase in longest}
        sides: list[list[Phrase]] = [[], []]
        for phrase in sorted(longest, key=lambda phrase: -weight[phrase]):
            min(sides, key=lambda side: sum(weight[other] for other in side)).append(phrase)
        return [
            type(self)(tuple(tuple(side) if clause is longest else clause for clause in self.clauses))
            for side in sides
        ]


def queries(keywords: Sequence[Keyword], places: Sequence[str] = ()) -> list[Query]:
    """As few queries as find all the keywords, and then each of those again with the places' names.

    Exclusions stay out: Google would apply them to the article's body too.
    """
    plain = [(clause,) for clause in _clauses([keyword[0] for keyword in keywords if len(keyword) == 1])]
    joined = [tuple((phrase,) for phrase in keyword) for keyword in keywords if len(keyword) > 1]
    nearby = _clauses([Phrase(place, exact=True) for place in places])
    local = [(*clauses, names) for clauses in plain + joined for names in nearby]
    return [Query(clauses) for clauses in plain + joined + local]


def _clauses(phrases: Sequence[Phrase]) -> list[Clause]:
    clauses: list[Clause] = []
    for phrase in phrases:
        if clauses and sum(len(other.words) for other in (*clauses[-1], phrase)) <= CLAUSE_WORDS:
            clauses[-1] += (phrase,)
        else:
            clauses.append((phrase,))
    return clauses


def _written(phrase: Phrase) -> str:
    """Quotes also keep a keyword such as site:x from acting as an operator."""
    return phrase.text if phrase.text.isalnum() and not phrase.exact else f'"{phrase.text}"'
