import base64
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction

from apps.ingest import store as storing
from apps.ingest.models import Headline, Media, Membership, Todo
from apps.ingest.store import Item, join, retitle, store
from tests.factories import DAY, monitor

pytestmark = pytest.mark.django_db

TITLE = "Kasus DBD di Kota Bogor Naik Dua Kali Lipat"
CUT = "Kasus DBD di Kota Bogor Naik Dua ..."
URL = "https://www.kabar.example/read/12/kasus-dbd-di-kota-bogor"
OPAQUE = "https://news.google.com/rss/articles/CBMiDkFVX3lxTE9wYXF1ZQ?oc=5"


def old_google_link(url):
    message = b'\x08\x13"' + bytes([len(url)]) + url.encode() + b"\xd2\x01\x00"
    return "https://news.google.com/rss/articles/" + base64.urlsafe_b64encode(message).decode().rstrip("=")


def put(*items, into="dengue", **options):
    return store(items, [monitor(into)], **options)


def settle():
    Headline.objects.update(todo=Todo.NOTHING)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    "again",
    [
        Item("Judul diganti", URL + "?utm_source=wa", DAY + timedelta(1)),
        Item("Judul diganti", old_google_link(URL)),
        Item(TITLE.upper() + "!", OPAQUE, DAY, "Kabar", "https://m.kabar.example"),
        Item(TITLE, day=DAY, outlet="Kabar.example"),
    ],
)
def test_any_one_key_identifies_a_headline(again, together):
    first = Item(TITLE, URL, DAY)
    stored = put(first, again) if together else (put(first), put(again))[1]
    headline = Headline.objects.get()
    assert (stored.repeated, stored.ids) == (1, [headline.pk])
    assert (headline.title, headline.url, headline.published_on) == (TITLE, URL, DAY)


def test_a_repeat_leaves_no_work():
    put(Item(TITLE, URL, DAY))
    settle()
    assert put(Item(TITLE, URL, DAY))[:2] == (0, 1)
    assert not Headline.objects.pending().exists()


def test_wire_copy_is_several_headlines_and_one_story():
    put(
        Item(TITLE, "https://jateng.jaringan.example/1", DAY),
        Item(TITLE.lower(), "https://wartakota.jaringan.example/1", DAY),
        Item(TITLE, "https://jateng.jaringan.example/2", DAY + timedelta(1)),
    )
    first, copy, next_day = Headline.objects.order_by("pk")
    assert first.story == copy.story != next_day.story


@pytest.mark.parametrize(
    "items",
    [
        [Item("Jadwal Vaksin Hari Ini", f"https://kabar.example/{n}") for n in (1, 2)],
        [Item(CUT, f"https://kabar.example/{n}", DAY) for n in (1, 2)],
        [Item("Setuju", f"https://x.com/a/status/{n}", DAY) for n in (1, 2)],
        [Item(f"Komentar {n}", "https://www.youtube.com/watch?v=a", DAY) for n in (1, 2)],
        [Item(f"Berita {n}", "https://kabar.example/", DAY) for n in (1, 2)],
        [Item(f"Komentar {n}", "https://kabar.example/tag/vaksin", DAY) for n in range(4)],
        [Item(f"Dana Rp {sum} Miliar", day=DAY, host="kabar.example") for sum in ("1,5", "15")],
        [Item(text) for text in ("Vaksin :)", "Vaksin :(", "👍", "👎", "???")],
    ],
)
def test_lookalikes_stay_apart(items):
    assert put(*items).new == len(items)
    assert put(*items).new == 0


def test_a_repeat_joins_another_monitor_and_is_counted_again():
    put(Item(TITLE, URL, DAY))
    settle()
    assert put(Item(TITLE, URL, DAY), into="measles").joined == 1
    headline = Headline.objects.get()
    assert (headline.todo, headline.monitors.count()) == (Todo.RECOUNT, 2)


