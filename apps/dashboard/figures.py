"""The figures that the page shows, worked out from tallies, so that no client has to."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.analysis.scoring import proportion
from apps.dashboard import monitors, tallies
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.listing import OUTLET
from apps.dashboard.periods import Collected, Completeness, Grain, Period, collected
from apps.dashboard.tallies import Tally
from apps.geo import gazetteer
from apps.ingest import coverage
from apps.ingest.models import Headline, Media, Monitor, Todo

Figures = dict[str, Any]

# Below this, a share's 95% interval can be wider than half of the scale.
MIN_HEADLINES = 10
MOST_PERIODS = 10_000
SHORTEST = {Grain.DAY: 1, Grain.WEEK: 7, Grain.MONTH: 28}
NO_DAYS = Collected(coverage=Completeness.NOT_COLLECTED, days=0, days_collected=0, whole=False)


def counts(tally: Tally) -> Figures:
    negative, neutral, positive = tally
    return {"headlines": tally.headlines, "negative": negative, "neutral": neutral, "positive": positive}


def shares(tally: Tally) -> Figures:
    """The counts, with the negative share and its Wilson interval where there are enough headlines."""
    if tally.headlines < MIN_HEADLINES:
        return counts(tally) | {"negative_share": None, "share_low": None, "share_high": None}
    share, low, high = proportion(tally.negative, tally.headlines)
    return counts(tally) | {
        "negative_share": round(share, 4),
        "share_low": round(low, 4),
        "share_high": round(high, 4),
    }


def map_figures(selection: HeadlineFilter) -> Figures:
    (monitor,) = selection.monitors
    period, today = _period(selection), timezone.localdate()
    previous = (
        period.previous() if period and all(selection.bounds) and period.length < MOST_PERIODS else None
    )
    statuses = coverage.statuses(monitor, (previous or period).first, period.last) if period else {}
    state = collected(period, statuses, today) if period else None
    comparable = bool(previous and state and state["whole"] and collected(previous, statuses, today)["whole"])
    now = tallies.by_place(selection)
    before = tallies.by_place(selection, previous) if comparable else tallies.Places(Tally(), 0, {})
    return {
        **of_monitor(selection),
        "from": period and period.first,
        "to": period and period.last,
        **(state or NO_DAYS),
        "previous": previous and {"from": previous.first, "to": previous.last, "comparable": comparable},
        "min_headlines": MIN_HEADLINES,
        "pending": pending(monitor, selection.bounds),
        "total": shares(now.total) | {"change": _change(before.total, now.total)},
        "unplaced": now.unplaced,
        "provinces": [
            {
                "code": code,
                "name": province.name,
                "name_en": province.name_en,
                "population": province.population,
                **shares(tally := now.provinces.get(code, Tally())),
                "per_million": _per_million(tally.headlines, code),
                "change": _change(before.provinces.get(code, Tally()), tally),
            }
            for code, province in gazetteer.provinces().items()
        ],
    }


def timeline_figures(selection: HeadlineFilter, grain: Grain) -> Figures:
    periods = calendar(selection, grain)
    found = tallies.by_period(selection, grain) if periods else {}
    return of_monitor(selection) | {"interval": grain, "periods": course(periods, found)}


def of_monitor(selection: HeadlineFilter) -> Figures:
    (monitor,) = selection.monitors
    return {"monitor": monitor.slug, "invented": monitor.invented}


def calendar(selection: HeadlineFilter, grain: Grain) -> dict[Period, Collected]:
    """The periods of a selection's timeline, and how much of each was collected."""
    if not (extent := _extent(selection, grain)):
        return {}
    first, last = selection.bounds
    periods, today = list(extent.split(grain)), timezone.localdate()
    # Days that `from` or `to` cut off a week or month are as good as not collected.
    statuses = coverage.statuses(selection.monitors[0], first or periods[0].first, last or periods[-1].last)
    return {period: collected(period, statuses, today) for period in periods}


def course(periods: Mapping[Period, Collected], found: Mapping[date, Tally]) -> list[Figures]:
    return [
        {"start": first.isoformat(), "end": last.isoformat(), **shares(found.get(first, Tally())), **state}
        for (first, last), state in periods.items()
    ]


def period_figures(selection: HeadlineFilter) -> Figures:
    """A selection's days, and how many of them were collected."""
    if not (period := _period(selection)):
        return {"from": None, "to": None, **NO_DAYS}
    statuses = coverage.statuses(selection.monitors[0], *period)
    return {"from": period.first, "to": period.last, **collected(period, statuses, timezone.localdate())}


def peak_figures(selection: HeadlineFilter, grain: Grain) -> Figures:
    peaks = tallies.peaks(selection, grain)
    return {
        "headlines": max(peaks.values(), default=0),
        "per_million": max((_per_million(most, code) for code, most in peaks.items()), default=0),
    }


def regency_figures(selection: HeadlineFilter) -> list[Figures]:
    known = gazetteer.regencies()
    rows = [known[code]._asdict() | shares(tally) for code, tally in tallies.by_regency(selection).items()]
    return sorted(rows, key=lambda row: (-row["headlines"], row["code"]))


def outlet_figures(selection: HeadlineFilter, limit: int | None = None) -> list[Figures]:
    found = tallies.by_outlet(selection)
    largest = sorted(found, key=lambda pk: (-found[pk].headlines, pk))[:limit]
    outlets = {row["id"]: row for row in Media.objects.filter(pk__in=largest).values(*OUTLET, "province")}
    return [{**outlets[pk], **shares(found[pk])} for pk in largest if pk in outlets]


def pending(monitor: Monitor, bounds: tallies.Bounds = (None, None)) -> int:
    """How many of a monitor's headlines wait for their labels."""
    waiting = Headline.objects.pending().filter(todo=Todo.LABEL, memberships__monitor=monitor)
    return waiting.filter(tallies.between(*bounds, column="published_on")).count()


def _period(selection: HeadlineFilter) -> Period | None:
    """The days asked for. An open end is the monitor's first or last day with news."""
    first, last = selection.bounds
    if first and last:
        return Period(first, last)
    if not (span := monitors.span(selection.monitors[0])):
        return None
    period = Period(first or span.first, last or span.last)
    return period if period.length > 0 else None


def _extent(selection: HeadlineFilter, grain: Grain) -> Period | None:
    """The days that a timeline shows: those asked for or, if they are too many, those of them with news."""
    period, longest = _period(selection), MOST_PERIODS * SHORTEST[grain]
    if period is None or period.length <= longest:
        return period
    span = monitors.span(selection.monitors[0]) or Period(date.max, date.min)
    period = Period(max(period.first, span.first), min(period.last, span.last))
    if period.length > longest:
        message = _("That is over %d periods. Choose a longer interval, or fewer days.")
        raise ValidationError({"interval": message % MOST_PERIODS})
    return period if period.length > 0 else None


def _per_million(headlines: int, province: str) -> float:
    return round(headlines * 1e6 / gazetteer.provinces()[province].population, 3)


def _change(before: Tally, now: Tally) -> float | None:
    if min(before.headlines, now.headlines) < MIN_HEADLINES:
        return None
    return round(now.negative / now.headlines - before.negative / before.headlines, 4)
