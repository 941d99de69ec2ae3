"""Handing tasks to the two django-q2 clusters."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ, Schedule
from django_q.tasks import async_task

COLLECTION = "collection"
ANALYSIS = "analysis"
CLUSTERS = (COLLECTION, ANALYSIS)


def enqueue(cluster: str, task: Callable[..., object], *args: object) -> None:
    """Queue a task once the transaction commits, unless the same call is still waiting."""

    def send() -> None:
        waiting = OrmQ.objects.filter(key=cluster, lock__lte=timezone.now())
        if not any((queued.func(), queued.args()) == (_path(task), args) for queued in waiting):
            async_task(_path(task), *args, cluster=cluster)

    transaction.on_commit(send)


def every(minutes: int, cluster: str, task: Callable[[], object]) -> None:
    """Put a task on the schedule. An interval that staff have changed is kept."""
    Schedule.objects.get_or_create(
        func=_path(task),
        defaults={
            "name": _path(task),
            "cluster": cluster,
            "schedule_type": Schedule.MINUTES,
            "minutes": minutes,
        },
    )


def _path(task: Callable[..., object]) -> str:
    return f"{task.__module__}.{task.__name__}"
