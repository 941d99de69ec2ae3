"""The study's controls, and the ways from a number to its headlines."""

import datetime

from selenium.webdriver import Keys

from apps.analysis.corrections import correct
from tests.factories import DAY, headline, labelled, monitor, outlet

WEST_JAVA, BALI, ACEH = (f"#map path[data-code={code}]" for code in ("ID-JB", "ID-BA", "ID-AC"))
WEST_KALIMANTAN = "#map path[data-code=ID-KB]"
SECOND_MONDAY = DAY + datetime.timedelta(days=7)


def fill(page, province):
    return page.find(province).get_attribute("fill")


def names(page):
    return page.texts("#provinces tbody th")


def test_opens_on_the_last_whole_week_with_the_answer_in_view(page, news):
    page.open()

    assert page.text("h1") == "Demam berdarah"
    assert page.text("#period").replace(" ", "") == "11–17March2024"  # noqa: RUF001
    assert page.text("#answer") == (
        "67% of 15 headlines were negative, up 47 points on the period before. "
        "The most bad news was in West Java (9 of 12). Not on the map: 1 headline with no province."
    )
    assert "7 of 7 days collected" in page.text("#completeness")
    assert len(page.all("#map path[data-code]")) == 38
    assert page.run("return document.querySelector('#slider').getBoundingClientRect().bottom") < 768

    page.hover(WEST_JAVA)
    assert page.texts("[role=tooltip] dl div") == ["Negative 9", "Neutral 2", "Positive 1"]
    page.hover(WEST_KALIMANTAN)
    assert "No news" in page.text("[role=tooltip]")


def test_slider_and_toggle_choose_the_period_and_back_undoes_them(page, news):
    page.open()
    weekly_legend = page.texts("#legend")

    page.press("#slider", Keys.LEFT)
    assert page.text("#answer").startswith("20% of 10 headlines")
    assert page.texts("#legend") == weekly_legend
    page.until(lambda: page.state.get("from") == "2024-03-04")

    page.click("[name=interval][value=day]")
    page.until(lambda: page.text("#measure-title").endswith("daily"))
    assert page.text("#period") == "4 March 2024"
    assert page.find("#slider").get_attribute("max") == "21"

    page.browser.back()
    page.browser.back()
    page.until(lambda: page.text("#answer").startswith("67% of 15 headlines"))
    assert page.find("[name=interval][value=week]").is_selected()


def test_too_few_no_news_and_not_collected_look_different(page, news):
    page.open(measure="share")
    fills = [fill(page, province) for province in (WEST_JAVA, BALI, ACEH)]

    page.press("#slider", Keys.RIGHT)

    assert len({*fills, fill(page, ACEH)}) == 4
    assert page.text("#answer") == "This period was not collected, so nothing is known of its news."
    assert page.find("#timeline .gaps").get_attribute("d")


def test_a_ticked_province_rises_and_the_others_fade(page, news):
    page.open()
    assert names(page)[0] == "West Java"
    page.click("th[data-column=name] button")
    assert names(page)[:2] == ["Aceh", "Bali"]

    page.click("input[value=ID-BA]")

    assert names(page)[:2] == ["Bali", "Aceh"]
    assert [page.find(province).get_attribute("opacity") for province in (BALI, ACEH)] == ["1", "0.3"]
    page.open(**page.state)
    assert page.find("tbody tr:first-child input[value=ID-BA]").is_selected()


def test_a_drag_on_the_timeline_chooses_a_range_and_play_walks_through_it_all(page, news):
    page.open()
    timeline = page.find("#timeline .overlay")
    quarter = timeline.rect["width"] / 4

    drag = page.mouse().move_to_element_with_offset(timeline, -1.5 * quarter, 0).click_and_hold()
    drag.move_by_offset(quarter, 0).release().perform()
    page.settle()
    assert (page.state["from"], page.state["to"]) == ("2024-03-04", "2024-03-17")
    assert "25 headlines" in page.text("#answer")

    page.click("#play")
    page.until(lambda: page.text("#play") == "Play")
    assert page.state["from"] == "2024-03-25"


def test_a_province_opens_its_trend_regencies_outlets_and_headlines(page, news):
    page.open()

    page.click(WEST_JAVA)

    assert page.text("#detail-title") == "West Java"
    assert page.texts("#trend .key li") == ["West Java", "Indonesia"]
    assert page.texts("#regencies .name") == ["Kota Bandung"]
    assert page.texts("#publishers .name") == ["Kabar", "Warta"]
    assert len(page.all("#headlines li")) == 12
    page.click("#regencies button")
    page.click("[name=tone][value=negative]")
    assert page.texts("#headlines .dot") == ["Negative"] * 8

    page.click("#answer .aside button")
    assert page.texts("#headlines .title") == ["Stok obat menipis"]


def test_the_keyboard_walks_the_map(page, news):
    page.open()

    page.press("#map [tabindex='0']", Keys.RIGHT)
    assert page.text("[role=tooltip] strong") == "North Sumatra"
    page.press("#map [tabindex='0']", Keys.ENTER)

    assert page.state["province"] == "ID-SU"
    assert page.browser.switch_to.active_element.accessible_name == "North Sumatra: No news"


def test_headlines_stay_text_fold_their_copies_and_show_staff_their_links(page, client, admin_user):
    monitor("dengue", public=True, home_province_id="ID-BA")
    title = "🦟 <img src=x onerror=alert(1)> di Bali"
    for host, url in [("a.example", "https://a.example/1"), ("b.example", "javascript:alert(1)")]:
        copy = labelled(
            title, places=["ID-BA"], story=2**52, url=url, media=outlet(host, name="<b>Kabar</b>")
        )
        copy.entities.update(start=title.index("Bali"), end=len(title))
    correct([copy.pk], admin_user, {"sentiment": ["neutral"]})
    headline(day=DAY)

    page.open()
    assert page.text("#detail-title") == "Bali"
    assert "1 headline is waiting for its labels." in page.text("#completeness")
    assert page.texts("#headlines .title") == [title]
    assert page.text("#headlines mark") == "Bali"
    page.click("#headlines [aria-expanded=false]")
    page.until(lambda: page.texts("#headlines li li .checked") == ["Checked by staff"])
    assert [link.get_attribute("href") for link in page.all("#headlines a")] == ["https://a.example/1"]
    assert not page.all("#view img, #headlines b")

    page.sign_in(client, admin_user)
    page.open()
    assert "monitor=dengue&headline=" in page.find("#headlines .about a").get_attribute("href")


def test_undated_headlines_open_on_all_time_a_page_at_a_time(page):
    monitor("dengue", public=True)
    for _ in range(17):
        labelled(day=None, places=["ID-BA"])

    page.open()
    assert page.text("#answer").startswith("100% of 17 headlines")
    page.click("#headlines .more")

    page.until(lambda: len(set(page.texts("#headlines .title"))) == 17)
    assert not page.find("#headlines .more").is_displayed()
