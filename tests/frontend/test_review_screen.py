"""The review queue in a browser, worked as a curator would."""

import pytest
from django.contrib.auth.models import Group, User
from selenium.webdriver import Keys

from apps.analysis.corrections import correct, staff_word
from apps.analysis.models import Correction, Fact
from apps.dashboard.models import Claim
from tests import factories as make


@pytest.fixture
def desk(page, client, transactional_db):
    user = User.objects.create(username="curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curator"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": page.site}
    page.browser.execute_cdp_cmd("Network.setCookie", cookie)
    yield page
    page.browser.get("about:blank")
    page.until(lambda: not Claim.objects.exists())


def queue(count, **fields):
    return [make.labelled(confidence=0.4 + n / 100, **fields) for n in range(count)]


def begin(desk, **query):
    desk.open("/admin/review/", **{"monitor": "dengue", **query})
    desk.until(lambda: desk.find("#desk").is_displayed())


def press(desk, *keys):
    desk.mouse().send_keys(*keys).perform()
    desk.until(lambda: desk.find("#saving").get_attribute("hidden"))


def test_twenty_headlines_are_corrected_by_keyboard_and_the_map_shows_each_at_once(desk, client):
    rows = queue(20, places=["ID-JB"])
    begin(desk)
    for done, row in enumerate(rows, 1):
        desk.until(lambda row=row: desk.text("#title") == row.title)
        moved = done % 4 == 0
        press(desk, *([Keys.BACKSPACE, "pkalbar", Keys.ENTER] if moved else []), "3")
        counts = {at["code"]: at for at in client.get("/api/v1/map/?monitor=dengue").json()["provinces"]}
        assert (counts["ID-JB"]["negative"], counts["ID-JB"]["positive"]) == (20 - done, done - done // 4)
        assert counts["ID-KB"]["positive"] == done // 4
    desk.until(lambda: desk.find("#finished").is_displayed())
    assert desk.text("#done") == "20"

    desk.open(monitor="dengue")
    desk.hover("#map path[data-code=ID-KB]")
    assert desk.texts("[role=tooltip] dl div") == ["Negative 0", "Neutral 0", "Positive 5"]


def test_confirm_skip_off_topic_and_undo_keep_their_order_however_fast_the_keys(desk):
    confirmed, skipped, stray, changed, *_rest = queue(6)
    begin(desk)
    press(desk, Keys.ENTER, "s", "o", "2", "u", "3", "o", "u")
    words = [staff_word(row.pk, "sentiment") for row in (confirmed, skipped, changed)]
    assert words == [["negative"], None, ["positive"]]
    assert Fact.objects.count() == 5
    assert not stray.facts.exists()
    assert desk.text("#last li") == f"Positive{changed.title}"
    assert desk.violations() == []


def test_a_click_removes_a_province_and_an_answer_can_reach_all_copies(desk):
    copies = queue(3, title="x <b>tebal</b>", story=2**62 + 1, places=["ID-JB"])
    other = make.labelled(story=2**62)
    begin(desk)
    assert desk.text("#title") == "x <b>tebal</b>"
    desk.click("#tags button")
    press(desk, "a", "2")
    assert (
        list(Fact.objects.filter(headline__in=copies).values_list("sentiment", "tags"))
        == [("neutral", [])] * 3
    )
    assert desk.text("#title") == other.title


def test_several_labels_are_toggled_then_confirmed(desk):
    [row] = queue(1, monitors=["immunisation"], labels={"concerns": ["side-effect"]})
    begin(desk, monitor="immunisation", set="concerns")
    press(desk, "1", "3", "q", Keys.ENTER)
    assert staff_word(row.pk, "concerns") == ["religious", "rushed"]


def test_an_answer_that_a_colleague_got_to_first_comes_back(desk):
    contested, following, _last = queue(3)
    begin(desk)
    correct([contested.pk], User.objects.create(username="colleague"), {"sentiment": ["neutral"]})
    press(desk, "3")
    assert "colleague has changed" in desk.text("#notice")
    assert (desk.text("#title"), desk.text("#done")) == (following.title, "0")
    assert [error for error in desk.errors() if "409" not in error] == []

    press(desk, "s")
    assert desk.text("#title") == contested.title
    assert desk.find("#labels [value=neutral] .staff").is_displayed()
    press(desk, "3")
    assert Correction.objects.latest("pk").before == ["neutral"]


def test_an_answer_given_while_signed_out_is_not_taken_for_saved(desk):
    [row] = queue(1)
    begin(desk)
    User.objects.update(is_active=False)
    press(desk, "3")
    assert "not saved" in desk.text("#notice")
    desk.errors()
    User.objects.update(is_active=True)
    press(desk, "3")
    assert staff_word(row.pk, "sentiment") == ["positive"]


def test_the_dashboard_links_each_headline_to_the_queue(desk):
    *_doubtful, sure = queue(3, places=["ID-JB"])
    desk.open(monitor="dengue", province="ID-JB")
    desk.browser.get(
        desk.find(f"a[href*='/admin/review/'][href$='headline={sure.pk}']").get_attribute("href")
    )
    desk.until(lambda: desk.text("#title") == sure.title)
