"""What each monitor has to show, and which one the page opens on."""

from datetime import date
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from apps.analysis.models import NATION, SENTIMENT, Count, Fact, LabelSet
from apps.dashboard.periods import Grain, Period, collected
from apps.ingest import coverage, rounds
from apps.ingest.models import Monitor

WEEKS_SEARCHED = 8


def news(monitor: Monitor | OuterRef, grain: str) -> QuerySet[Count]:
    """The national counts of the days, weeks or months in which a monitor has news, oldest first."""
    some = Q(negative__gt=0) | Q(neutral__gt=0) | Q(positive__gt=0)
    return Count.objects.of().filter(some, monitor=monitor, grain=grain, province=NATION).order_by("day")


def default_monitor(user: User | AnonymousUser) -> Monitor | None:
    return min(_visible(user), key=_rank, default=None)


def span(monitor: Monitor) -> Period | None:
    """From its first day with news to its last."""
    ends = news(monitor, Grain.DAY).aggregate(first=Min("day"), last=Max("day"))
    return Period(**ends) if ends["first"] else None


def overview(user: User | AnonymousUser) -> list[dict[str, Any]]:
    today = timezone.localdate()
    days = news(OuterRef("pk"), Grain.DAY).filter(day__isnull=False).values("day")
    weeks = news(OuterRef("pk"), Grain.WEEK).filter(day__lte=today).values("day").distinct()
    changes = Fact.objects.filter(monitor=OuterRef("pk")).order_by("-updated_at").values("updated_at")
    monitors = _visible(user).annotate(
        first_day=Subquery(days[:1]),
        last_day=Subquery(days.reverse()[:1]),
        mondays=ArraySubquery(weeks.reverse()[:WEEKS_SEARCHED]),
        counted_at=Subquery(changes[:1]),
    )
    default = min(monitors, key=_rank, default=None)
    asked = LabelSet.monitors.through.objects.exclude(labelset=SENTIMENT).select_related("labelset")
    asked = asked.order_by("labelset__multi", "labelset_id")
    return [
        {
            "slug": monitor.slug,
            "name": monitor.name,
            "public": monitor.public,
            "invented": monitor.invented,
            "default": monitor == default,
            "home_province": monitor.home_province_id,
            "language": monitor.language,
            "first_day": monitor.first_day,
            "last_day": monitor.last_day,
            "opening_week": _opening_week(monitor, monitor.mondays, today),
            "updated_at": max(filter(None, [monitor.counted_at, monitor.collected_at]), default=None),
            "collecting": rounds.filling(monitor),
            "label_sets": [
                _describe(row.labelset, labels)
                for row in asked
                if row.monitor_id == monitor.pk and (labels := row.labelset.labels_for(user))
            ],
        }
        for monitor in monitors
    ]


def _describe(label_set: LabelSet, labels: list[str]) -> dict[str, Any]:
    return {
        "slug": label_set.slug,
        "name": str(label_set),
        "labels": labels,
        "names": {label: name for label, name in label_set.choices if label in labels},
        "multi": label_set.multi,
    }


def _visible(user: User | AnonymousUser) -> QuerySet[Any]:
    return Monitor.objects.visible_to(user).annotate(has_news=Exists(news(OuterRef("pk"), Grain.MONTH)))


def _rank(monitor: Any) -> tuple[bool, bool, bool, int]:
    """The first with real news comes first, public before private; failing that the sample, then any."""
    return not monitor.has_news, monitor.invented, not monitor.public, monitor.pk


def _opening_week(monitor: Monitor, mondays: list[date], today: date) -> date | None:
    """The Monday of the last whole week with news, or else of the last that has ended, or of the last."""
    if not mondays:
        return None
    weeks = [Period.around(monday, Grain.WEEK) for monday in mondays]
    statuses = coverage.statuses(monitor, weeks[-1].first, weeks[0].last)
    return max(
        weeks, key=lambda week: (collected(week, statuses, today)["whole"], week.last < today, week)
    ).first
