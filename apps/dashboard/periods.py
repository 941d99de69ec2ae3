"""Days, weeks and months, and how much of each was collected."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple, TypedDict

from django.db import models

from apps.analysis.models import Count
from apps.ingest.models import Coverage

Grain = Count.Grain
DAY = timedelta(days=1)


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date

    @classmethod
    def around(cls, day: date, grain: str) -> Period:
        if grain == Grain.WEEK:
            monday = day - day.weekday() * DAY
            return cls(monday, monday + 6 * DAY)
        if grain == Grain.MONTH:
            first = day.replace(day=1)
            return cls(first, (first + 31 * DAY).replace(day=1) - DAY)
        return cls(day, day)

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    def days(self) -> Iterator[date]:
        return map(date.fromordinal, range(self.first.toordinal(), self.last.toordinal() + 1))

    def split(self, grain: str) -> Iterator[Period]:
        """The whole days, weeks or months that it touches."""
        day = self.first
        while day <= self.last:
            period = Period.around(day, grain)
            yield period
            day = period.last + DAY

    def inner(self, grain: str) -> Period:
        """The part that whole weeks or months fill, which may be empty."""
        return Period(
            Period.around(self.first - DAY, grain).last + DAY,
            Period.around(self.last + DAY, grain).first - DAY,
        )

    def previous(self) -> Period:
        """The month before a calendar month; otherwise as many days as it has."""
        if self == Period.around(self.first, Grain.MONTH):
            return Period.around(self.first - DAY, Grain.MONTH)
        return Period(self.first - self.length * DAY, self.first - DAY)


class Completeness(models.TextChoices):
    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    MISSED = "missed"
    NOT_COLLECTED = "not_collected"
    RUNNING = "running"


class Collected(TypedDict):
    coverage: str
    days: int
    days_collected: int
    whole: bool


def collected(period: Period, statuses: Mapping[date, str], today: date) -> Collected:
    """A period is whole once it has ended with no gap, even if a source cut some day's list short."""
    if period.length < len(statuses):
        known = [statuses[day] for day in period.days() if day in statuses]
    else:
        known = [status for day, status in statuses.items() if period.first <= day <= period.last]
    days, days_collected = period.length, len(known) - known.count(Coverage.Status.MISSED)
    if period.first <= today <= period.last:
        coverage = Completeness.RUNNING
    elif known.count(Coverage.Status.COMPLETE) == days:
        coverage = Completeness.COMPLETE
    elif days_collected:
        coverage = Completeness.INCOMPLETE
    else:
        coverage = Completeness.MISSED if known else Completeness.NOT_COLLECTED
    return {
        "coverage": coverage,
        "days": days,
        "days_collected": days_collected,
        "whole": period.last < today and days_collected == days,
    }
