"""The Topics page, and the ways to a topic and to similar headlines from the map."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from apps.analysis.models.topics import Topic
from apps.analysis.topics import meaning
from tests.factories import monitor
from tests.subjects import store, surveyed, titles, vector


@pytest.fixture
def topics(transactional_db):
    return surveyed()


def subjects(page, selector):
    return {text.split()[0] for text in page.texts(selector)}


def test_a_visitor_reads_a_topic_and_a_branch_and_takes_it_to_the_map(page, topics):
    Topic.objects.filter(pk=topics["banjir"].pk).update(staff_name="<b>Banjir</b>")
    page.open("/topics/", monitor="dengue")
    assert page.texts("#rows .count") == ["70", "50", "50", "50"]
    assert page.text("#reading-title") == "<b>Banjir</b>"
    assert page.text("#portrait .size").startswith("70 headlines, 100% negative")
    assert "West Java" in page.text("#portrait .halves")
    assert page.violations() == []

    page.click(f"#rows [data-key='{topics['mudik'].pk}']")
    assert subjects(page, "#portrait .typical li") == subjects(page, "#headlines li") == {"mudik"}

    page.click("#order label:last-child")
    assert len(page.all(".dendrogram circle")) == 3
    page.click(".dendrogram circle")
    assert page.text("#reading-title") == "A branch of 4 topics"
    assert page.violations() == []

    page.browser.back()
    page.until(lambda: page.text("#reading-title") == topics["mudik"].name)
    page.click("#portrait .links a")
    page.until(lambda: page.all("#chips button") and topics["mudik"].name in page.text("#chips"))
    assert "of 50 headlines" in page.text("#answer")


def test_search_by_meaning_leads_to_headlines_their_like_and_their_topic(page, topics, monkeypatch):
    monkeypatch.setattr(meaning, "of_text", lambda text: meaning.Query(text, "test", vector(text)))
    page.open("/topics/", monitor="dengue")
    page.press("#search input", "gempa susulan", Keys.ENTER)
    assert subjects(page, "#closest li") == {"gempa"}

    page.click("#closest li button[aria-expanded]")
    page.until(lambda: len(page.all("#closest li li")) == 5)
    assert subjects(page, "#closest li li") == {"gempa"}

    page.click(".topic-buttons button")
    assert (page.state["topic"], page.state.get("about")) == (str(topics["gempa"].pk), None)


def test_a_phone_shows_the_list_or_the_topic(page, topics):
    page.resize(360, 740)
    page.open("/topics/", monitor="dengue", lang="id")
    assert (page.text("#overview-title"), page.find("#reading").is_displayed()) == ("4 topik", False)
    page.click("#rows button")
    assert not page.find("#overview").is_displayed()
    assert page.run("return document.documentElement.scrollWidth") <= 360
    page.click("#all-topics")
    assert page.find("#overview").is_displayed()


def test_the_filter_menu_offers_the_topics(page, topics):
    page.open(monitor="dengue", period="all")
    page.click("details:has(#filters) summary")
    page.until(lambda: len(page.all("#filters [name=topic] option")) == 5)
    Select(page.find("#filters [name=topic]")).select_by_visible_text(topics["banjir"].name)
    page.until(lambda: page.text("#answer").startswith("100% of 70 headlines"))


def test_too_few_headlines_get_a_message(page, transactional_db):
    store(titles("banjir"), monitor(public=True).slug)
    page.open("/topics/", monitor="dengue")
    assert "too few headlines" in page.text("#no-topics")
    assert not page.find("#overview").is_displayed()
