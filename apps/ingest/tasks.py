"""What the collection workers run, and the ways to ask them for it.

A task stops after a spell and queues itself again behind the others, so that none is starved.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date

from apps.ingest import applying, feeds, google, mending, rounds
from apps.ingest.models import Monitor
from newsmonitor.background import COLLECTION, enqueue
from newsmonitor.locks import lock

SPELL = 180.0  # seconds


def collect_now(monitor: Monitor) -> None:
    rounds.start_round(monitor)
    enqueue(COLLECTION, collect, monitor.pk)


def backfill(monitor: Monitor, first: date, last: date) -> None:
    rounds.owe(monitor, first, last)
    enqueue(COLLECTION, collect, monitor.pk)


def retry(monitor: Monitor) -> None:
    """Search the missed days without waiting for the schedule."""
    rounds.check(monitor)
    enqueue(COLLECTION, collect, monitor.pk)


def dispatch() -> None:
    """Queue whatever is due. This is the one task on the schedule, so monitors need no rows there."""
    for monitor in rounds.due() if google.in_reach() else []:
        if rounds.round_has_come(monitor):
            rounds.start_round(monitor)
        enqueue(COLLECTION, collect, monitor.pk)
    if feeds.due():
        enqueue(COLLECTION, read_feeds)
    if mending.due().exists():
        enqueue(COLLECTION, mend_titles)


def collect(monitor_id: int) -> None:
    monitor = Monitor.objects.collecting().filter(pk=monitor_id).first()
    if monitor is None or not google.in_reach():
        return
    collection = rounds.Collection(monitor)
    if collection.run(seconds=SPELL) and not collection.failure and rounds.owed(monitor).exists():
        enqueue(COLLECTION, collect, monitor_id)


def read_feeds() -> None:
    for feed in _for_a_spell(read_feeds, feeds.due):
        feeds.read(feed)


def mend_titles() -> None:
    mender = mending.Mender()
    for cut in _for_a_spell(mend_titles, mending.due):
        mender.mend(cut)


def apply_keywords(monitor_id: int) -> None:
    if monitor := Monitor.objects.collecting().filter(pk=monitor_id).first():
        applying.apply(monitor)


def _for_a_spell[T](task: Callable[[], None], work: Callable[[], Iterable[T]]) -> Iterator[T]:
    deadline = time.monotonic() + SPELL
    with lock(task.__name__, wait=False) as taken:
        for piece in work() if taken else []:
            if time.monotonic() > deadline:
                break
            yield piece
        else:
            return
    enqueue(COLLECTION, task)
