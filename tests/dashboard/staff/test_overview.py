from datetime import date, timedelta

import pytest
from django.utils import timezone
from django_q.models import Failure, OrmQ

from apps.dashboard.staff.overview import label_again
from apps.ingest import coverage
from apps.ingest.models import Headline, Todo
from tests import factories as make


@pytest.fixture
def press(administrator, settings, django_capture_on_commit_callbacks):
    settings.GOOGLE_NEWS_URL = "http://127.0.0.1/rss"  # Never asked, since no worker runs.

    def press(action, **fields):
        with django_capture_on_commit_callbacks(execute=True):
            return administrator.post(f"/admin/run/{make.monitor().pk}/{action}/", fields, follow=True)

    return press


def queued():
    return [(task.func().rpartition(".")[2], task.args()) for task in OrmQ.objects.all()]


def fail(**fields):
    now = timezone.now()
    cause = "The disk is full. : Traceback (most recent call last): ..."
    return Failure.objects.create(
        id="a" * 32, started=now, stopped=now, success=False, result=cause, **fields
    )


def test_the_front_page_shows_collection_gaps_backlog_and_causes(administrator, curator):
    dengue = make.monitor(
        failure="Google News answered 429.", collected_at=timezone.now() - timedelta(hours=3)
    )
    coverage.record(dengue, "google", [date(2024, 3, 1), date(2024, 3, 2)], "missed")
    for todo in (Todo.LABEL, Todo.LABEL, Todo.RECOUNT, Todo.FAILED, Todo.NOTHING):
        make.headline(todo=todo)
    fail(func="apps.ingest.tasks.collect")
    page = administrator.get("/admin/").text
    for text in (
        "3\xa0hours ago",
        "answered 429",
        "2 missed",
        ">3</a>",
        "1 could not be",
        "The disk is full.",
    ):
        assert text in page
    assert "Traceback" not in page
    assert "The disk is full." not in curator.get("/admin/").text


@pytest.mark.parametrize("action", ["collect", "retry"])
def test_a_button_queues_a_collection(press, action):
    press(action)
    assert queued() == [("collect", (make.monitor().pk,))]


def test_a_backfill_owes_its_days(press):
    assert "Give the first and the last day." in press("backfill", first="soon").text
    assert 'class="error"' in press("backfill", first="2024-03-09", last="2024-03-01").text
    assert queued() == []
    assert "3 queued" in press("backfill", first="2024-03-01", last="2024-03-03").text


def test_labelling_again_is_left_to_a_worker_and_keeps_to_the_monitor(press):
    row, _other = make.labelled(), make.labelled(monitors=["measles"])
    press("label")
    [(name, args)] = queued()
    assert name == label_again.__name__
    label_again(*args)
    assert list(Headline.objects.pending()) == [row]


def test_a_failed_task_goes_back_to_its_cluster(administrator):
    task = fail(func="apps.analysis.tasks.analyse_pending", args=(), cluster="analysis")
    administrator.post(f"/admin/run/task/{task.pk}/")
    assert (queued(), OrmQ.objects.get().key) == ([("analyse_pending", ())], "analysis")
    assert not Failure.objects.exists()
