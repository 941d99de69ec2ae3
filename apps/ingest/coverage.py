"""Which of a monitor's days were collected, so that a gap is never read as a day without news."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Case, F, Max, Q, When
from django.utils import timezone

from apps.ingest.models import Coverage, Feed, Monitor

Source = Coverage.Source
Status = Coverage.Status
WORST_FIRST = [Status.MISSED.value, Status.INCOMPLETE.value, Status.COMPLETE.value]
# A new feed brings the items that it still holds, and new keywords are searched for from yesterday.
REACHES_BACK = timedelta(days=2)


class Net(NamedTuple):
    """What a day's news was caught with."""

    file: bool
    google: bool
    breaks: int  # Before this day.
    later_keywords: int  # Changes that came afterwards, and that a backfill has searched it with.
    changing: bool  # A break falls on this day, or soon enough after to have added to it.
    finished: bool  # If it was searched, then after its end.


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


def nets(monitor: Monitor, first: date, last: date) -> dict[date, Net]:
    """How each collected day was collected."""
    changes = breaks(monitor)
    rows = monitor.coverage.filter(day__range=(first, last)).exclude(status=Status.MISSED)
    checked: dict[date, dict[str, datetime | None]] = defaultdict(dict)
    for day, source, checked_at in rows.values_list("day", "source", "checked_at"):
        checked[day][source] = checked_at
    keyword_changes = [(timezone.localdate(moment), moment) for moment in monitor.keyword_changes]
    found, zone = {}, timezone.get_default_timezone()
    for day, sources in checked.items():
        searched_at = sources.get(Source.GOOGLE)
        own = changes if sources.keys() - {Source.FILE} else []
        earlier = bisect_left(own, day)
        found[day] = Net(
            file=Source.FILE in sources,
            google=Source.GOOGLE in sources,
            breaks=earlier,
            later_keywords=sum(
                on > day + REACHES_BACK and at <= searched_at for on, at in keyword_changes if searched_at
            ),
            changing=earlier < len(own) and own[earlier] <= day + REACHES_BACK,
            finished=searched_at is None or searched_at >= datetime.combine(day, time.max, zone),
        )
    return found
