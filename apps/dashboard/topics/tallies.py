"""Counting a selection of one monitor by topic."""

from collections import defaultdict

from apps.analysis.topics import catalogue
from apps.analysis.topics.catalogue import Entry
from apps.dashboard import tallies
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally


def leading(selection: HeadlineFilter, limit: int | None = None) -> list[tuple[Entry, Tally]]:
    """The topics in which the selection has headlines, largest first."""
    entries = [entry for monitor in selection.monitors for entry in catalogue.shown(monitor)]
    counted_as = {part: entry for entry in entries for part in entry.parts}
    found = defaultdict(list)
    for (part,), tally in tallies.tally_by(
        selection, selection.facts().filter(topic__in=counted_as), "topic"
    ):
        found[counted_as[part]].append(tally)
    totals = [(entry, tallies.add(parts)) for entry, parts in found.items()]
    return sorted(totals, key=lambda pair: (-pair[1].headlines, pair[0].id))[:limit]
