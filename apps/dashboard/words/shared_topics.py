"""The topics that the sides of a comparison have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.analysis.topics import catalogue
from apps.analysis.topics.catalogue import Entry
from apps.dashboard.figures import MIN_HEADLINES
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally
from apps.dashboard.topics.tallies import leading

LEAST_COSINE = 0.85


class Shared(NamedTuple):
    """One of each for each side. A side's monitor may have no such topic."""

    topics: list[Entry | None]
    tallies: list[Tally]

    @property
    def sizes(self) -> list[int]:
        """Of the sides with enough headlines for a share, smallest first."""
        return sorted(tally.headlines for tally in self.tallies if tally.headlines >= MIN_HEADLINES)


def shared_topics(sides: Sequence[HeadlineFilter]) -> list[Shared]:
    """Those that give two sides or more a share: first by how many, then by the smallest of them."""
    monitors = dict.fromkeys(side.monitors[0] for side in sides)
    groups = match([catalogue.shown(monitor) for monitor in monitors])
    found = [{topic.id: tally for topic, tally in leading(side)} for side in sides] if groups else []
    rows = []
    for group in groups:
        topics = group * (len(sides) // len(monitors))
        counts = [
            own.get(topic.id if topic else 0, Tally()) for topic, own in zip(topics, found, strict=True)
        ]
        rows.append(Shared(topics, counts))
    shared = [row for row in rows if len(row.sizes) > 1]
    return sorted(shared, key=lambda row: (len(row.sizes), row.sizes), reverse=True)


def match(catalogues: Sequence[Sequence[Entry]]) -> list[list[Entry | None]]:
    """Each monitor has its own topics. Two are one if each is the other's nearest, and near enough."""
    groups: dict[Entry, list[Entry | None]] = {}
    for position, topics in enumerate(catalogues):
        earlier = list(groups)
        for topic in topics:
            first = topic
            for other, cosine in catalogue.nearest(earlier, topic.centre, 1):
                if cosine >= LEAST_COSINE and catalogue.nearest(topics, other.centre, 1)[0][0] is topic:
                    first = other
            groups.setdefault(first, [None] * len(catalogues))[position] = topic
    return list(groups.values())
