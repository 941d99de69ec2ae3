"""What the analysis cluster runs. The model loads inside a worker, after the fork."""

import time
from functools import cache
from typing import TYPE_CHECKING

from apps.analysis.models.learning import Head
from apps.analysis.taught import left_over_names
from apps.geo import nominatim
from apps.ingest.models import Headline
from newsmonitor.background import ANALYSIS, enqueue

if TYPE_CHECKING:
    from apps.analysis.labeller import Labeller

TURN = 30  # seconds, after which a backlog lets other tasks go first


def analyse_pending() -> None:
    from apps.analysis.analyse import BATCH, analyse_batch

    until = time.monotonic() + TURN
    while time.monotonic() < until:
        done = analyse_batch(_labeller()) if Headline.objects.pending().exists() else 0
        if done < BATCH:
            return
        wake()  # For an idle worker on any machine to join in, or for this one after its turn.


def learn() -> None:
    """Fit the heads that wait, and bring headlines into line with those in use."""
    if Head.objects.exists():
        from apps.analysis.learning import applying, fitting

        model = _labeller().model
        fitting.fit_waiting(model)
        until = time.monotonic() + TURN
        while applying.relabel_batch(model):
            if time.monotonic() > until:
                enqueue(ANALYSIS, learn)
                break


def look_up_names() -> None:
    if nominatim.enabled():
        nominatim.look_up(left_over_names())


def wake(**kwargs: object) -> None:
    enqueue(ANALYSIS, analyse_pending)


@cache
def _labeller() -> Labeller:
    from apps.analysis.labeller import Labeller

    return Labeller(threads=1)  # More cores are used by more workers.
