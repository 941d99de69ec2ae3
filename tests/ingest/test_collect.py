"""Google News, through the command and the tasks."""

import random
from datetime import date, datetime, time, timedelta
from io import StringIO
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.utils import timezone

from apps.ingest import coverage, rounds, tasks
from apps.ingest.models import Coverage, Monitor
from newsmonitor.errors import UserError
from tests import factories
from tests.standins.google import CONSENT, ENDS, TOO_MANY, UNAVAILABLE, Article, invented_news
from tests.standins.server import Reply

FIRST, LAST = date(2024, 3, 1), date(2024, 3, 8)
DAYS = coverage.days_from(FIRST, LAST)
SHARES = {"dbd": 5, "dengue": 3, "demam berdarah": 2}


@pytest.fixture
def monitor(db):
    Monitor.objects.all().delete()
    return factories.monitor(keywords="\n".join(SHARES), exclusions="film")


@pytest.fixture
def queued(monkeypatch):
    calls = []
    monkeypatch.setattr(tasks, "enqueue", lambda cluster, task, *args: calls.append((task, args)))
    return calls


def work_off(queued):
    while queued:
        task, args = queued.pop(0)
        task(*args)


def collect(*args):
    call_command("collect", *args, stdout=(out := StringIO()))
    return out.getvalue()


def backfill(*args):
    return collect("--from", str(FIRST), "--to", str(LAST), *args)


def stored(monitor):
    return sorted(monitor.headlines.values_list("title", "published_on"))


def listed(articles):
    return sorted((article.title, article.published) for article in articles)


def days_ago(n):
    return timezone.localdate() - timedelta(n)


@pytest.mark.parametrize("ends", ENDS)
def test_a_backfill_gets_everything_through_the_cap_and_refusals(google, monitor, ends):
    chance = random.Random(1)
    google.articles, google.ends = invented_news(800, FIRST, 8, SHARES), ends
    google.fault = lambda query: chance.choice([TOO_MANY, UNAVAILABLE, CONSENT, *[None] * 12])
    assert "800 new headlines from 8 days" in backfill()
    assert stored(monitor) == listed(google.articles)
    assert coverage.statuses(monitor) == dict.fromkeys(DAYS, "complete")


def test_a_lower_cap_and_american_days_lose_nothing(google, monitor):
    google.cap, google.zone = 70, ZoneInfo("America/Los_Angeles")
    google.articles = invented_news(400, FIRST, 8, SHARES)
    expected = listed(google.articles)
    for n, article in enumerate(google.articles):
        article.published = datetime.combine(article.published, time(n % 24), ZoneInfo("Asia/Jakarta"))
    backfill()
    assert stored(monitor) == expected


def test_quiet_months_cost_a_request_each_and_nothing_the_second_time(google, monitor):
    collect("--from", "2023-01-01", "--to", "2023-12-31")
    collect("--from", "2023-01-01", "--to", "2023-12-31")
    assert len(google.searches) == 12
    assert list(coverage.statuses(monitor).values()) == ["complete"] * 365


def test_a_backfill_resumes_where_it_died(google, monitor, monkeypatch):
    google.articles = invented_news(500, FIRST, 8, SHARES)
    real = rounds.store
    monkeypatch.setattr(
        rounds, "store", lambda *a: real(*a) if len(google.searches) < 12 else pytest.fail("killed")
    )
    with pytest.raises(pytest.fail.Exception):
        backfill()
    assert coverage.statuses(monitor)[LAST] == "complete"
    assert coverage.statuses(monitor)[FIRST] == "missed"

    monkeypatch.setattr(rounds, "store", real)
    google.searches.clear()
    backfill()
    assert stored(monitor) == listed(google.articles)
    assert not any(f"before:{LAST + timedelta(1)}" in query for query in google.searches)


@pytest.mark.parametrize("ends", ENDS)
def test_only_the_day_that_one_keyword_fills_is_incomplete(google, monitor, ends):
    google.ends = ends
    google.articles = [*invented_news(130, DAYS[3], 1, {"dbd": 1}), Article("Kasus dengue", DAYS[3])]
    backfill()
    assert coverage.statuses(monitor) == dict.fromkeys(DAYS, "complete") | {DAYS[3]: "incomplete"}
    assert monitor.headlines.filter(title="Kasus dengue").exists()


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (TOO_MANY, "429"),
        (CONSENT, "block"),
        (Reply(status=403), "403"),
        (Reply("<rss><channel><item>"), "broke off"),
    ],
)
def test_a_block_is_a_gap_that_the_schedule_fills(google, monitor, queued, refusal, cause):
    google.articles, google.fault = [Article("Kasus DBD", FIRST)], lambda query: refusal
    with pytest.raises(UserError, match=cause):
        backfill()
    monitor.refresh_from_db()
    assert coverage.statuses(monitor) == dict.fromkeys(DAYS, "missed")
    assert cause in monitor.failure
    assert len(google.searches) <= 8

    google.fault = lambda query: None
    tasks.dispatch()
    work_off(queued)
    monitor.refresh_from_db()
    assert (stored(monitor), monitor.failure) == ([("Kasus DBD", FIRST)], "")


