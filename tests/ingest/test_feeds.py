import socket
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.ingest import addresses, coverage, feeds, tasks
from apps.ingest.models import Feed, Headline, Monitor
from apps.ingest.models.feed import SET_ASIDE_AFTER
from tests import factories
from tests.standins import rss
from tests.standins.server import Reply


def add(server, path="/rss"):
    return Feed.objects.create(name="Kabar", url=f"{server.url}{path}")


def read_all():
    for feed in feeds.due(at_once=True):
        feeds.read(feed)


def item(title, number=1, published=None):
    return rss.item(title, f"https://kabar.example/{number}", published)


def test_one_fetch_serves_every_monitor(serve):
    server = serve({"/rss": rss.feed([item("DBD dan campak naik"), item("Harga cabai", 2)])})
    add(server)
    tasks.read_feeds()
    tasks.read_feeds()
    headline, today = Headline.objects.get(), timezone.localdate()
    assert {monitor.slug for monitor in headline.monitors.all()} == {"dengue", "measles"}
    assert len(server.requests) == 1
    assert coverage.statuses(factories.monitor()) == {today: "incomplete"}
    assert coverage.breaks(factories.monitor()) == [today]


def test_a_feed_that_keeps_its_etag_is_still_read(serve):
    items = [item("DBD 1")]

    def page(request):
        return Reply(status=304) if request.headers["If-None-Match"] == '"a"' else rss.feed(items, ETag='"a"')

    server = serve({"/rss": page})
    add(server)
    read_all()
    items.append(item("DBD 2", 2))
    read_all()
    read_all()
    assert [request.headers["If-None-Match"] for request in server.requests] == [None, '"a"', None]
    assert Headline.objects.count() == 2


def test_the_first_date_seen_stays_and_none_is_in_the_future(serve):
    now = timezone.now()
    server = serve({"/rss": rss.feed([item("DBD", 1, now - timedelta(3))])})
    add(server)
    read_all()
    server.pages["/rss"] = rss.feed([item("DBD", 1, now), item("DBD besok", 2, now + timedelta(400))])
    read_all()
    days = Headline.objects.order_by("title").values_list("published_on", flat=True)
    assert list(days) == [timezone.localdate(now) - timedelta(3), timezone.localdate(now)]


@pytest.mark.parametrize(("reply", "cause"), [(Reply(status=404), "404"), (Reply("<html></html>"), "RSS")])
def test_a_feed_that_keeps_failing_is_set_aside_and_tried_daily(serve, reply, cause):
    server = serve({"/rss": reply})
    add(server)
    for _ in range(SET_ASIDE_AFTER + 2):
        read_all()
    assert len(server.requests) == SET_ASIDE_AFTER
    assert cause in Feed.objects.set_aside().get().failure

    server.pages["/rss"] = rss.feed([item("DBD")])
    today, then = timezone.localdate(), timezone.now() - timedelta(30)
    Feed.objects.set_aside().update(tried_at=then, answered_at=then, starts=[today - timedelta(60)])
    read_all()
    assert not Feed.objects.set_aside()
    assert coverage.breaks(factories.monitor()) == [today - timedelta(60), today]


def test_feeds_are_not_blamed_while_the_machine_has_no_network(serve, monkeypatch):
    def fail(host):
        raise socket.gaierror("no network")

    monkeypatch.setattr(addresses, "resolve", fail)
    feed = add(serve({}))
    read_all()
    read_all()
    feed.refresh_from_db()
    assert (feed.failures, "no network" in feed.failure) == (0, True)


def test_what_a_new_install_starts_with_is_valid(db):
    assert Feed.objects.count() > 50
    for row in [*Feed.objects.all(), *Monitor.objects.all()]:
        row.full_clean()
