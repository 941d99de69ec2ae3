from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ, Task

from newsmonitor.housekeeping import prune
from newsmonitor.workers import LEASE, LeasingBroker

pytestmark = pytest.mark.django_db


@pytest.fixture
def clusters(monkeypatch):
    """Two machines' brokers, with one worker each, and three tasks."""
    monkeypatch.setattr(Conf, "WORKERS", 1)
    monkeypatch.setattr(Conf, "POLL", 0)
    for payload in "abc":
        OrmQ.objects.create(key="trial", payload=payload, lock=timezone.now() - timedelta(minutes=1))
    return LeasingBroker("trial"), LeasingBroker("trial")


def taken(broker):
    return [payload for _, payload in broker.dequeue()]


def test_a_cluster_takes_only_what_its_workers_can_start(clusters):
    first, second = clusters
    assert [taken(first), taken(first), taken(second)] == [["a"], [], ["b"]]
    OrmQ.objects.filter(payload="a").delete()
    assert taken(first) == ["c"]


def test_a_dead_clusters_task_passes_on_when_its_lease_ends(clusters):
    first, second = clusters
    taken(first)
    assert OrmQ.objects.get(payload="a").lock <= timezone.now() + LEASE
    OrmQ.objects.update(lock=timezone.now() - LEASE)
    assert taken(second) == ["a"]


def test_a_living_cluster_renews_its_lease(clusters):
    first, second = clusters
    taken(first)
    OrmQ.objects.update(lock=timezone.now() - LEASE)
    assert [taken(first), taken(second)] == [[], ["b"]]


def test_old_task_records_are_pruned():
    for days in (1, 40):
        then = timezone.now() - timedelta(days)
        Task.objects.create(id=days, name=days, func="f", started=then, stopped=then, success=False)
    prune()
    assert [task.name for task in Task.objects.all()] == ["1"]
