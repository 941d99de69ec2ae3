"""What the count model reads: negative stories by place and day, and how each day was collected."""

from typing import Any

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from apps.analysis.models import NATION, Fact, Sentiment
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Period
from apps.dashboard.signals.model import Days, Flags
from apps.geo import gazetteer
from apps.ingest import coverage
from apps.ingest.models import Headline, Monitor

STORIES = """
SELECT place, array_agg(day - %s), array_agg(stories) FROM (
    SELECT %s AS place, day, count(DISTINCT story) AS stories FROM ({facts}) facts GROUP BY day
    UNION ALL
    SELECT place, day, count(*) FROM (
        SELECT DISTINCT day, story, split_part(tag, ':', 1) AS place
        FROM (SELECT day, story, unnest(tags) AS tag FROM ({tagged}) facts) tagged
        WHERE tag = ANY(%s)
    ) once GROUP BY place, day
) cells GROUP BY place
"""


def places(monitor: Monitor) -> list[str | None]:
    """The nation, as None, and the provinces if the monitor has a map."""
    return [None, *(gazetteer.provinces() if monitor.language == "id" else [])]


def negative(selection: HeadlineFilter, period: Period) -> QuerySet[Fact]:
    """The period replaces the selection's own days."""
    return selection.facts(without={"from", "to"}).filter(sentiment=Sentiment.NEGATIVE, day__range=period)


def stories(selection: HeadlineFilter, facts: QuerySet[Fact], period: Period) -> NDArray[np.int_]:
    """By `places` and day. The copies of a wire story count once."""
    rows = {code or NATION: row for row, code in enumerate(places(selection.monitors[0]))}
    counts = np.zeros((len(rows), period.length), int)
    columns = facts.values("day", "story", "tags")
    try:
        every, every_values = columns.query.sql_with_params()
        tagged, tagged_values = columns.filter(selection.tagged).query.sql_with_params()
    except EmptyResultSet:
        return counts
    with connection.cursor() as cursor:
        cursor.execute(
            STORIES.format(facts=every, tagged=tagged),
            [period.first, NATION, *every_values, *tagged_values, selection.tags],
        )
        for place, offsets, sizes in cursor:
            if place in rows:
                counts[rows[place], offsets] = sizes
    return counts


def collection(monitor: Monitor, period: Period) -> tuple[Days, Flags]:
    """With the days to which a new feed or new keywords may have added."""
    nets, unlabelled = coverage.nets(monitor, *period), _unlabelled_days(monitor, period)
    table = np.zeros((period.length, len(coverage.Net._fields) + 1), int)
    if nets:
        table[[(day - period.first).days for day in nets]] = [(*net, True) for net in nets.values()]
    *reach, changing, finished, collected = table.T
    finished[[(day - period.first).days for day in unlabelled]] = False
    return Days(collected > 0, finished > 0, np.array(reach)), changing > 0


def _unlabelled_days(monitor: Monitor, period: Period) -> set[Any]:
    """Their counts are still too low."""
    waiting = Headline.objects.pending().filter(
        ~Exists(Fact.objects.filter(headline=OuterRef("pk"), monitor=monitor)),
        memberships__monitor=monitor,
        memberships__off_topic=False,
        published_on__range=period,
    )
    return set(waiting.values_list("published_on", flat=True).distinct())
