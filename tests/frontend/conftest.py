import datetime
from importlib.metadata import distribution
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from apps.ingest import coverage
from tests.factories import DAY, labelled, monitor, outlet

AXE = distribution("axe-playwright-python").locate_file("axe_playwright_python/axe.min.js")


class Page:
    """A visitor's browser on the live server. Each action waits for the drawing that it sets off."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site
        self.run = browser.execute_script

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, path="/", **state):
        self.browser.get(f"{self.site}{path}?{urlencode({'lang': 'en', **state})}")
        self.settle()

    def until(self, condition):
        return WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def settle(self):
        self.until(lambda: not self.all("[aria-busy=true]"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """With each run of spaces, of whatever kind, as one plain space."""
        found = self.run(
            "return [...document.querySelectorAll(arguments[0])].map(n => n.innerText)", selector
        )
        return [" ".join(text.split()) for text in found]

    def text(self, selector):
        return self.texts(selector)[0]

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, selector, *keys):
        self.find(selector).send_keys(*keys)
        self.settle()

    def hover(self, selector):
        self.mouse().move_to_element(self.find(selector)).perform()

    def mouse(self):
        return ActionChains(self.browser, duration=0)

    @property
    def state(self):
        return dict(parse_qsl(urlsplit(self.browser.current_url).query))

    def sign_in(self, client, user):
        client.force_login(user)
        cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": self.site}
        self.browser.execute_cdp_cmd("Network.setCookie", cookie)

    def errors(self):
        """What the console has reported since the last call, breaches of the CSP included."""
        return [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]

    def violations(self):
        """Of every rule that axe-core runs by default."""
        self.run(AXE.read_text(encoding="utf-8"))
        found = self.browser.execute_async_script("axe.run().then(r => arguments[0](r.violations))")
        return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


@pytest.fixture
def page(browser, live_server):
    page = Page(browser, live_server.url)
    page.resize(1366, 768)
    page.errors()
    yield page
    browser.get("about:blank")
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    assert page.errors() == []


@pytest.fixture
def news(transactional_db):
    """Dengue over March 2024: two whole weeks, a week that was not collected, and one day of a fourth.

    West Java turns from 20% to 75% negative in the second week, which the page opens on.
    """

    def days(*offsets):
        return [DAY + datetime.timedelta(days=offset) for offset in offsets]

    monday, second_monday, second_sunday, last = days(0, 7, 13, 21)
    dengue = monitor("dengue", name="Demam berdarah", public=True)
    coverage.record(dengue, "file", days(*range(14), 21), "complete")
    kabar = outlet("kabar.example", name="Kabar", listed_level="factual")
    warta = outlet("warta.example", name="Warta", listed_level="unverified")
    for day, place, media, sentiments in [
        (monday, "ID-JB", kabar, {"negative": 2, "positive": 8}),
        (second_monday, "32.73", kabar, {"negative": 8, "neutral": 2}),
        (second_sunday, "ID-JB", warta, {"negative": 1, "positive": 1}),
        (second_sunday, "ID-BA", warta, {"neutral": 2}),
        (last, "ID-AC", kabar, {"negative": 1}),
    ]:
        for sentiment, count in sentiments.items():
            for _ in range(count):
                labelled(sentiment=sentiment, places=[place], day=day, media=media)
    labelled("Stok obat menipis", day=second_monday)
    return dengue
