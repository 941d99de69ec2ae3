"""The Labels page, and a new set's way from its definition to the map."""

import csv

from django.contrib.auth.models import User
from selenium.webdriver import Keys

from apps.analysis.models import Label
from apps.analysis.tasks import learn
from apps.dashboard.models import Claim
from tests import factories as make
from tests.learning import read
from tests.subjects import titles


def test_concerns_are_split_by_stance_and_lead_to_their_headlines(page, transactional_db):
    for count, stance, concerns in [(6, "neutral", []), (3, "anti", ["rushed"]), (1, "pro", ["rushed"])]:
        for _ in range(count):
            labels = {"stance": [stance], "concerns": concerns}
            make.labelled(f"Kabar {stance}", monitors=["immunisation"], places=["ID-JB"], labels=labels)
    page.open("/labels/", monitor="immunisation")
    page.click("#sets [value=concerns]")
    assert page.text("#summary").startswith("Concerns: rushed or untested, in 4 of 10 headlines (40%).")
    assert page.text("#labels td .unseen") == "Raises it 3. Mentions it 0. Answers it 1."
    page.hover("#map path[data-code=ID-JB]")
    assert page.texts("[role=tooltip] p") == ["4 of 10", "40% (17\N{EN DASH}69%)"]
    assert page.violations() == []

    page.click("#labels .stance-pro")
    assert page.texts("#drawer .title") == ["Kabar pro"]

    page.open("/labels/", monitor="dengue")
    page.find("#summary a[href$=immunisation]")


def test_a_new_set_goes_from_its_definition_to_the_map(page, client, transactional_db, tmp_path):
    dengue = make.monitor("dengue", public=True)
    read([f"{title} di Jawa Barat" for title in titles("banjir", 12, seed=1)])
    read([f"{title} di Bali" for title in titles("vaksin", 10, seed=1)])
    page.sign_in(client, User.objects.create(username="admin", is_staff=True, is_superuser=True))

    def follow(selector, until):
        page.find(selector).click()
        page.until(lambda: page.all(until))

    page.open("/admin/analysis/labelset/add/")
    page.press("[name=name]", "Main subject")
    page.press("[name=lines]", "Floods", Keys.ENTER, "Vaccines <b>")
    page.click(f"[name=monitors][value='{dengue.pk}']")
    follow("[name=_save]", "#examples")
    bench = page.browser.current_url

    follow("#sources a[href*=review]", "#desk:not([hidden])")
    page.mouse().send_keys("2").perform()
    page.until(lambda: Label.objects.filter(set="main-subject", staff_values=["vaccines-b"]).exists())
    page.browser.get(bench)
    page.until(lambda: not Claim.objects.exists())

    with (tmp_path / "mine.csv").open("w") as file:
        names = {"banjir": "Floods", "vaksin": "Vaccines <b>"}
        rows = [(title, name) for subject, name in names.items() for title in titles(subject, 80)]
        csv.writer(file).writerows([("text", "label"), *rows])
    page.press("[name=file]", file.name)
    follow("#upload", "#sources table")
    follow("#train", "#train[disabled]")
    learn()
    page.until(lambda: page.all("#curve circle"))
    assert page.texts("#scores tbody th") == ["Macro-F1", "Floods", "Vaccines <b>"]
    follow("#adopt", "#roll-back")
    learn()
    page.browser.get(bench)
    assert page.violations() == []
    address = page.find("#see-map").get_attribute("href")

    page.browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    page.browser.get(f"{address}&lang=en")
    page.settle()
    assert page.text("#summary").startswith("Main subject: Floods, in 12 of 22 headlines")
    assert page.find("#map g:has(> [data-code=ID-JB])").accessible_name.startswith(
        "West Java: 12 of 12, 100%"
    )

    page.open(monitor="dengue")
    page.click(".menu summary")
    page.click("#filters [value='main-subject:vaccines-b']")
    assert page.texts("#chips li") == ["Label: Main subject: Vaccines <b>"]
    assert page.text("#provinces [data-province=ID-BA] [data-column=headlines]") == "10"
    client.logout()
    exported = client.get("/api/v1/headlines.csv?monitor=dengue").getvalue().decode().splitlines()
    assert [row["label:main-subject"] for row in csv.DictReader(exported)].count("floods") == 12
