import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.ingest.links import parse

PATH = "/read/12/kasus-dbd-di-bogor"
ARTICLE = f"https://www.kabar.example{PATH}"


@pytest.mark.parametrize(
    "url",
    [
        f"http://kabar.example{PATH}/",
        f"HTTPS://M.Kabar.Example:443{PATH}#komentar",
        f"{ARTICLE}?utm_source=x&fbclid=1&page=all",
        f"{ARTICLE}?page=2&source=terpopuler",
        f"{ARTICLE}/amp",
        f"{ARTICLE}?amp=1",
        f"https://amp.kabar.example/amp{PATH}",
        f"https://www.google.com/amp/s/kabar.example{PATH}",
        f"https://kabar-example.cdn.ampproject.org/c/s/kabar.example{PATH}/amp?usqp=mq3",
        f"https://www.google.com/url?sa=t&url={ARTICLE}&ct=ga",
    ],
)
def test_one_article_has_one_canonical_address(url):
    assert parse(url).canonical == parse(ARTICLE).canonical != ""


def test_an_amp_site_moves_the_desk_into_the_path():
    assert (
        parse(f"https://amp.kompas.com/tren{PATH}").canonical
        == parse(f"https://tren.kompas.com{PATH}").canonical
    )


@pytest.mark.parametrize(
    "pair",
    [
        "kabar.example/?p=1 kabar.example/?p=2",
        "kabar.example/index.php?page=1 kabar.example/index.php?page=2",
        "kabar.example/lihat-berita-hari-ini?id=1 kabar.example/lihat-berita-hari-ini?id=2",
        "kabar.example/#!/berita/1 kabar.example/#!/berita/2",
        "kabar.example/s/aB3 kabar.example/s/Ab3",
        "kabar.example/%E9 kabar.example/%E8",
        "kabar.example/ibu-amp-anak kabar.example/ibu-anak",
        "jabar.kabar.example/1 jatim.kabar.example/1",
        "bola.kompas.com/1 tren.kompas.com/1",
        "amp.com/1 m.com/1",
    ],
)
def test_different_articles_keep_different_addresses(pair):
    first, second = (parse(f"https://{url}").canonical for url in pair.split())
    assert "" != first != second != ""


def test_an_old_google_link_gives_up_its_address_and_a_new_one_does_not():
    url = (ARTICLE + "-panjang" * 20).encode()
    message = b'\x08\x13"' + bytes([len(url) % 128 + 128, len(url) // 128]) + url
    old = parse(
        "https://news.google.com/rss/articles/" + base64.urlsafe_b64encode(message).decode().strip("=")
    )
    assert (old.url, old.opaque) == (url.decode(), False)
    new = parse("https://news.google.com/read/CBMiDkFVX3lxTE9wYXF1ZQ?hl=id")
    assert (new.google_id, new.canonical, new.opaque) == ("CBMiDkFVX3lxTE9wYXF1ZQ", "", True)


@given(st.sampled_from(["", "https://", "https://news.google.com/rss/articles/CBMi"]), st.text())
def test_any_text_gives_a_web_address_or_nothing(start, rest):
    url = parse(start + rest).url
    assert not url or url.lower().startswith(("http:", "https:"))
