"""Two to four provinces, outlets, monitors or periods, side by side."""

import math
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from apps.analysis.scoring import proportion
from apps.dashboard import figures, tallies
from apps.dashboard.figures import MIN_HEADLINES, Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally
from apps.dashboard.words.shared_topics import shared_topics
from apps.geo import gazetteer

KINDS = ["province", "media", "monitor", "period"]
FEWEST_SIDES, MOST_SIDES = 2, 4


def compare_figures(selection: HeadlineFilter, by: str, sides: list[str], limit: int) -> Figures:
    selections = [_side(selection, by, key) for key in sides]
    rows = [_describe(side, by, key) for side, key in zip(selections, sides, strict=True)]
    # Provinces and outlets share their days, and so their gaps.
    fair = [by in ("province", "media") or (rows[0]["whole"] and row["whole"]) for row in rows]

    def counted(labels: list[Figures], found: list[Tally]) -> list[Figures]:
        return [
            label
            | figures.shares(tally)
            | {"difference": difference(found[0], tally) if n and fair[n] else None}
            for n, (label, tally) in enumerate(zip(labels, found, strict=True))
        ]

    return {
        "by": by,
        "min_headlines": MIN_HEADLINES,
        "sides": counted(rows, [tallies.total(side) for side in selections]),
        "topics": [
            {
                "name": next(topic.name for topic in topics if topic),
                "sides": counted(
                    [{"topic": one and {"id": one.id, "name": one.name}} for one in topics], found
                ),
            }
            for topics, found in shared_topics(selections)[:limit]
        ],
    }


def difference(first: Tally, other: Tally) -> Figures | None:
    """In the negative share, with Newcombe's 95% interval, which is built from the two Wilson intervals."""
    if min(first.headlines, other.headlines) < MIN_HEADLINES:
        return None
    (base, base_low, base_high), (share, low, high) = (
        proportion(tally.negative, tally.headlines) for tally in (first, other)
    )
    change = share - base
    return {
        "share": round(change, 4),
        "low": round(change - math.hypot(share - low, base_high - base), 4),
        "high": round(change + math.hypot(high - share, base - base_low), 4),
    }


def _side(selection: HeadlineFilter, by: str, key: str) -> HeadlineFilter:
    changes: dict[str, Any] = {by: key}
    if by == "period":
        first, _slash, last = key.partition("/")
        if not (first and last):
            raise ValidationError({"sides": _("Give a period as YYYY-MM-DD/YYYY-MM-DD.")})
        changes = {"from": first, "to": last}
    elif by == "monitor" and "topic" in selection.asked:
        raise ValidationError({"topic": _("A topic belongs to one monitor, so it cannot narrow several.")})
    side = selection.but(changes)
    if not side.is_valid():
        raise ValidationError({"sides": [str(fault) for faults in side.errors.values() for fault in faults]})
    if by == "monitor" and side.monitors[0].invented:
        raise ValidationError({"sides": _("Invented headlines cannot be compared with real ones.")})
    return side


def _describe(side: HeadlineFilter, by: str, key: str) -> Figures:
    names = {"key": key, "name": _name(side, by, key), "language": side.monitors[0].language}
    return names | figures.of_monitor(side) | figures.period_figures(side)


def _name(side: HeadlineFilter, by: str, key: str) -> str:
    if by == "province":
        return gazetteer.provinces()[key].name
    if by == "monitor":
        return side.monitors[0].name
    if by == "media":
        # Through its facts, so that nothing is told of an outlet that only a private monitor knows.
        for name, host in side.facts(without={"from", "to"}).values_list("media__name", "media__host")[:1]:
            return name or host
    return key
