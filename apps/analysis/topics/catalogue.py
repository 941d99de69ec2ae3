"""A monitor's topics as readers see them: merged ones as one, hidden ones left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from apps.analysis.models import Fact
from apps.analysis.models.topics import Topic
from apps.analysis.topics.vectors import unit
from apps.ingest.models import Monitor


@dataclass(frozen=True, eq=False)
class Entry:
    """A topic, with those that were merged into it."""

    id: int
    name: str
    named: bool  # by staff
    words: list[str]
    typical: list[int]
    parts: list[int]  # The values of `Fact.topic` that count as it.
    centre: np.ndarray


class Branch(NamedTuple):
    """A node of the tree. A leaf has one topic and no children."""

    topics: list[int]
    height: float
    children: list[Branch]

    def describe(self) -> dict[str, Any]:
        return self._asdict() | {"children": [child.describe() for child in self.children]}


def shown(monitor: Monitor) -> list[Entry]:
    groups = defaultdict(list)
    for topic in Topic.objects.filter(monitor=monitor).unhidden().defer("terms").order_by("-size", "pk"):
        groups[topic.merged_into_id or topic.pk].append(topic)
    return [_entry(pk, parts) for pk, parts in groups.items()]


def nearest(entries: Sequence[Entry], vector: np.ndarray, limit: int = 5) -> list[tuple[Entry, float]]:
    """With their cosines, nearest first. `vector` is the encoder's, or a mean of such, at any scale."""
    direction = unit(vector)
    cosines = [(one, float(one.centre @ direction)) for one in entries if one.centre.shape == direction.shape]
    return sorted(cosines, key=lambda pair: -pair[1])[:limit]


def tree(entries: Sequence[Entry]) -> Branch | None:
    """Ward's tree over the topics' centres. It takes a millisecond, so it is never stored or out of date."""
    from scipy.cluster.hierarchy import linkage

    nodes = [Branch([entry.id], 0, []) for entry in entries]
    if len(nodes) > 1:
        centres = np.stack([entry.centre for entry in entries])
        # What all of a monitor's topics share says nothing of how they differ.
        for first, second, height, _ in linkage(unit(centres - centres.mean(axis=0)), "ward"):
            left, right = nodes[int(first)], nodes[int(second)]
            nodes.append(Branch(left.topics + right.topics, round(float(height), 4), [left, right]))
    return nodes[-1] if nodes else None


def facts_of(topics: Sequence[int]) -> QuerySet[Fact]:
    """The facts of a branch, or of any topics."""
    return Fact.objects.filter(topic__in=Topic.objects.filter(pk__in=topics).with_parts())


def _entry(pk: int, parts: list[Topic]) -> Entry:
    head = next(part for part in parts if part.pk == pk)
    return Entry(
        id=pk,
        name=head.name,
        named=bool(head.staff_name),
        words=_in_turn([part.words for part in parts])[: max(len(part.words) for part in parts)],
        typical=_in_turn([part.typical for part in parts]),
        parts=[part.pk for part in parts],
        centre=unit(
            np.sum([np.frombuffer(one.centre, np.float32) * (one.size or 1) for one in parts], axis=0)
        ),
    )


def _in_turn[Item](lists: list[list[Item]]) -> list[Item]:
    """The first of each list, then the second of each, with no repeats."""
    return [item for item in dict.fromkeys(chain(*zip_longest(*lists))) if item is not None]
