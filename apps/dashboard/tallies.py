"""Counting a selection by place, period and outlet: from counts where they can answer, else from facts."""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from functools import reduce
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Count as Rows
from django.db.models import Expression, F, Func, Q, QuerySet, Sum, TextField, Value
from django.db.models.expressions import Combinable
from django.db.models.lookups import GreaterThan

from apps.analysis.models import NATION, Count, Fact, Sentiment
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Grain, Period
from apps.geo import gazetteer

Bounds = tuple[date | None, date | None]

PEAKS = """
SELECT province, max(size)::int FROM (
    SELECT province, sum(size) AS size
    FROM ({cells}) cells JOIN unnest(%s::text[], %s::text[]) wanted (place, province) USING (place)
    GROUP BY province, date_trunc(%s, day::timestamp)
) periods GROUP BY province
"""


class Tally(NamedTuple):
    negative: int = 0
    neutral: int = 0
    positive: int = 0

    @property
    def headlines(self) -> int:
        return self.negative + self.neutral + self.positive

    @classmethod
    def of(cls, sentiments: Iterable[str]) -> Tally:
        return cls(**Counter(sentiments))


class Places(NamedTuple):
    total: Tally
    unplaced: int
    provinces: dict[str, Tally]


class Unnest(Func):
    function = "unnest"
    output_field = TextField()


