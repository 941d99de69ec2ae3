"""Searching a run of days, newest first, in as few requests as a capped reply allows.

Each query moves back through the days at its own stride, set by how much its last reply held. A full reply
shortens the stride, and at a single day splits the query.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from apps.ingest.coverage import Status, days_from
from apps.ingest.http import FetchError, Postponed, Temporary, Unreachable
from apps.ingest.queries import Query
from apps.ingest.store import Item

# Replies have been seen to stop at anything from 70 to 110 items, mostly at 100.
MAYBE_CUT = 70
CUT = 90
AIM = 60  # items in a reply
MEMORY = 0.7
LONGEST_STRIDE = 31
FAILURES_IN_A_ROW = 6
SEVERAL = 5
DAY = timedelta(1)

# From a query, `after:`, `before:` and a number of tries, to the whole reply.
Search = Callable[[Query, date, date, int], Sequence[Item]]


@dataclass
class Lane:
    query: Query
    day: date  # the newest one that is still to be searched
    stride: int
    # Items found and days searched of late, the latest weighing most.
    found: float = 0
    days: float = 0

    def adapt(self, found: int, longest: int = LONGEST_STRIDE) -> None:
        self.found, self.days = MEMORY * self.found + found, MEMORY * self.days + self.stride
        self.stride = max(1, min(int(AIM * self.days / max(self.found, 1)), longest))


class Sweep:
    def __init__(self, search: Search, queries: Sequence[Query]) -> None:
        self.search = search
        self.queries = queries
        self.failure: FetchError | None = None
        self._failures = 0
        self._faults: dict[date, Status] = {}
        # The days to add before and after a window. Until it is known whether `after:` and `before:`
        # include their own day, neither is taken to.
        self._margins: tuple[timedelta, timedelta] | None = None

    def over(self, first: date, last: date) -> Iterator[dict[date, Status]]:
        """Yield days as every query gets past them. Raise FetchError on giving up."""
        # Google's days may be American ones, which puts a Jakarta morning in the day before.
        start = first - DAY
        lanes = [Lane(query, last, LONGEST_STRIDE) for query in self.queries]
        while last >= first:
            lane = max(lanes, key=lambda lane: lane.day)
            if done := days_from(max(lane.day + 2 * DAY, first), last):
                yield {day: self._faults.get(day, Status.COMPLETE) for day in done}
                last = done[0] - DAY
                continue
            lane.stride = min(lane.stride, (lane.day - start).days + 1)
            try:
                lanes += self._step(lane)
                self._failures = 0
            except Temporary as error:
                self._step_around(lane, error)

    def _step(self, lane: Lane) -> list[Lane]:
        """Search a lane's next window, and return the lane that splits off, if one does."""
        earlier, later = self._margins or (DAY, DAY)
        items = self._ask(lane.query, lane.day - (lane.stride - 1) * DAY - earlier, lane.day + later)
        if len(items) < MAYBE_CUT:
            lane.day -= lane.stride * DAY
            lane.adapt(len(items))
        elif lane.stride > 1 and len(items) < CUT:
            lane.adapt(len(items), longest=lane.stride - 1)
        elif lane.stride > 1:
            lane.stride, lane.found, lane.days = max(1, lane.stride // 5), 0, 0
        elif self._margins is None:
            self._margins = self._try_margins(lane.query, _days(items).most_common(1)[0][0])
        elif halves := lane.query.halves(item.title for item in items):
            lane.query, lane.found, lane.days = halves[0], 0, 0
            return [Lane(halves[1], lane.day, 1)]
        else:
            if len(items) >= CUT:
                for day in {lane.day, *(day for day, n in _days(items).items() if n >= SEVERAL)}:
                    self._faults.setdefault(day, Status.INCOMPLETE)
            lane.day -= DAY
        return []

    def _try_margins(self, query: Query, busy: date) -> tuple[timedelta, timedelta]:
        """The narrowest margins with which a day that is known to have news still gives some."""
        for earlier, later in (0 * DAY, 0 * DAY), (0 * DAY, DAY):
            found = _days(self._ask(query, busy - earlier, busy + later))
            if sum(found[day] for day in (busy - DAY, busy, busy + DAY)) >= max(SEVERAL, found.total() / 2):
                return earlier, later
        return DAY, DAY

    def _step_around(self, lane: Lane, error: Temporary) -> None:
        """One day that always fails must not keep all older days from being searched."""
        self.failure = error
        self._failures += 1
        if isinstance(error, Postponed | Unreachable) or self._failures >= FAILURES_IN_A_ROW:
            raise error
        if lane.stride == 1:
            self._faults[lane.day] = self._faults[lane.day + DAY] = Status.MISSED
            lane.day -= DAY
        lane.stride = max(1, lane.stride // 4)

    def _ask(self, query: Query, after: date, before: date) -> Sequence[Item]:
        return self.search(query, after, before, 1 if self._failures else 3)


def _days(items: Sequence[Item]) -> Counter[date]:
    return Counter(item.day for item in items if item.day)
