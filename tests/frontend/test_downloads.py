import csv
import struct

from lxml import html

from tests.factories import monitor


def test_the_view_is_saved_as_a_picture_and_as_csv(page, news, tmp_path):
    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.open(province="ID-BA")

    def save(choice, name):
        page.click(f".menu:has({choice}) summary")
        page.click(choice)
        return page.until(lambda: next((path for path in tmp_path.glob(name) if path.stat().st_size), None))

    def rows(path):
        return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))

    picture = save("#save-picture", "map-dengue-2024-03-11-2024-03-17.png").read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert struct.unpack(">I", picture[16:20]) == (2000,)

    provinces = {row["code"]: row for row in rows(save("#save-provinces", "provinces-*.csv"))}
    assert len(provinces) == 38
    assert (
        provinces["ID-JB"].items()
        >= {"from": "2024-03-11", "negative": "9", "negative_share": "0.75"}.items()
    )

    assert [row["sentiment"] for row in rows(save("#save-headlines", "headlines-*.csv"))] == ["neutral"] * 2


def test_the_embed_code_shows_the_same_map(page, news):
    page.open(measure="share")
    page.click("#embed summary")
    code = page.find("#embed textarea").get_attribute("value")
    source = html.fragment_fromstring(code).get("src")

    page.browser.get(source)
    page.settle()

    assert page.text("#measure-title") == "Share of headlines that are negative, weekly"
    assert page.state["from"] == "2024-03-11"


def test_only_a_public_monitors_map_may_be_framed(admin_client):
    monitor("dengue", public=True)
    monitor("secret", public=False)

    embedded, main = admin_client.get("/embed/?monitor=dengue"), admin_client.get("/")

    assert "X-Frame-Options" not in embedded
    assert "frame-ancestors *" in embedded["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in main["Content-Security-Policy"]
    assert "unsafe" not in embedded["Content-Security-Policy"] + main["Content-Security-Policy"]
    assert admin_client.get("/embed/?monitor=secret").status_code == 404
