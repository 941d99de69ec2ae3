"""What has changed in a selection's monitors, oldest first, for those who keep a copy."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet, Value
from django.db.models.lookups import GreaterThan

from apps.analysis.models import Departure, Fact
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.listing import Pair


class Change(NamedTuple):
    at: datetime
    headline: int


def settled_until() -> datetime:
    """Every change stamped before this time can be seen by now.

    A change is stamped when it is written and seen only when it commits, so the present would not do.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT least(min(xact_start), statement_timestamp()) FROM pg_stat_activity"
            " WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        return cursor.fetchone()[0]


def changes(selection: HeadlineFilter, after: Change, limit: int) -> list[Change]:
    """Of any headline in the monitors: a change may be just what takes one out of the selection."""
    later = GreaterThan(Pair("updated_at", "headline_id"), Pair(*map(Value, after)))
    columns = ("updated_at", "headline_id")
    parts: list[QuerySet[Any, Any]] = [
        rows.filter(later, monitor=monitor).order_by(*columns).values_list(*columns)[:limit]
        for rows in (Fact.objects, Departure.objects)
        for monitor in selection.monitors
    ]
    found = parts[0].union(*parts[1:]) if parts else []
    return sorted(Change(*row) for row in found)[:limit]
