from selenium.webdriver.support.select import Select

from apps.analysis.models import Fact
from tests import factories as make


def test_periods_are_compared_in_words_overall_and_by_topic(page, news):
    make.sort([fact.headline for fact in Fact.objects.all()], make.topic("fogging", [1, 0]))
    page.open("/compare/")

    page.click("#by [value=period]")

    assert page.texts("#sides .figure b") == ["20%", "67%"]
    assert page.text("#summary").startswith("The news was more negative for 11")
    assert page.texts("#topics h3") == ["fogging"]
    assert page.violations() == []
    page.click("#topics li:last-child button")
    assert page.text("#drawer .tabs") == "Headlines to list All 15 Negative 10 Neutral 4 Positive 1"


def test_sides_are_changed_added_and_removed_in_the_address(page, news):
    page.open("/compare/", sides="ID-JB,ID-BA")
    assert page.text("#summary") == "There are too few headlines to compare. Try a longer period."

    Select(page.find("#sides li:last-child select")).select_by_visible_text("Papua")
    page.settle()
    page.click("#add")
    page.click("#sides .close")

    assert page.state["sides"] == "ID-PA,ID-BA"
    assert page.all("#sides .close") == []


def test_an_english_edition_is_compared_by_monitor_and_has_no_map(page, news):
    make.monitor("india", name="India", public=True, edition="IN:en")
    make.labelled(monitors=["india"], language="en")

    page.open("/compare/", monitor="india")
    assert page.texts("#sides h2") == ["India", "Demam berdarah"]
    assert not page.find("#by [value=province]").is_enabled()
    assert "differ in language" in page.text("#caveat")

    page.open(monitor="india")
    assert page.find("#no-map").is_displayed()
    assert not page.find("#map").is_displayed()
