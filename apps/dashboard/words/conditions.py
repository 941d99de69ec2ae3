"""Conditions on facts that find the headlines behind a phrase or a name."""

import operator
from collections.abc import Iterable
from functools import reduce

from django.db.models import BooleanField, Func, OuterRef, Q, Subquery, Value

from apps.analysis import ngrams, wordsearch
from apps.analysis.models import Entity
from apps.geo.gazetteer import fold
from apps.ingest.models import Headline

NAMED = [Entity.Kind.PERSON.value, Entity.Kind.ORGANISATION.value]
NOTHING = Q(pk__in=[])


class Reads(Func):
    """Whether a title matches a pattern of plain lower-case words. Normalising is slow, and seldom needed."""

    template = (
        "replace(lower(CASE WHEN octet_length(title) = length(title) THEN title"
        f" ELSE regexp_replace(normalize(title, NFKD), '{wordsearch.ACCENTS}', '', 'g') END),"
        " ' - ', ',') ~ %(expressions)s"
    )
    output_field = BooleanField()


def holds(phrases: Iterable[str]) -> Q:
    """The title has the words of any of these, in a row."""
    return reduce(operator.or_, map(_in_a_row, map(ngrams.tokens, phrases)), NOTHING)


def names(given: Iterable[str]) -> Q:
    """The model found any of these people or organisations in the title."""
    found = Entity.objects.filter(name__in=[fold(name) for name in given], kind__in=NAMED)
    return Q(headline__in=found.values("headline"))


def _in_a_row(words: list[str]) -> Q:
    if not words:
        return NOTHING
    letter = ngrams.WORD.pattern.removesuffix("+")
    pattern = f"(?<!{letter}){ngrams.JOINT.join(words)}(?!{letter})"
    title = Headline.objects.filter(pk=OuterRef("headline"))
    checked = Q(Subquery(title.values(found=Reads(Value(pattern)))))
    if len(words) == 1:
        # The index settles a single word, unless it may have been filed under it from "divaksin".
        checked = ~_has(*(prefix + words[0] for prefix in ("di", "ter", "ber")), joint="|") | checked
    return _has(*words, joint="&") & checked


def _has(*words: str, joint: str) -> Q:
    query = joint.join(wordsearch.tsquery(f'"{word}"') for word in words)
    return Q(wordsearch.Matches("words", Value(query)))
