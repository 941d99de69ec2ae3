"""Keeping every monitor's topics up to date, in the analysis cluster."""

from datetime import timedelta

from django.db.models import F, Sum
from django.utils import timezone

from apps.analysis.models import NATION, Count, Embedding
from apps.analysis.models.topics import Survey, Topic
from apps.ingest.models import Headline, Monitor
from newsmonitor.background import ANALYSIS, enqueue
from newsmonitor.locks import lock

GROWTH = 0.1
STALE = timedelta(days=1)
BACKLOG = 1000  # With more than this waiting for labels, topics would be out of date as soon as found.


def survey_due() -> None:
    for monitor in Monitor.objects.all():
        if is_due(monitor):
            enqueue(ANALYSIS, survey_monitor, monitor.pk)


def survey_monitor(pk: int) -> None:
    from apps.analysis.topics.survey import survey

    with lock(f"topics {pk}", wait=False) as free:
        if free and (monitor := Monitor.objects.filter(pk=pk).first()):
            survey(monitor)


def is_due(monitor: Monitor) -> bool:
    """When its headlines have changed by a tenth since the last survey, or at all in over a day, or when
    another model has read them."""
    counts = Count.objects.of().filter(monitor=monitor, grain=Count.Grain.MONTH, province=NATION)
    size = counts.aggregate(n=Sum(F("negative") + F("neutral") + F("positive"), default=0))["n"]
    if Headline.objects.pending().filter(memberships__monitor=monitor)[BACKLOG:].exists():
        return False
    if not (last := Survey.objects.filter(monitor=monitor).first()):
        return size > 0
    if not last.finished_at or (last.enough and _read_again(last)):
        return True
    leeway = GROWTH * last.headlines if last.enough and timezone.now() - last.finished_at < STALE else 0
    return abs(size - last.headlines) > leeway


def _read_again(last: Survey) -> bool:
    """Judged by a few, since this is asked every two minutes."""
    typical = Topic.objects.filter(monitor=last.pk).values("typical__0")
    return Embedding.objects.filter(pk__in=typical).exclude(encoder=last.encoder).exists()
