import re

import pytest
from django.contrib.staticfiles import finders
from django.core.management import call_command

from apps.analysis.corrections import correct
from tests import factories as make


@pytest.mark.parametrize(
    "query",
    [
        *("monitor=nothing", "monitor=%00", "from=03/04/2021", "from=2021-02-30", "to=0001-01-01"),
        *("to=2021-01-01&from=2021-01-02", "province=ID-XX", "province=ID-JB&province=Bandung", "regency=99"),
        *("sentiment=bad", "credibility=good", "basis=guess", "foreign=maybe", "placed=2", "label=stance"),
        *("story=x", "media=%00", "q=%00", "q=***", "q=" + "a" * 201, "limit=0", "limit=1001", "fold=yes"),
        *("cursor=x", "cursor=LA", "updated_since=yesterday", "fold=story&updated_since=2021-01-01"),
        "updated_since=0001-01-01",
    ],
)
def test_a_bad_value_is_refused_by_name(api, query):
    assert list(api.read(f"headlines/?{query}", status=400)) == [query.partition("=")[0]]


def test_values_may_be_repeated_or_separated_by_commas_and_empty_ones_are_ignored(api):
    ids = [make.labelled(places=[code]).pk for code in ("ID-JB", "ID-BA", "ID-AC")]
    assert api.ids(province="ID-JB,ID-BA") == api.ids(province=["ID-JB", "ID-BA"]) == [ids[1], ids[0]]
    assert api.ids(province="", q="", to="", foreign="", limit="", fold="") == ids[::-1]


def test_an_etag_holds_until_something_changes(api):
    row = make.labelled()
    known = {"If-None-Match": api.get("/api/v1/map/")["ETag"]}
    assert api.get("/api/v1/map/", headers=known).status_code == 304
    correct([row.pk], None, {"sentiment": ["positive"]})
    assert api.get("/api/v1/map/", headers=known).status_code == 200


def test_other_sites_may_read_but_not_write_or_use_a_readers_session(api):
    asked = {"Origin": "https://other.example", "Access-Control-Request-Method": "PATCH"}
    assert "PATCH" not in api.options("/api/v1/headlines/1/", headers=asked)["Access-Control-Allow-Methods"]
    headers = api.get("/api/v1/map/", headers=asked).headers
    assert headers["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Credentials" not in headers


def test_other_sites_may_send_an_etag_back(api):
    asked = {"Origin": "https://other.example", "Access-Control-Request-Method": "GET"}
    assert "if-none-match" in api.options("/api/v1/map/", headers=asked)["Access-Control-Allow-Headers"]


def test_each_client_has_its_own_allowance(api, viewer, settings):
    settings.API_RATE = "2/day"
    replies = [api.get("/api/v1/map/", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert int(replies[-1]["Retry-After"]) > 0
    viewer.read("map/")


def test_an_export_costs_more_than_a_page(api, settings):
    settings.API_RATE = "100/day"
    api.csv()
    api.read("map/", status=429)


def test_long_exports_take_turns_and_short_ones_pass(api, monkeypatch):
    monkeypatch.setattr("apps.dashboard.export.LONG", 1)
    make.labelled()
    make.labelled(sentiment="positive")
    running = api.get("/api/v1/headlines.csv")
    assert api.get("/api/v1/headlines.csv").status_code == 429
    assert len(api.csv(sentiment="positive").splitlines()) == 2
    running.getvalue()
    assert len(api.csv().splitlines()) == 3


def test_a_mistyped_address_gets_json_or_its_slash(api):
    assert "/api/v1/docs/" in api.get("/api/v1/headlines/first/").json()["detail"]
    assert api.get("/api/v1/map?q=a")["Location"] == "/api/v1/map/?q=a"


def test_a_body_that_is_not_json_is_refused(curator):
    reply = curator.patch(f"/api/v1/headlines/{make.labelled().pk}/", "{", content_type="application/json")
    assert (reply.status_code, list(reply.json())) == (400, ["non_field_errors"])


def test_a_wrong_token_is_refused(api):
    api.credentials(HTTP_AUTHORIZATION="Token wrong")
    api.read("map/", status=401)


def test_the_schema_is_valid(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/headlines.csv" in (tmp_path / "schema.yaml").read_text()


def test_the_docs_load_only_our_own_files(api):
    page = api.get("/api/v1/docs/").content.decode()
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(files) > 3
    assert all(url.startswith("/api/v1/") or finders.find(url.removeprefix("/static/")) for url in files)
