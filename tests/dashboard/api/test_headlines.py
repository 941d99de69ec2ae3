import csv
import io

import pytest

from apps.analysis.models import Correction, Entity
from tests import factories as make


def patch(client, row, body):
    return client.patch(f"/api/v1/headlines/{row.pk}/", body, format="json")


def exported(api):
    return list(csv.DictReader(io.StringIO(api.csv().removeprefix("\ufeff"), newline="")))


def test_a_headline_says_which_words_placed_it(api):
    row = make.labelled("Banjir di Kota Bandung", places=["32.73"], media=make.outlet(listed_level="factual"))
    Entity.objects.update(start=10, end=22)
    (listed,) = api.read("headlines/")["results"]
    assert listed == api.read(f"headlines/{row.pk}/")
    assert listed["media"]["credibility"] == "factual"
    assert [(place["words"], place["basis"], place["regency"]) for place in listed["places"]] == [
        ("Kota Bandung", "named", "32.73")
    ]


def test_a_headline_that_waits_for_labels_can_be_read_but_is_not_listed(api):
    row = make.headline()
    assert api.read(f"headlines/{row.pk}/")["sentiment"] is None
    assert api.ids() == []


def test_a_headline_shows_only_the_label_sets_of_its_own_monitors(api):
    for slug in ("dengue", "immunisation"):
        make.labelled(monitors=[slug], labels={"stance": ["pro"]})
    assert [row["labels"] for row in api.read("headlines/")["results"]] == [{"stance": ["pro"]}, {}]


def test_news_that_arrives_while_paging_repeats_nothing(api):
    ids = [make.labelled(day=day).pk for day in [None, None, make.DAY, make.DAY, make.DAY]]
    seen = []
    for page in api.pages(limit=2):
        seen += [row["id"] for row in page["results"]]
        make.labelled()
    assert seen == ids[::-1]


@pytest.mark.parametrize("key", ["id", "host", "name"])
def test_an_outlet_is_chosen_as_the_reply_names_it(api, key):
    row = make.labelled(media=make.outlet(name="Kabar Rekaan"))
    make.labelled(media=make.outlet("lain.example"))
    assert api.ids(media=api.read(f"headlines/{row.pk}/")["media"][key]) == [row.pk]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        *[
            (text, True)
            for text in ("VAKSIN", "balita vaksin", "covid-19", "cafe", "papar", '"balita"', "balit")
        ],
        *[(text, True) for text in ("café", "'balita' & (vaksin)", "ВИРУС")],
        *[(text, False) for text in ('"balit"', "bali", "vaksin campak", "lita", "campak | balita")],
    ],
)
def test_search_needs_every_word_or_its_beginning(api, text, found):
    make.labelled("“Balita” Terpapar Covid-19 Usai Divaksin di Café, вирус")
    assert bool(api.ids(q=text)) == found


def test_a_correction_shows_at_once_and_is_on_record(api, curator):
    row = make.labelled(places=["ID-JB"])
    reply = patch(curator, row, {"sentiment": "positive", "provinces": ["ID-BA"]}).json()
    assert (reply["sentiment"], reply["provinces"], reply["checked"]) == ("positive", ["ID-BA"], True)
    assert api.read("map/", province="ID-BA")["total"]["positive"] == 1
    assert set(Correction.objects.values_list("user__username", "via")) == {("curator", "api")}


def test_null_hands_a_field_back_to_the_model(curator):
    row = make.labelled(places=["ID-JB"])
    patch(curator, row, {"sentiment": "positive", "provinces": []})
    reply = patch(curator, row, {"sentiment": None, "provinces": None}).json()
    assert (reply["sentiment"], reply["provinces"], reply["checked"]) == ("negative", ["ID-JB"], False)


def test_only_curators_correct(api, viewer):
    row = make.labelled()
    assert [patch(client, row, {"sentiment": "neutral"}).status_code for client in (api, viewer)] == [
        401,
        403,
    ]
    assert not Correction.objects.exists()


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ({"sentiment": "bad"}, "sentiment"),
        ({"sentiment": ""}, "sentiment"),
        ({"sentiment": "neutral", "provinces": ["ID-XX"]}, "provinces"),
        ({"provinces": "ID-JB"}, "provinces"),
        ({"sentiment": "neutral", "province": ["ID-JB"]}, "province"),
        (["neutral"], "non_field_errors"),
    ],
)
def test_a_bad_correction_names_the_field_and_changes_nothing(curator, body, name):
    response = patch(curator, make.labelled(), body)
    assert (response.status_code, list(response.json())) == (400, [name])
    assert not Correction.objects.exists()


def test_the_export_streams_and_keeps_its_text(api):
    title = 'Warga “Café”, "panik"\nlagi'
    make.labelled(title, monitors=["immunisation"], labels={"stance": ["pro"]}, places=["32.10"])
    response = api.get("/api/v1/headlines.csv", headers={"Accept": "text/csv"})
    assert response.streaming
    assert response.getvalue().startswith(b"\xef\xbb\xbfid,title,")
    (row,) = exported(api)
    assert (row["title"], row["label:stance"], row["regencies"]) == (title, "pro", "Kabupaten Majalengka")


@pytest.mark.parametrize("text", ["=1+1", "+62 812", "-2", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_a_formula_stays_text_in_the_export(api, text):
    make.labelled(text, media=make.outlet(name=text))
    (row,) = exported(api)
    assert row["title"] == row["media_name"] == f"'{text}"


def test_no_formula_starts_where_an_indonesian_excel_would_split(api):
    make.labelled("Banjir;=1+1; warga")
    assert exported(api)[0]["title"] == "Banjir;'=1+1; warga"