def add(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def by_place(selection: HeadlineFilter, bounds: Bounds | None = None) -> Places:
    """`bounds` replace the selection's own first and last day."""
    bounds = bounds or selection.bounds
    if not _sums_up(selection):
        return _places_from_facts(selection, _facts(selection, bounds))
    counts = _counts(selection, bounds, Grain.MONTH)
    # Naming every province lets the index skip to each one's days.
    wanted = selection.provinces if selection.has_place else [NATION, *selection.provinces]
    rows = counts.filter(province__in=wanted).annotate(placed=selection.tagged)
    cells = dict(tally_by(selection, rows, "province", "placed"))
    provinces = {code: cells.get((code, True), Tally()) for code in selection.provinces}
    if selection.has_place:
        return Places(add(provinces.values()), 0, provinces)
    placed, unplaced = (cells.get((NATION, placed), Tally()) for placed in (True, False))
    return Places(add([placed, unplaced]), unplaced.headlines, provinces)


def total(selection: HeadlineFilter) -> Tally:
    rows = _selected(selection, selection.bounds, Grain.MONTH) if _sums_up(selection) else selection.facts()
    return add(tally for _monitor, tally in tally_by(selection, rows, "monitor"))


def by_day(selection: HeadlineFilter, grain: str = Grain.DAY) -> dict[date | None, Tally]:
    """With a longer grain, counts may put a whole week or month on its first day."""
    rows = _selected(selection, selection.bounds, grain) if _sums_up(selection) else selection.facts()
    return {day: tally for (day,), tally in tally_by(selection, rows, "day")}


def by_period(selection: HeadlineFilter, grain: str) -> dict[date, Tally]:
    return in_periods(by_day(selection, grain), grain)


def in_periods(days: Mapping[date | None, Tally], grain: str) -> dict[date, Tally]:
    """By the first day of each period that has news."""
    periods: dict[date, Tally] = {}
    for day, tally in days.items():
        if day:
            start = Period.around(day, grain).first
            periods[start] = add([periods[start], tally]) if start in periods else tally
    return periods


def by_regency(selection: HeadlineFilter) -> dict[str, Tally]:
    named = selection.facts().filter(regencies__len__gt=0).annotate(regency=Unnest("regencies"))
    wanted = set(selection.regencies)
    return {code: tally for (code,), tally in tally_by(selection, named, "regency") if code in wanted}


def by_outlet(selection: HeadlineFilter) -> dict[int, Tally]:
    facts = selection.once().filter(media__isnull=False)
    return {outlet: tally for (outlet,), tally in tally_by(selection, facts, "media")}


def peaks(selection: HeadlineFilter, grain: str) -> dict[str, int]:
    """The most headlines that each province has in any one day, week or month."""
    rows: QuerySet[Any]
    size: Expression
    if selection.is_counted:
        counts = _counts(selection, selection.bounds, grain).filter(province__in=selection.provinces)
        rows, size = counts.annotate(place=F("province")), Sum(_size(selection))
        wanted = selection.provinces
    else:
        column, wanted = place_column(selection)
        rows, size = selection.facts().annotate(place=Unnest(column)), Rows("*")
    cells = rows.filter(selection.tagged, day__isnull=False).values("place", "day").annotate(size=size)
    try:
        sql, parameters = cells.query.sql_with_params()
    except EmptyResultSet:
        return {}
    with connection.cursor() as cursor:
        provinces = [province_of(place) for place in wanted]
        cursor.execute(PEAKS.format(cells=sql), [*parameters, wanted, provinces, str(grain)])
        return dict(cursor.fetchall())


def days_with_news(selection: HeadlineFilter, bounds: Bounds, limit: int) -> list[date]:
    """Up to `limit` of the days on which a counted selection has headlines."""
    counts = _selected(selection, bounds, Grain.DAY).filter(
        GreaterThan(_size(selection), 0), day__isnull=False
    )
    return list(counts.order_by("-day").values_list("day", flat=True).distinct()[:limit])


def _size(selection: HeadlineFilter) -> Combinable:
    return reduce(operator.add, map(F, selection.sentiments))


def _selected(selection: HeadlineFilter, bounds: Bounds, grain: str) -> QuerySet[Any]:
    """The counts of the selected provinces, or of the nation."""
    counts = _counts(selection, bounds, grain)
    if selection.has_place:
        return counts.filter(selection.tagged, province__in=selection.provinces)
    return counts.filter(province=NATION)


def _sums_up(selection: HeadlineFilter) -> bool:
    """Provinces' counts do not add up to a total, since a headline can be in two."""
    return selection.is_counted and len(selection.asked.get("province", [])) <= 1


def _facts(selection: HeadlineFilter, bounds: Bounds) -> QuerySet[Fact]:
    return selection.facts(without={"from", "to"}).filter(between(*bounds))


def _counts(selection: HeadlineFilter, bounds: Bounds, grain: str) -> QuerySet[Count]:
    """Rows of the grain for as much of the period as they fill, and days for its ragged ends."""
    first, last = bounds
    inner = Period(first or date(2000, 1, 1), last or date(2000, 1, 1)).inner(grain)
    start, end = first and inner.first, last and inner.last
    if grain == Grain.DAY or (start and end and end < start):
        return selection.counts().filter(between(first, last), grain=Grain.DAY)
    rows = Q(between(start, end), grain=grain)
    if start != first:
        rows |= Q(grain=Grain.DAY, day__gte=first, day__lt=start)
    if end != last:
        rows |= Q(grain=Grain.DAY, day__gt=end, day__lte=last)
    return selection.counts().filter(rows)


def between(first: date | None, last: date | None, column: str = "day") -> Q:
    return Q(**{f"{column}__{lookup}": day for lookup, day in [("gte", first), ("lte", last)] if day})


def tally_by(
    selection: HeadlineFilter, rows: QuerySet[Any], *keys: str
) -> list[tuple[tuple[Any, ...], Tally]]:
    sums: list[Expression]
    if rows.model is Fact:
        sums = [Rows("sentiment", filter=Q(sentiment=tone)) for tone in Sentiment.values]
    else:
        sums = [Sum(tone) if tone in selection.sentiments else Value(0) for tone in Sentiment.values]
    grouped = rows.values_list(*keys).annotate(**{f"sum_{n}": column for n, column in enumerate(sums)})
    return [(row[:-3], Tally(*row[-3:])) for row in grouped]


def _places_from_facts(selection: HeadlineFilter, facts: QuerySet[Fact]) -> Places:
    column, counted = place_column(selection)
    wanted = set(counted)
    groups = tally_by(selection, facts, column)
    provinces: dict[str | None, list[Tally]] = defaultdict(list)
    for (places,), tally in groups:
        for code in {province_of(place) for place in wanted.intersection(places)} or [None]:
            provinces[code].append(tally)
    return Places(
        add(tally for _places, tally in groups),
        add(provinces[None]).headlines,
        {code: add(provinces[code]) for code in selection.provinces},
    )


def place_column(selection: HeadlineFilter) -> tuple[str, list[str]]:
    """The column of Fact that places the selection, and its values that count."""
    return ("regencies", selection.regencies) if "regency" in selection.asked else ("tags", selection.tags)


def province_of(place: str) -> str:
    """Of a regency, a tag or a province."""
    regency = gazetteer.regencies().get(place)
    return regency.province if regency else place.partition(":")[0]
