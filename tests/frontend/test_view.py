"""What every view shares: filters, languages, failures, weight and accessibility."""

import threading
from urllib.parse import urlsplit

import pytest
from django.test import override_settings
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from apps.dashboard import figures
from apps.dashboard.views import NAVIGATION
from tests.factories import labelled, monitor

BUDGET = 200_000


def test_filters_enter_the_address_and_leave_by_their_chips(page, news):
    labelled(monitors=["measles"], day=None)
    monitor("measles", name="Campak", public=True)
    page.open(monitor="dengue")
    page.click(".menu summary")

    Select(page.find("[name=credibility]")).select_by_value("unverified")
    page.settle()
    assert page.text("#answer").startswith("1 of 4 headlines was negative.")
    page.press("[name=q]", "obat")
    page.until(lambda: page.text("#answer") == "No headlines in this period match the filter.")
    assert page.state.items() >= {"credibility": "unverified", "q": "obat"}.items()

    page.press("[name=q]", Keys.ESCAPE)
    page.click("#chips li:last-child button")
    assert "credibility" not in page.state

    Select(page.find("#monitor")).select_by_visible_text("Campak")
    page.settle()
    assert page.text("#answer").startswith("1 of 1 headline")
    assert page.state == {"lang": "en", "monitor": "measles"}


def test_the_other_language_keeps_the_view(page, news):
    page.open(province="ID-JB", measure="per_million")

    page.click("a[hreflang=id]")

    assert page.text("#period").endswith("17 Maret 2024")
    assert page.text("#detail-title") == "Jawa Barat"
    assert page.text("#answer").startswith("67% dari 15 judul berita bernada negatif")
    assert page.text("[data-province=ID-JB] [data-column=per_million]").startswith("0,2")


def test_a_slow_reply_never_overwrites_a_newer_one(page, news, monkeypatch):
    asked, released = threading.Event(), threading.Event()
    map_figures = figures.map_figures

    def slow_for_the_first_week(selection):
        reply = map_figures(selection)
        if str(reply["from"]) == "2024-03-04":
            asked.set()
            released.wait(30)
        return reply

    monkeypatch.setattr(figures, "map_figures", slow_for_the_first_week)
    page.open()
    # As if the reply were already on its way, and too late to cancel.
    page.run("const real = fetch; window.fetch = (url, { headers }) => real(url, { headers })")

    page.find("#slider").send_keys(Keys.HOME)
    assert asked.wait(30)
    page.press("#slider", Keys.END)
    newer = page.text("#answer")
    released.set()
    page.until(
        lambda: page.run(
            "return performance.getEntriesByType('resource').some(r => r.name.includes('from=2024-03-04'))"
        )
    )
    page.browser.execute_async_script("setTimeout(arguments[0], 200)")

    assert newer.startswith("1 of 1 headline")
    assert page.text("#answer") == newer


def test_failures_are_explained_and_can_be_retried(page, news):
    page.open(monitor="secret")
    assert page.text("[role=alert] p") == "There is no such monitor."
    page.open(to="yesterday")
    assert "to: " in page.text("[role=alert] p")

    with override_settings(API_RATE="0/min"):
        page.open()
        assert page.text("[role=alert] p") == "Too many requests. Wait a moment."
        assert not page.find("#map").is_displayed()
    page.click("[role=alert] button")

    assert page.find("#map").is_displayed()
    assert all("Failed to load resource" in error for error in page.errors())


def test_the_page_fills_as_the_first_collection_arrives(page, settings):
    settings.OFFLINE = False
    page.open(monitor="dengue")
    assert "being collected" in page.text("#notice")
    assert page.text("#answer") == "This monitor has no news yet."

    labelled(places=["ID-BA"])

    page.until(lambda: "Bali (1 of 1)" in page.text("#answer"))


def test_the_first_load_is_light_and_stays_on_this_host(page, news, client):
    page.browser.execute_cdp_cmd("Network.clearBrowserCache", {})
    page.open(lang="id", province="ID-JB")
    loaded = [
        urlsplit(url) for url in page.run("return performance.getEntries().map(e => e.name)") if "://" in url
    ]

    assert {f"{url.scheme}://{url.netloc}" for url in loaded} == {page.site}
    assert any(url.path.endswith("d3.min.js") for url in loaded)
    # The live server hands out static files itself, so weigh them as the product's middleware sends them.
    replies = [client.get(f"{url.path}?{url.query}", headers={"Accept-Encoding": "gzip"}) for url in loaded]
    assert {reply.status_code for reply in replies} == {200}
    assert sum(len(reply.getvalue()) for reply in replies) < BUDGET


@pytest.mark.parametrize(("width", "language"), [(1366, "en"), (360, "id")])
def test_no_view_has_an_accessibility_violation_or_scrolls_sideways(page, news, width, language):
    page.resize(width, 768)
    paths = ["/" if name == "map" else f"/{name}/" for name, _label in NAVIGATION]

    for path, state in [
        *((path, {}) for path in [*paths, "/embed/"]),
        ("/", {"province": "ID-JB", "q": "berita"}),
    ]:
        page.open(path, monitor="dengue", lang=language, **state)
        if state:
            page.click(".menu summary")
        assert page.violations() == [], path
        assert page.run("return document.documentElement.scrollWidth") <= width, path
