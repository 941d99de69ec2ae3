"""Finding a monitor's topics anew, and sorting all its headlines into them.

Topics are found in a sample of bounded size. They replace the old ones in one short transaction, and the
headlines follow in batches, so nobody waits on a survey. One that dies is left unfinished, and so is due.
"""

from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from apps.analysis.models import Embedding, Fact
from apps.analysis.models.topics import FEWEST, Survey, Topic
from apps.analysis.ngrams import tokens
from apps.analysis.recount import hold
from apps.analysis.topics.finding import Cluster, Corpus
from apps.analysis.topics.joining import MonitorSorter
from apps.analysis.topics.vectors import stack
from apps.ingest.models import Monitor
from newsmonitor.locks import lock
from newsmonitor.progress import Advance, silent

SAMPLE = 20_000
NEWEST = 5_000  # Always in the sample, so that this week's events have topics beside a long archive.
BATCH = 5_000
TYPICAL = 5
MOVE = """
UPDATE analysis_fact SET topic_id = moved.topic
FROM unnest(%s::bigint[], %s::bigint[]) moved (fact, topic) WHERE id = moved.fact
"""


class Row(NamedTuple):
    title: str
    headline: int
    topic: int | None
    encoder: str
    vector: bytes


def survey(monitor: Monitor, advance: Advance = silent) -> Survey:
    with lock(f"topics {monitor.pk}"):
        headlines = Fact.objects.filter(monitor=monitor).count()
        rows = _sample(monitor)
        if len(rows) < FEWEST:
            return _too_few(monitor, headlines)
        corpus = Corpus([row.title for row in rows], stack(row.vector for row in rows))
        clusters = corpus.clusters()
        with transaction.atomic():
            _replace(monitor, rows, corpus, clusters)
            made = Survey(
                monitor=monitor, encoder=rows[0].encoder, mean=corpus.mean.tobytes(), headlines=headlines
            )
            made.save()
        _sort(made, advance)
        return made


def _sample(monitor: Monitor) -> list[Row]:
    """One of each title, in an order that does not depend on how they arrived. A story's number is a hash."""
    facts = Fact.objects.filter(monitor=monitor, sketch__isnull=False)
    newest = (
        facts.filter(day__isnull=False).order_by("-day", "story", "headline").values_list("pk", flat=True)
    )
    drawn = facts.order_by("story", "headline").values_list("pk", flat=True)
    ids = list(dict.fromkeys([*newest[:NEWEST], *drawn[:SAMPLE]]))[:SAMPLE]
    embedding = ["headline__embedding__encoder", "headline__embedding__vector"]
    found = facts.filter(pk__in=ids, headline__embedding__isnull=False)
    rows = sorted(map(Row._make, found.values_list("headline__title", "headline", "topic", *embedding)))
    # Two models' vectors cannot be compared.
    encoders = Counter(row.encoder for row in rows)
    usual = max(sorted(encoders), key=encoders.__getitem__, default="")
    return list({tuple(tokens(row.title)): row for row in rows if row.encoder == usual}.values())


@transaction.atomic
def _too_few(monitor: Monitor, headlines: int) -> Survey:
    """Staff's topics wait for the headlines to come back."""
    topics = Topic.objects.filter(monitor=monitor)
    topics.exclude(pk__in=topics.edited()).delete()
    state = {"headlines": headlines, "enough": False, "finished_at": timezone.now()}
    return Survey.objects.update_or_create(monitor=monitor, defaults=state)[0]


def _replace(monitor: Monitor, rows: list[Row], corpus: Corpus, clusters: list[Cluster]) -> None:
    """A cluster is the heir of the topic that held most of its titles, and the largest heir keeps its id.

    If staff have edited that topic, its other heirs are merged into it, and with no heir it stays as it is.
    """
    old = {
        topic.pk: topic for topic in Topic.objects.filter(monitor=monitor).order_by("pk").select_for_update()
    }
    edited = set(Topic.objects.filter(monitor=monitor).edited().values_list("pk", flat=True))
    before = np.array([row.topic if row.topic in old else 0 for row in rows])
    heirless = dict(old)
    for cluster in clusters:
        ((source, shared),) = Counter(before[cluster.members].tolist()).most_common(1)
        if 2 * shared <= len(cluster.members):
            source = 0
        topic = heirless.pop(source, None) or Topic(monitor=monitor)
        if not topic.pk and source in edited:
            topic.merged_into_id = old[source].merged_into_id or source
        topic.found_name, topic.words, topic.terms = cluster.name, cluster.words, cluster.terms
        topic.centre, topic.size = cluster.centre.tobytes(), len(cluster.members)
        topic.typical = [rows[member].headline for member in cluster.members[:TYPICAL]]
        topic.save()
    Topic.objects.filter(pk__in=heirless.keys() - edited).delete()
    if not Survey.objects.filter(monitor=monitor, encoder=rows[0].encoder).exists():
        for pk in heirless.keys() & edited:  # Their centres are another model's.
            members = np.flatnonzero(before == pk)
            centre = corpus.units[members].mean(axis=0) if len(members) else corpus.mean
            typical = [rows[member].headline for member in members[:TYPICAL]]
            Topic.objects.filter(pk=pk).update(centre=centre.tobytes(), typical=typical)


def _sort(made: Survey, advance: Advance) -> None:
    facts, sorter, sizes = Fact.objects.filter(monitor=made.pk), MonitorSorter(made), Counter[int]()
    headlines = facts.order_by("headline").values_list("headline", flat=True).iterator(BATCH)
    while ids := list(islice(headlines, BATCH)):
        # Read first: a fact that is recounted from here on has a new key, and has joined a topic by itself.
        now = list(facts.filter(headline__in=ids).values_list("pk", "headline", "topic"))
        found = sorter.headlines(Embedding.objects.filter(pk__in=ids))
        sizes.update(found.values())
        moved = {pk: headline for pk, headline, topic in now if found.get(headline) != topic}
        with transaction.atomic(), connection.cursor() as cursor:
            hold(moved.values())
            cursor.execute(MOVE, [list(moved), [found.get(headline) for headline in moved.values()]])
        advance(len(ids))
    with transaction.atomic():
        Topic.objects.bulk_update([Topic(pk=pk, size=sizes[pk]) for pk in sorter.ids], ["size"])
        # Or parts would pile up under a merged topic, survey after survey.
        Topic.objects.filter(monitor=made.pk, size=0, merged_into__isnull=False, staff_name="").delete()
        made.finished_at = timezone.now()
        made.save(update_fields=["finished_at"])
