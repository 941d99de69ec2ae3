"""What a fact takes from its headline's vector: a sketch, and the topic that it joins."""

from collections.abc import Collection

import numpy as np
from django.db.models import QuerySet

from apps.analysis.models import Embedding, Fact
from apps.analysis.models.topics import Survey, Topic
from apps.analysis.topics.sorter import NONE, Sorter
from apps.analysis.topics.vectors import sketch, stack
from apps.ingest.models import Membership


def sketches(ids: Collection[int]) -> dict[int, str]:
    rows = Embedding.objects.filter(pk__in=ids).values_list("pk", "vector")
    return {pk: sketch(np.frombuffer(vector, np.int8)) for pk, vector in rows}


def topics(ids: Collection[int]) -> dict[tuple[int, int], int]:
    """By headline and monitor, for those that fit one."""
    monitors = Membership.objects.filter(headline__in=ids).values("monitor")
    joined: dict[tuple[int, int], int] = {}
    for survey in Survey.objects.filter(monitor__in=monitors).exclude(encoder=""):
        inside = Embedding.objects.filter(pk__in=ids, headline__memberships__monitor=survey.pk)
        # Those that a new model has read stay put: the next survey knows staff's topics by their headlines.
        others = inside.exclude(encoder=survey.encoder).values("pk")
        staying = Fact.objects.filter(monitor=survey.pk, headline__in=others, topic__isnull=False)
        found = dict(staying.values_list("headline", "topic")) | MonitorSorter(survey).headlines(inside)
        joined |= {(headline, survey.pk): topic for headline, topic in found.items()}
    return joined


class MonitorSorter:
    """A Sorter for a monitor's stored topics. Hidden and merged ones draw their headlines like any other."""

    def __init__(self, survey: Survey) -> None:
        self.encoder = survey.encoder
        rows = list(
            Topic.objects.filter(monitor=survey.pk).order_by("pk").values_list("pk", "centre", "terms")
        )
        self.ids = [pk for pk, _, _ in rows]
        centres = [np.frombuffer(centre, np.float32) for _, centre, _ in rows]
        self.sorter = Sorter(np.frombuffer(survey.mean, np.float32), centres, [terms for *_, terms in rows])

    def headlines(self, embeddings: QuerySet[Embedding]) -> dict[int, int]:
        """The topic of each that fits one."""
        rows = embeddings.filter(encoder=self.encoder).values_list("pk", "headline__title", "vector")
        if not (self.ids and rows):
            return {}
        ids, titles, vectors = zip(*rows, strict=True)
        labels = self.sorter.sort(titles, stack(vectors)).tolist()
        return {pk: self.ids[label] for pk, label in zip(ids, labels, strict=True) if label != NONE}
