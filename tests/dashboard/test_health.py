from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from django_q.models import OrmQ, Schedule, Task
from rest_framework.authtoken.models import Token

from tests import factories

pytestmark = pytest.mark.django_db


def ago(**span):
    return timezone.now() - timedelta(**span)


@pytest.fixture(autouse=True)
def online_and_on_time(settings, db):
    settings.OFFLINE = False
    Schedule.objects.update(next_run=timezone.now())
    OrmQ.objects.all().delete()


def problems(client, **headers):
    response = client.get("/healthz", headers=headers)
    assert response.status_code == (503 if response.json()["problems"] else 200)
    return response.json()["problems"]


def test_it_reports_the_backlog_and_the_last_collection(client):
    factories.monitor("dengue", public=True, keywords="dbd", collected_at=ago(minutes=5))
    factories.headline()
    report = client.get("/healthz").json()
    assert (report["status"], report["database"], report["backlog"]) == ("ok", "ok", 1)
    assert report["last_collection"]


def test_a_dead_database_is_named(client):
    def refuse(*arguments):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        assert problems(client) == ["database down"]


def test_work_that_no_cluster_takes_is_a_stalled_worker(client):
    OrmQ.objects.create(key="analysis", lock=ago(minutes=5))
    assert problems(client) == ["analysis worker stalled"]


def test_a_scheduled_task_whose_last_run_failed_is_a_failing_worker(client):
    Task.objects.create(id="last", started=ago(minutes=1), stopped=ago(minutes=1), success=False)
    Schedule.objects.filter(cluster="analysis").update(task="last")
    assert problems(client) == ["analysis worker failing"]


def test_three_missed_rounds_are_a_stale_collection_unless_offline(client, settings):
    factories.monitor("dengue", public=True, keywords="dbd", interval=60, collected_at=ago(hours=4))
    assert problems(client) == ["collection stale"]
    settings.OFFLINE = True
    assert problems(client) == []


def test_a_private_monitor_shows_to_staff_alone(client, admin_user):
    before = client.get("/healthz").json()
    factories.monitor("secret", keywords="rahasia", collected_at=ago(days=1))
    factories.headline(monitors=["secret"])
    assert client.get("/healthz").json() == before
    token = Token.objects.create(user=admin_user)
    report = client.get("/healthz", headers={"Authorization": f"Token {token}"}).json()
    assert (report["stale_monitors"], report["backlog"]) == (["secret"], 1)