def test_a_day_that_always_fails_does_not_hold_up_older_ones(google, monitor):
    def fault(query):
        after, before = (date.fromisoformat(word[-10:]) for word in query.split()[-2:])
        return UNAVAILABLE if after <= DAYS[5] < before else None

    google.fault = fault
    with pytest.raises(UserError):
        backfill()
    statuses = coverage.statuses(monitor)
    assert [statuses[day] for day in (FIRST, DAYS[5])] == ["complete", "missed"]


def test_the_title_must_match_and_not_just_the_body(google, monitor):
    google.articles = [
        Article("Musim hujan", FIRST, body="dbd"),
        Article("Film DBD", FIRST),
        Article("DBD", FIRST),
    ]
    backfill()
    assert stored(monitor) == [("DBD", FIRST)]


def test_a_home_province_finds_local_news_that_the_cap_hides(google, monitor):
    factories.monitor(home_province_id="ID-BA")
    google.articles = [*invented_news(300, FIRST, 1, {"dbd": 1})]
    google.articles += [Article(f"DBD di Buleleng {n}", FIRST) for n in range(10)]
    collect("--from", str(FIRST), "--to", str(FIRST))
    assert monitor.headlines.filter(title__contains="Buleleng").count() == 10


def test_new_keywords_are_noted_and_make_old_days_worth_searching_again(google, monitor):
    google.articles = [Article("Nyamuk aedes", FIRST)]
    backfill()
    assert coverage.breaks(factories.monitor(name="Renamed")) == []
    assert coverage.breaks(factories.monitor(keywords="aedes")) == [days_ago(0)]
    backfill()
    assert stored(monitor) == [("Nyamuk aedes", FIRST)]


def test_the_first_round_covers_a_week_and_the_next_waits_its_turn(google, monitor, queued):
    google.articles = [Article(f"DBD {n}", days_ago(n)) for n in (0, 7, 20)]
    assert rounds.filling(monitor)
    tasks.dispatch()
    work_off(queued)
    monitor.refresh_from_db()
    assert stored(monitor) == listed(google.articles[:2])
    assert not rounds.filling(monitor)
    tasks.dispatch()
    assert queued == []


def test_a_machine_that_was_off_catches_up(google, monitor, queued):
    stopped = timezone.now() - timedelta(40)
    Monitor.objects.update(round_at=stopped)
    Coverage.objects.create(
        monitor=monitor, source="google", day=days_ago(40), status="complete", checked_at=stopped
    )
    assert coverage.statuses(monitor) == {days_ago(40): "incomplete"}
    tasks.dispatch()
    work_off(queued)
    assert coverage.statuses(monitor) == {days_ago(n): "complete" for n in range(42)}


def test_a_long_backfill_makes_way_for_other_tasks(google, monitor, queued, monkeypatch):
    monkeypatch.setattr(tasks, "SPELL", 0)
    tasks.backfill(monitor, date(2023, 1, 1), date(2023, 6, 30))
    task, args = queued.pop()
    task(*args)
    assert len(google.searches) == 1
    work_off(queued)
    assert set(coverage.statuses(monitor).values()) == {"complete"}


def test_offline_nothing_fails_and_nothing_is_recorded(monitor, queued):
    tasks.dispatch()
    assert "NEWSMONITOR_OFFLINE" in collect()
    assert (queued, coverage.statuses(monitor), rounds.filling(monitor)) == ([], {}, False)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--monitor nope", "no monitor 'nope'"),
        ("--to 2024-01-01", "need --from"),
        ("--from 2024-02-01 --to 2024-01-01", "after the last"),
        ("--from 0024-01-01", "between"),
        ("--from 2999-01-01", "between"),
    ],
)
def test_a_wrong_option_is_named(google, monitor, args, cause):
    with pytest.raises(UserError, match=cause):
        collect(*args.split())
