"""The signals of a selection."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from apps.analysis.models import NATION
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.models.signals import SignalState
from apps.dashboard.periods import DAY, Period
from apps.dashboard.signals import model, series
from apps.ingest.models import Coverage, Monitor

Status = SignalState.Status
# A signal that crosses an end of the days asked for is followed this far. The baseline catches up sooner.
MARGIN = 35 * DAY


class Day(NamedTuple):
    day: date
    observed: int
    expected: float


@dataclass
class Signal:
    province: str | None  # None is the nation.
    days: list[Day]
    chance: float  # Of its most unusual day.
    before: list[int | None]  # The stories of the days that lead up to it, or None for a gap.
    state: SignalState | None = None

    @property
    def id(self) -> str:
        return f"{self.province or NATION}-{self.period.first}"

    @property
    def period(self) -> Period:
        return Period(self.days[0].day, self.days[-1].day)

    @property
    def observed(self) -> int:
        return sum(day.observed for day in self.days)

    @property
    def expected(self) -> float:
        return sum(day.expected for day in self.days)

    @property
    def status(self) -> str:
        return self.state.status if self.state else Status.NEW


class Testing(NamedTuple):
    """How many of the days asked for were tested, and why the others were not."""

    tested: int = 0
    not_collected: int = 0
    short_history: int = 0
    after_change: int = 0
    history: int = 0  # The collected days in the eight weeks before the last collected one.


class Findings(NamedTuple):
    signals: list[Signal]  # Latest first.
    testing: Testing


def find(selection: HeadlineFilter, *, without_files_from: date | None = None) -> Findings:
    """Those that touch the selection's days and provinces, dismissed ones included."""
    (monitor,) = selection.monitors
    known = monitor.coverage.exclude(status=Coverage.Status.MISSED).aggregate(
        first=Min("day"), last=Max("day")
    )
    if not known["first"]:
        return Findings([], Testing())
    first, last = selection.bounds
    asked = Period(
        first or known["first"], min(last or known["last"], max(known["last"], timezone.localdate()))
    )
    if asked.length < 1 or asked.first > known["last"] or asked.last < known["first"]:
        return Findings([], Testing(not_collected=max(asked.length, 0)))
    loaded = Period(
        max(asked.first - MARGIN - model.WINDOW * DAY, known["first"]),
        min(asked.last + MARGIN, known["last"]),
    )

    # Provinces share their weekdays, so all are fitted, and one alone gets the same signals as on the map.
    everywhere = selection.but({"monitor": monitor.slug, "province": None})
    facts = series.negative(everywhere, loaded)
    if without_files_from:
        facts = facts.exclude(day__gte=without_files_from, headline__file_only=True)
    counts = series.stories(everywhere, facts, loaded)
    days, changing = series.collection(monitor, loaded)
    expected, chance = model.score(counts, days)

    places = series.places(monitor)
    states = list(_states(monitor, loaded).order_by("changed_at", "pk"))
    # Staff often answer a signal with new keywords, which must not take away what was seen before them.
    for offset in changing.nonzero()[0].tolist():
        day = loaded.first + offset * DAY
        seen = {state.province_id for state in states if state.start <= day <= state.end}
        chance[[place not in seen for place in places], offset] = 1

    signals = []
    for row, offsets in model.runs(chance, days.collected):
        signal = Signal(
            places[row],
            [Day(loaded.first + n * DAY, int(counts[row, n]), float(expected[row, n])) for n in offsets],
            float(chance[row, offsets].min()),
            [
                int(counts[row, n]) if days.collected[n] else None
                for n in range(offsets[0] - model.LEAST_HISTORY, offsets[0])
            ],
        )
        if _overlap(signal.period, asked) and (
            not selection.has_place or signal.province in selection.provinces
        ):
            own = (s for s in states if s.province_id == signal.province)
            signal.state = next((s for s in own if _overlap(signal.period, Period(s.start, s.end))), None)
            signals.append(signal)
    signals.sort(key=lambda signal: (-signal.period.first.toordinal(), signal.chance, signal.id))
    return Findings(signals, _testing(days, changing, loaded, asked))


@transaction.atomic
def remember(monitor: Monitor, signal: Signal) -> list[SignalState]:
    """Its states, stretched over its days. It has several if late news has joined two signals."""
    Monitor.objects.select_for_update(no_key=True).get(pk=monitor.pk)
    first, last = signal.period
    states = list(
        _states(monitor, signal.period).filter(province=signal.province).order_by("changed_at", "pk")
    )
    for state in states:
        state.start, state.end = min(state.start, first), max(state.end, last)
        state.save(update_fields=["start", "end"])
    return states or [
        SignalState.objects.create(monitor=monitor, province_id=signal.province, start=first, end=last)
    ]


def mark(monitor: Monitor, signal: Signal, status: str, user: User) -> None:
    states = SignalState.objects.filter(pk__in=[state.pk for state in remember(monitor, signal)])
    states.update(status=status, changed_by=user, changed_at=timezone.now())
    signal.state = states.first()


def _states(monitor: Monitor, period: Period) -> QuerySet[SignalState]:
    return SignalState.objects.filter(monitor=monitor, start__lte=period.last, end__gte=period.first)


def _overlap(one: Period, other: Period) -> bool:
    return one.first <= other.last and other.first <= one.last


def _testing(days: model.Days, changing: model.Flags, loaded: Period, asked: Period) -> Testing:
    inside = slice(max((asked.first - loaded.first).days, 0), (asked.last - loaded.first).days + 1)
    history = days.history()[inside][days.collected[inside]]
    tested, short = int((days.tested() & ~changing)[inside].sum()), int((history < model.LEAST_HISTORY).sum())
    return Testing(
        tested=tested,
        not_collected=asked.length - len(history),
        short_history=short,
        after_change=len(history) - tested - short,
        history=int(history[-1]) if len(history) else 0,
    )
