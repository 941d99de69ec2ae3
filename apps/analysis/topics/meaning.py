"""Search by meaning.

PostgreSQL ranks the facts by their sketches, under any filter, and only the best few hundred vectors are
read. So no process holds an index that could grow, go stale or show a headline that the filter does not.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from django.db.models import BigIntegerField, F, Func, QuerySet, Value

from apps.analysis.model import Model
from apps.analysis.models import Embedding, Fact
from apps.analysis.models.topics import Survey
from apps.analysis.topics.joining import MonitorSorter
from apps.analysis.topics.sorter import telling_words
from apps.analysis.topics.vectors import sketch, stack, unit
from apps.ingest.models import Monitor

CANDIDATES = 1000
LEAST_LIKENESS = 0.35
LEAST_FIT = 0.25


class Query(NamedTuple):
    text: str
    encoder: str
    vector: np.ndarray


class DifferingBits(Func):
    template = "bit_count(%(expressions)s::varbit)"
    arg_joiner = " # "
    output_field = BigIntegerField()


def of_text(text: str) -> Query:
    model = _model()
    return Query(text, model.encoder, model.predict([text])[0].vector)


def of_headline(pk: int) -> Query | None:
    found = Embedding.objects.filter(pk=pk).values_list("headline__title", "encoder", "vector")
    return next((Query(title, encoder, stack([vector])[0]) for title, encoder, vector in found), None)


def closest_headlines(facts: QuerySet[Fact], query: Query, limit: int) -> dict[int, float]:
    """Their cosines with the query, closest first, and one headline of each story."""
    ranked = facts.filter(sketch__isnull=False).order_by(
        DifferingBits(F("sketch"), Value(sketch(query.vector))), "-headline"
    )
    stories = dict(ranked.values_list("headline", "story")[:CANDIDATES])
    stored = Embedding.objects.filter(pk__in=stories, encoder=query.encoder).order_by("pk")
    if not (vectors := dict(stored.values_list("pk", "vector"))):
        return {}
    cosines = (unit(stack(vectors.values())) @ unit(query.vector)).tolist()
    best: dict[int, tuple[int, float]] = {}
    for pk, cosine in sorted(zip(vectors, cosines, strict=True), key=lambda pair: -round(pair[1], 5)):
        if cosine >= LEAST_LIKENESS and len(best) < limit:
            best.setdefault(stories[pk], (pk, cosine))
    return dict(best.values())


def fitting_topics(monitor: Monitor, query: Query) -> dict[int, float]:
    """How well the query fits each stored topic that it comes near, were it a headline."""
    if not (survey := Survey.objects.filter(monitor=monitor, encoder=query.encoder).first()):
        return {}
    topics = MonitorSorter(survey)
    (fits,) = topics.sorter.fits([telling_words(query.text)], unit(query.vector[None])).tolist()
    return {pk: fit for pk, fit in zip(topics.ids, fits, strict=True) if fit >= LEAST_FIT}


@cache
def _model() -> Model:
    return Model.load(threads=1)
