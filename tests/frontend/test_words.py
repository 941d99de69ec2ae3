import datetime

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from apps.ingest import coverage
from tests import factories as make
from tests.factories import DAY

MONDAY = DAY + datetime.timedelta(7)


@pytest.fixture
def words(transactional_db):
    """Two whole weeks. In the second, which the page opens on, Wolbachia is new."""
    dengue = make.monitor(public=True, watched_names="Wolbachia\nQdenga")
    coverage.record(dengue, "file", [DAY + datetime.timedelta(n) for n in range(14)], "complete")
    for n in range(12):
        make.labelled(f"Fogging, desa{n}")
        make.labelled(
            f"Nyamuk Wolbachia, kota{n}", "negative" if n < 3 else "positive", ["ID-BA"], day=MONDAY
        )
    make.naming("<b>Budi</b> datang", {"<b>Budi</b>": "PERSON"}, day=MONDAY)


def test_a_rising_phrase_opens_its_headlines_and_back_closes_them(page, words):
    page.open("/words/")
    assert page.text("#summary") == "In 13 headlines, Nyamuk Wolbachia rose most."
    assert page.find(".cloud .positive").text == "Nyamuk Wolbachia"

    page.click("#rising button")
    assert len(page.all("#drawer .headlines > li")) == 12
    assert "Bali (12)" in page.text("#drawer .note")
    assert page.violations() == []

    page.browser.back()
    page.until(lambda: not page.find("#drawer").is_displayed())


def test_a_watched_names_share_opens_its_negative_headlines_by_keyboard(page, words):
    page.open("/words/")
    assert page.text("#unmentioned") == "In no headline: Qdenga."
    assert page.texts("#people .name") == ["<b>Budi</b>"]

    page.press("#watched td button", Keys.ENTER)
    assert len(page.all("#drawer .headlines > li")) == 3

    page.press("#drawer .close", Keys.ESCAPE)
    assert page.browser.switch_to.active_element == page.find("#watched td button")
    assert "show" not in page.state


def test_phrase_length_and_period_enter_the_address(page, words):
    page.open("/words/")

    page.click("#size [value='1']")
    assert page.texts("#frequent .name") == ["Nyamuk", "Wolbachia"]
    page.click("#stepper button")
    assert page.texts("#frequent .name") == ["Fogging"]
    assert page.text("#rising") == "There are no earlier headlines to compare with."
    Select(page.find("#stepper select")).select_by_value("month")
    assert page.state.items() >= {"size": "1", "from": "2024-03-01", "to": "2024-03-31"}.items()
