import gzip
import itertools
import socket
import time
from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.utils import timezone

from apps.ingest import addresses, http
from apps.ingest.models import Host
from tests.standins.server import HANG, Reply


def in_turn(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining)


def redirect(url):
    return Reply(status=302, headers={"Location": url})


def test_it_says_who_it_is_and_follows_a_redirect_within_the_server(serve):
    server = serve({"/old": redirect("/new"), "/new": Reply("news")})
    response = http.fetch(f"{server.url}/old", trusted=True)
    assert (response.text, response.url) == ("news", f"{server.url}/new")
    assert server.requests[1].headers["User-Agent"].startswith("newsmonitor/")


def test_a_passing_fault_is_retried_and_a_lasting_one_is_not(serve, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", 0.3)
    server = serve({"/": in_turn(Reply(status=503), HANG, Reply("news"))})
    assert http.fetch(server.url, trusted=True).text == "news"
    with pytest.raises(http.FetchError, match="404"):
        http.fetch(f"{server.url}/gone", trusted=True)
    assert len(server.requests) == 4


@pytest.mark.parametrize("value", ["3600", format_datetime(timezone.now() + timedelta(hours=2))])
def test_retry_after_holds_for_every_caller(serve, value):
    server = serve({"/": Reply(status=429, headers={"Retry-After": value})})
    with pytest.raises(http.Postponed, match="429"):
        http.fetch(server.url, trusted=True)
    with pytest.raises(http.Postponed):
        http.fetch(f"{server.url}/other", trusted=True)
    assert len(server.requests) == 1


def test_requests_to_one_host_keep_their_distance(serve, settings):
    settings.REQUEST_INTERVAL = 0.1
    server = serve({"/": Reply()})
    start = time.monotonic()
    for _ in range(3):
        http.fetch(server.url, trusted=True)
    assert time.monotonic() - start >= 0.2


def test_back_off_doubles_up_to_a_cap(serve, settings):
    settings.REQUEST_INTERVAL = 100
    server = serve({"/": Reply(status=503)})
    waits = []
    for _ in range(7):
        with pytest.raises(http.Temporary):
            http.fetch(server.url, trusted=True, tries=1)
        waits.append(round((Host.objects.get().free_at - timezone.now()).total_seconds() / 100))
        Host.objects.update(free_at=timezone.now())
    assert waits == [2, 4, 8, 16, 32, 32, 32]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(itertools.repeat(b"x" * 65536)), "more than 10 MB"),
        (Reply(gzip.compress(bytes(11_000_000)), headers={"Content-Encoding": "gzip"}), "more than 10 MB"),
        (Reply(b"x", headers={"Content-Encoding": "br"}), "encoding"),
        (Reply(b"half", headers={"Content-Length": "100"}), "broke off"),
        (redirect("/"), "redirected more than"),
        (redirect("ftp://127.0.0.1/"), "not a web address"),
        (redirect("http://127.0.0.1:port/"), "127.0.0.1"),
    ],
)
def test_a_bad_reply_is_refused_with_its_cause(serve, reply, cause):
    with pytest.raises(http.FetchError, match=cause):
        http.fetch(serve({"/": reply}).url, trusted=True, tries=1)


def test_a_trickle_does_not_hold_a_worker(serve, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", 0.1)
    trickle = (time.sleep(0.02) or b"x" for _ in itertools.count())
    with pytest.raises(http.Temporary, match="in time"):
        http.fetch(serve({"/": Reply(trickle)}).url, trusted=True, tries=1)


def test_an_outside_url_cannot_reach_a_private_address_by_name_or_redirect(serve, settings, monkeypatch):
    settings.OFFLINE = False
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    private = serve({"/": Reply("secret")})
    feed = serve({"/": redirect(private.url)})
    for url, trusted in (
        (private.url, False),
        (f"http://kabar.example:{private.port}", False),
        (feed.url, True),
    ):
        with pytest.raises(http.FetchError, match="private address"):
            http.fetch(url, trusted=trusted)
    assert private.requests == []


def test_the_connection_goes_to_the_address_that_was_checked(serve, settings, monkeypatch):
    settings.OFFLINE = False
    server = serve({"/": Reply("news")})
    looked_up, real = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: looked_up.append(host) or real("127.0.0.1", *a, **k)
    )
    assert http.fetch(f"http://kabar.example:{server.port}", trusted=True).text == "news"
    assert looked_up == ["kabar.example", "127.0.0.1"]
    assert server.requests[0].headers["Host"] == f"kabar.example:{server.port}"


def test_offline_does_not_even_look_a_name_up(db, monkeypatch):
    monkeypatch.setattr(addresses, "resolve", pytest.fail)
    with pytest.raises(http.FetchError, match="NEWSMONITOR_OFFLINE"):
        http.fetch("https://kabar.example/", trusted=True)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.2",
        "10.1.2.3",
        "100.64.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_a_private_address_is_for_the_operator_alone(address):
    assert addresses.is_allowed(address, trusted=True)
    assert not addresses.is_allowed(address, trusted=False)


def test_a_link_local_address_is_for_nobody_and_a_public_one_for_all():
    assert not addresses.is_allowed("169.254.1.1", trusted=True)
    assert addresses.is_allowed("1.2.3.4", trusted=False)
