"""Signals on their page and on the map, and the briefing."""

import base64
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from selenium.webdriver.support.select import Select

from apps.analysis.models import Count
from tests.factories import DAY, collected, monitor, outbreak


@pytest.fixture
def flood(transactional_db):
    collected("dengue", DAY - timedelta(56), DAY + timedelta(6))
    monitor("dengue", name="Dengue", public=True)
    outbreak(DAY - timedelta(7), "ID-BA", stories=1)
    outbreak(DAY, title="<b>Banjir</b> rendam desa", url="https://kabar.example/1")


def test_the_map_and_timeline_mark_a_signal_and_lead_to_its_headlines(page, flood):
    page.open(monitor="dengue")
    assert page.text("#signals") == "Unusually many negative stories in Aceh and the nation as a whole."
    assert len(page.all("#map .flag")) == len(page.all("#timeline .flag")) == 1

    page.click("#signals a")
    assert page.texts(".signal h2") == ["Aceh 4 March 2024"]
    assert page.text(".signal .headlines a").startswith("<b>Banjir</b> rendam desa")
    assert page.all(".signal button") == []
    assert page.violations() == []

    page.click(".signal .onward a")
    assert page.text("#detail-title") == "Aceh"
    assert page.text("#period") == "4 March 2024"


def test_a_very_large_monitors_timeline_marks_the_chosen_quarter_and_says_so(page, flood):
    Count.objects.update(negative=F("negative") + 20_000)

    page.open(monitor="dengue")

    assert page.texts("#timeline-key li")[-1] == "Signal (1 January \N{EN DASH} 31 March 2024)"
    assert "Aceh" in page.text("#signals")


def test_staff_dismiss_a_signal_and_take_that_back(page, flood, client):
    page.sign_in(client, User.objects.create_superuser("kurator"))
    page.open("/signals/", monitor="dengue", province="ID-AC")

    page.click("button[value=dismissed]")
    page.until(lambda: page.all("[data-status=dismissed]"))
    page.open("/signals/", monitor="dengue", province="ID-AC")
    assert page.text("#count") == "No signals."

    page.click("#status label:last-child")
    page.click("button[value=new]")
    page.until(lambda: page.all("[data-status=new]"))


def test_the_briefing_moves_by_week_and_place_and_is_copied_as_text(page, flood):
    page.open("/briefing/", monitor="dengue")
    assert page.text("#sheet header p") == "Nationwide, 4\N{EN DASH}10 March 2024"

    page.click("#earlier")
    Select(page.find("#place")).select_by_visible_text("Bali")
    page.settle()
    page.run("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    page.click("#copy")

    assert page.run("return copied").startswith("*Weekly briefing: Dengue*\nBali, 26 February")
    assert page.text("#outcome") == "Copied. Paste it into WhatsApp."


def test_a_full_briefing_prints_on_one_sheet(page, flood):
    for place in ["ID-BA", "ID-BB", "ID-KI", "ID-NT", "ID-YO"]:
        outbreak(DAY + timedelta(2), place, stories=4, title="Ribuan warga mengungsi akibat longsor " * 8)
    page.open("/briefing/", monitor="dengue", lang="id")
    assert len(page.all("#sheet li")) == 10
    # As the five leading topics would.
    page.run(
        "const full = document.querySelector('#sheet section:has(li)'); full.after(full.cloneNode(true))"
    )

    a4 = {"paperWidth": 8.27, "paperHeight": 11.69}
    pdf = base64.b64decode(page.browser.execute_cdp_cmd("Page.printToPDF", a4)["data"])

    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
