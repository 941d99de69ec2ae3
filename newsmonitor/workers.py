"""A django-q2 cluster that survives the death of any of its processes."""

import logging
import os
import signal
import sys
import time
import uuid
from contextlib import suppress
from datetime import timedelta
from multiprocessing import Event, RawValue, set_start_method
from pathlib import Path
from typing import Any

from django.db import Error, OperationalError, transaction
from django.db.models.functions import Now
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.cluster import Sentinel
from django_q.conf import Conf
from django_q.models import OrmQ, Task
from django_q.monitor import save_task
from django_q.scheduler import scheduler
from django_q.signals import post_execute_in_worker, pre_execute

from newsmonitor.background import ANALYSIS
from newsmonitor.errors import first_line

LEASE = timedelta(seconds=15)
TRIES = 3
logger = logging.getLogger(__name__)


class LeasingBroker(ORM):
    """Takes a task only when a worker is free, on a short lease that it renews until the task ends.

    The stock broker prefetches, and locks a task for its whole time limit, so one cluster sits on work
    that another could do, and the tasks of a dead cluster wait an hour.
    """

    held: tuple[int, ...] = ()

    def dequeue(self) -> list[tuple[int, str]]:
        try:
            if task := self._take():
                return [(task.pk, task.payload)]
        except OperationalError as error:
            logger.warning("Waiting for the database: %s", first_line(error))
            time.sleep(2)
        time.sleep(Conf.POLL)
        return []

    def _take(self) -> OrmQ | None:
        queue = self.get_connection().filter(key=self.list_key)
        if self.held:
            queue.filter(pk__in=self.held, lock__lt=Now() + LEASE * 0.8).update(lock=Now() + LEASE)
            self.held = tuple(queue.filter(pk__in=self.held).values_list("pk", flat=True))
        if len(self.held) >= Conf.WORKERS:
            return None
        with transaction.atomic():
            task = queue.select_for_update(skip_locked=True).filter(lock__lte=Now()).order_by("pk").first()
            if task:
                queue.filter(pk=task.pk).update(lock=Now() + LEASE)
        if task:
            self.held += (task.pk,)
        return task


class Guard(Sentinel):
    """Ends the cluster when one of its processes dies, for the supervisor to start afresh.

    Replacing only that process is not enough: it may have died holding the lock of a shared queue.
    """

    def guard(self) -> None:
        scheduler(self.broker)  # The first tick is half a minute away.
        super().guard()

    def spawn_worker(self) -> None:
        global _running
        _running = RawValue("q", 0)
        super().spawn_worker()
        self.pool[-1].running = _running

    def reincarnate(self, process: Any) -> None:
        if process in self.pool:
            process.join(5)
            if process.exitcode == 0:  # Recycled, or it reported its own timeout.
                super().reincarnate(process)
                return
            try:
                self._blame(process.running.value, _fate(process.exitcode))
            except Error as error:
                logger.warning("Could not record a worker's death: %s", first_line(error))
        logger.error("A process of the %s cluster %s.", Conf.CLUSTER_NAME, _fate(process.exitcode))
        os.killpg(0, signal.SIGKILL)

    def _blame(self, queue_id: int, fate: str) -> None:
        """Record the death as a failure of the task, which is set aside at its last try."""
        queued = OrmQ.objects.filter(pk=queue_id).first()
        if not queued:
            return
        tries = 1 + sum(Task.objects.filter(pk=queued.task_id()).values_list("attempt_count", flat=True))
        outcome = "It is set aside." if tries >= TRIES else "It will run again."
        result = f"The worker {fate} while running this task, on try {tries} of {TRIES}. {outcome}"
        failure = {"success": False, "result": result, "stopped": timezone.now(), "cluster": queued.key}
        save_task(queued.task | failure, self.broker)
        logger.error("%s: %s", queued.func(), result)
        if tries >= TRIES:
            queued.delete()
        else:
            OrmQ.objects.filter(pk=queue_id).update(lock=Now())


# The queue row that a worker is running, in memory that it shares with the guard.
_running = RawValue("q", 0)


def _begin(task: dict[str, Any], **kwargs: object) -> None:
    _running.value = task["ack_id"]


def _end(task: dict[str, Any], **kwargs: object) -> None:
    if not task["success"] and "django.db.utils.OperationalError" in task["result"]:
        # Losing the database is no fault of the task's. Dying gives it its further tries.
        logger.error("%s lost the database: %s", task["func"], first_line(task["result"]))
        sys.exit(os.EX_TEMPFAIL)  # By unwinding, as the guard needs a lock that is held here.
    _running.value = 0


def _fate(exit_code: int | None) -> str:
    if exit_code is None:
        return "hung"
    if exit_code == os.EX_TEMPFAIL:
        return "could not use the database"
    if exit_code == -signal.SIGKILL:
        return "was killed (SIGKILL, which may mean that memory ran out)"
    return f"was ended by signal {-exit_code}" if exit_code < 0 else f"exited with status {exit_code}"


def _yield_to_visitors() -> None:
    os.nice(10)
    with suppress(OSError):  # Linux may weigh sessions as equals, however nice their processes are.
        Path("/proc/self/autogroup").write_text("10")


def run_cluster() -> None:
    """Run the cluster named by Q_CLUSTER_NAME, as the leader of its own process group."""
    if Conf.CLUSTER_NAME == ANALYSIS:
        _yield_to_visitors()
    # As django-q2 starts its processes. Locks made for any other method would outlive a kill -9.
    set_start_method("fork", force=True)
    pre_execute.connect(_begin)
    post_execute_in_worker.connect(_end)
    Guard(Event(), Event(), uuid.uuid4())
