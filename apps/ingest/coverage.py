"""Which of a monitor's days were collected, so that a gap is never read as a day without news."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import Case, F, Max, Q, When
from django.utils import timezone

from apps.ingest.models import Coverage, Feed, Monitor

Source = Coverage.Source
Status = Coverage.Status
WORST_FIRST = [Status.MISSED.value, Status.INCOMPLETE.value, Status.COMPLETE.value]


def days_from(first: date, last: date) -> list[date]:
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def record(monitor: Monitor, source: str, days: Iterable[date], status: str) -> None:
    """Note what a source gave for some days. A miss takes nothing away from what it gave before."""
    rows = [Coverage(monitor=monitor, source=source, day=day, status=status) for day in sorted(set(days))]
    if status == Status.MISSED:
        Coverage.objects.bulk_create(rows, ignore_conflicts=True)
        return
    for row in rows:
        row.checked_at = timezone.now()
    Coverage.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["monitor", "day", "source"],
        update_fields=["status", "checked_at", "owed"],
    )


def statuses(monitor: Monitor, first: date | None = None, last: date | None = None) -> dict[date, str]:
    """The best that any source did on each day, in order. A day that none was asked for is absent."""
    rows = monitor.coverage.filter(day__range=(first or date.min, last or date.max)).order_by("day")
    searched_before_its_end = Q(
        source=Source.GOOGLE, checked_at__date__lte=F("day"), day__lt=timezone.localdate()
    )
    rank = Case(
        When(searched_before_its_end, then=WORST_FIRST.index(Status.INCOMPLETE)),
        *(When(status=status, then=number) for number, status in enumerate(WORST_FIRST)),
    )
    return {day: WORST_FIRST[best] for day, best in rows.values_list("day").annotate(best=Max(rank))}


def breaks(monitor: Monitor) -> list[date]:
    """Days on which the monitor's net changed: its keywords did, or a feed began to give news.

    Counts from either side of such a day cannot be compared.
    """
    days = {timezone.localdate(moment) for moment in monitor.keyword_changes}
    if monitor.keywords:
        days.update(*Feed.objects.values_list("starts", flat=True))
    return sorted(days)