def test_a_repeat_fills_in_what_was_missing():
    put(Item(CUT, OPAQUE, DAY, "Kabar Kita"))
    put(Item(TITLE, OPAQUE, DAY, "Kabar Kita", "kabar.example"), Item(TITLE, URL, DAY))
    headline = Headline.objects.get()
    assert (headline.title, headline.url, headline.media.host) == (TITLE, URL, "kabar.example")


def test_the_published_title_replaces_one_from_a_file_but_not_the_reverse():
    put(Item("CATATAN INTERNAL " + TITLE, URL, DAY), into="private", from_file=True)
    assert join(monitor("measles"), Headline.objects.values_list("pk", flat=True)) == 0
    put(Item(TITLE, URL, DAY))
    put(Item("CATATAN LAIN", URL, DAY), into="private", from_file=True)
    assert Headline.objects.values_list("title", "file_only").get() == (TITLE, False)
    assert join(monitor("measles"), Headline.objects.values_list("pk", flat=True)) == 1


def test_a_mended_title_merges_with_its_twin_and_keeps_its_monitors():
    (twin,) = put(Item(TITLE, URL, DAY), into="measles").ids
    (cut,) = store([Item(CUT, OPAQUE, DAY, host="kabar.example")], [monitor(), monitor("measles")]).ids
    Membership.objects.filter(headline=cut, monitor__slug="measles").update(off_topic=True)
    settle()
    retitle(cut, TITLE)
    assert Headline.objects.get(pk=cut).merged_into_id == twin
    assert Headline.objects.pending().count() == 2
    assert set(Membership.objects.values_list("headline", "monitor__slug", "off_topic")) == {
        (twin, "dengue", False),
        (twin, "measles", True),
    }
    assert put(Item(CUT, OPAQUE, DAY, host="kabar.example")).ids == [twin]


def test_a_mended_title_is_labelled_again_and_never_cut_again():
    item = Item(CUT, OPAQUE, DAY, host="kabar.example")
    (pk,) = put(item).ids
    settle()
    retitle(pk, TITLE, URL)
    put(item)
    assert Headline.objects.values_list("title", "url", "todo").get() == (TITLE, URL, Todo.LABEL)


def test_unsafe_text_and_addresses_are_not_stored():
    put(Item("Judul\x00 dengan\n\ttab \\N \ud83d", "javascript:alert(1)"), Item(" \u200b "))
    assert Headline.objects.values_list("title", "url").get() == ("Judul dengan tab \\N", "")


def test_queries_do_not_grow_with_the_items(django_assert_max_num_queries):
    dengue = monitor()
    with django_assert_max_num_queries(16):
        store([Item(f"Berita {n}", f"https://k{n}.example/a", DAY) for n in range(300)], [dengue])
    assert Media.objects.count() == 300


def in_own_connection(work, *args):
    try:
        return work(*args)
    finally:
        connection.close()


@pytest.mark.django_db(transaction=True)
def test_importers_and_a_worker_run_side_by_side(monkeypatch):
    monkeypatch.setattr(storing, "BATCH", 20)
    items = [Item(f"Berita {n}", f"https://k{n % 7}.example/{n}", DAY) for n in range(200)]
    monitors = [monitor(slug) for slug in ("a", "b", "c")]
    done = threading.Event()

    def work():
        while not done.is_set():
            with transaction.atomic():
                held = list(Headline.objects.pending().held().values_list("pk", flat=True))
                Headline.objects.filter(pk__in=held).update(todo=Todo.NOTHING)

    with ThreadPoolExecutor(4) as pool:
        worker = pool.submit(in_own_connection, work)
        orders = (items, items[::-1], items[1::2] + items[::2])
        loads = [pool.submit(in_own_connection, store, o, [m]) for o, m in zip(orders, monitors, strict=True)]
        try:
            new = sum(load.result().new for load in loads)
        finally:
            done.set()
        worker.result()
    assert (new, Headline.objects.count(), Membership.objects.count()) == (200, 200, 600)
