from datetime import date
from xml.etree import ElementTree

import pytest

from apps.ingest import rss, titles
from tests.standins.rss import feed, item


def only(entry):
    (found,) = rss.parse(feed([entry]).body.encode(), "https://kabar.example/rss")
    return found


@pytest.mark.parametrize(
    ("published", "day"),
    [
        ("Mon, 04 Mar 2024 17:00:00 GMT", date(2024, 3, 5)),
        ("Mon, 04 Mar 2024 08:00:00 GMT", date(2024, 3, 4)),
        ("Mon, 04 Mar 2024 23:30:00 WIB", date(2024, 3, 4)),
        ("2024-03-04 23:30:00", date(2024, 3, 4)),
        ("2024-03-05T01:00:00+09:00", date(2024, 3, 4)),
        ("Senin, 04 Maret 2024 20:00 WITA", date(2024, 3, 4)),
        ("Mon, 04 Mar 2024 20:00:00 EST", date(2024, 3, 5)),
        ("entah", None),
    ],
)
def test_the_day_is_jakartas(published, day):
    assert only(item("Judul", "/a", published)).day == day


def test_only_the_outlets_suffix_is_stripped():
    source = '<source url="https://kabar.example">Kabar - Berita Terkini</source>'
    found = only(item("Persib - Persija Ditunda - Kabar - Berita Terkini", "/a", extra=source))
    assert (found.title, found.outlet) == ("Persib - Persija Ditunda", "Kabar - Berita Terkini")


@pytest.mark.parametrize(
    ("sent", "title"),
    [
        ("Usia <5 Tahun & Lansia", "Usia <5 Tahun & Lansia"),
        ("<i>Fogging</i> &#8216;Massal&#8217;", "Fogging \u2018Massal\u2019"),
    ],
)
def test_a_title_is_plain_text(sent, title):
    assert only(item(sent, "/a")).title == title


def test_atom_and_relative_links_are_read():
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Judul</title><link href="/a"/>
        <updated>2024-03-04T01:00:00Z</updated></entry></feed>"""
    assert rss.parse(atom, "https://kabar.example/atom")[0][:3] == (
        "Judul",
        "https://kabar.example/a",
        date(2024, 3, 4),
    )


@pytest.mark.parametrize("content", [b"", b"<html><body>Masuk</body></html>", __file__.encode()])
def test_what_is_no_feed_is_not_taken_for_an_empty_one(content):
    assert rss.parse(content) is None


def test_real_replies_are_read_whole(shared_data):
    for path in (shared_data / "feeds").glob("*.xml"):
        items = rss.parse(path.read_bytes())
        assert len(items) == path.read_bytes().count(b"<item>")
        assert all(each.day and each.url.startswith("http") for each in items)
        sent = [titles.clean(title.text) for title in ElementTree.parse(path).iterfind(".//item/title")]
        assert [f"{each.title} - {each.outlet}" if each.outlet else each.title for each in items] == sent
