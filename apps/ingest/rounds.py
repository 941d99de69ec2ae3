"""Collecting a monitor from Google News.

Days are first written down as owed, and struck off as they are searched. So whoever comes next, after a
failure or a crash, finds what is left.
"""

import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from itertools import groupby

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.geo import gazetteer
from apps.ingest import coverage, google, http, mending
from apps.ingest.coverage import Source, Status
from apps.ingest.keywords import Matcher
from apps.ingest.models import Coverage, Monitor
from apps.ingest.queries import Query, queries
from apps.ingest.store import Item, store
from apps.ingest.sweep import DAY, Sweep
from newsmonitor.errors import UserError
from newsmonitor.locks import lock
from newsmonitor.progress import Advance, silent

FIRST_ROUND = 7 * DAY
EARLIEST = date(2000, 1, 1)
RETRY_AFTER = 300  # request intervals


def filling(monitor: Monitor) -> bool:
    """Whether the monitor's first collection is under way, or about to be."""
    asked = monitor.interval or monitor.round_at
    return (
        bool(monitor.keywords and asked and not (monitor.collected_at or monitor.failure))
        and google.in_reach()
    )


def due() -> list[Monitor]:
    """Monitors whose next round has come, or that still owe days and have waited out their last failure."""
    rested = Monitor.objects.collecting().exclude(retry_at__gt=timezone.now())
    owing = Exists(Coverage.objects.filter(monitor=OuterRef("pk"), owed=True))
    return [monitor for monitor in rested.annotate(owing=owing) if monitor.owing or round_has_come(monitor)]


def round_has_come(monitor: Monitor) -> bool:
    if not monitor.interval:
        return False
    return not monitor.round_at or timezone.now() - monitor.round_at >= timedelta(minutes=monitor.interval)


def start_round(monitor: Monitor) -> None:
    """Owe every day since the last round, and the day before it, which Google may have added to."""
    now = timezone.now()
    today = timezone.localdate(now)
    first = timezone.localdate(monitor.round_at) - DAY if monitor.round_at else today - FIRST_ROUND
    owe(monitor, min(first, today), today)
    Monitor.objects.filter(pk=monitor.pk).update(round_at=now)


def owe(monitor: Monitor, first: date, last: date, *, again: bool = False) -> None:
    """Write days down for searching, except those searched well after their end with today's keywords."""
    check(monitor)
    if first > last:
        raise UserError(_("The first day is after the last."))
    if first < EARLIEST or first > timezone.localdate():
        raise UserError(_("The first day must lie between %(day)s and today.") % {"day": EARLIEST})
    last = min(last, timezone.localdate())
    days = _days(monitor, first, last)
    if not again:
        stale = Q(checked_at=None) | Q(day__gte=F("checked_on") - DAY)
        if monitor.keyword_changes:
            stale |= Q(checked_at__lt=monitor.keyword_changes[-1])
        days = days.alias(checked_on=TruncDate("checked_at")).filter(stale)
    coverage.record(monitor, Source.GOOGLE, coverage.days_from(first, last), Status.MISSED)
    days.update(owed=True)


def check(monitor: Monitor) -> None:
    if monitor.invented or not monitor.keywords:
        raise UserError(_("The monitor %(slug)s has no keywords to search for.") % {"slug": monitor.slug})
    if not google.in_reach():
        raise UserError(_("Google News is out of reach, because NEWSMONITOR_OFFLINE is set."))


def owed(monitor: Monitor, first: date = date.min, last: date = date.max) -> QuerySet[Coverage]:
    return _days(monitor, first, last).filter(owed=True)


def _days(monitor: Monitor, first: date, last: date) -> QuerySet[Coverage]:
    return monitor.coverage.filter(source=Source.GOOGLE, day__range=(first, last))


class Collection:
    """One spell of work on the days that a monitor owes."""

    def __init__(self, monitor: Monitor, patience: float = http.PATIENCE, advance: Advance = silent) -> None:
        self.monitor = monitor
        self.patience = patience
        self.advance = advance
        self.days = self.new = 0
        self.failure = ""

    def run(self, first: date = date.min, last: date = date.max, seconds: float | None = None) -> bool:
        """With a limit in seconds, leave the monitor to whoever is at it already, and return False."""
        with lock(f"collect {self.monitor.pk}", wait=seconds is None) as taken:
            if not taken:
                return False
            days_before, self.failure = self.days, ""
            try:
                self._work(first, last, time.monotonic() + (float("inf") if seconds is None else seconds))
            except UserError as error:
                self.failure = str(error)
            except Exception as error:
                self.failure = repr(error)
                raise
            finally:
                self._note(collected=self.days > days_before)
        return True

    def _work(self, first: date, last: date, deadline: float) -> None:
        monitor = self.monitor
        matches = monitor.matcher()
        places = gazetteer.plain_names(monitor.home_province_id) if monitor.home_province_id else []
        sweep = Sweep(partial(self._search, matches), queries(matches.keywords, places))
        unchanged = Monitor.objects.filter(pk=monitor.pk, keyword_changes=monitor.keyword_changes)
        for run in _runs(list(owed(monitor, first, last).order_by("-day").values_list("day", flat=True))):
            for outcome in sweep.over(*run):
                if not unchanged.exists():
                    return
                for status in set(outcome.values()):
                    days = [day for day in outcome if outcome[day] == status]
                    coverage.record(monitor, Source.GOOGLE, days, status)
                    if status == Status.MISSED:
                        self.failure = str(sweep.failure)
                    else:
                        self.days += len(days)
                        self.advance(len(days))
                if time.monotonic() > deadline:
                    return

    def _search(self, matches: Matcher, query: Query, after: date, before: date, tries: int) -> list[Item]:
        """Store what even a full reply holds. Google also matches on the body, so titles are checked here."""
        edition = self.monitor.edition
        items = google.search(str(query), after, before, edition, tries=tries, patience=self.patience)
        stored = store([item for item in items if matches(item.title)], [self.monitor])
        mending.note_cut_titles(stored.ids)
        self.new += stored.new + stored.joined
        return items

    def _note(self, collected: bool) -> None:
        now = timezone.now()
        retry_at = now + timedelta(seconds=RETRY_AFTER * settings.REQUEST_INTERVAL) if self.failure else None
        Monitor.objects.filter(pk=self.monitor.pk).update(
            failure=self.failure, retry_at=retry_at, collected_at=now if collected else F("collected_at")
        )


def _runs(newest_first: list[date]) -> Iterator[tuple[date, date]]:
    for _key, numbered in groupby(enumerate(newest_first), key=lambda pair: pair[1] + pair[0] * DAY):
        days = [day for _number, day in numbered]
        yield days[-1], days[0]
