import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.analysis.corrections import MARKED, correct, off_topic, staff_word
from apps.analysis.models import Correction, Fact, ProvinceTag
from apps.dashboard.admin import long_lists, search
from apps.dashboard.admin.headlines import HeadlineAdmin
from apps.ingest.models import Headline, Todo
from tests import factories as make

HEADLINES, TAGS, HISTORY = "ingest/headline", "analysis/provincetag", "analysis/correction"
LISTS = [HEADLINES, TAGS, HISTORY, "analysis/entity"]


def form_of(row):
    return f"/admin/{HEADLINES}/{row.pk}/change/"


def mapped(client):
    counts = client.get("/api/v1/map/?monitor=dengue").json()["provinces"]
    return {(at["code"], tone) for at in counts for tone in ("negative", "neutral", "positive") if at[tone]}


def test_the_form_corrects_a_headline_and_the_map_follows(curator):
    row = make.labelled(places=["ID-JB"], monitors=["dengue", "immunisation"])
    edits = {"sentiment": "positive", "provinces": ["ID-BA"], "concerns": ["rushed", "pharma"]}
    curator.post(form_of(row), curator.form(form_of(row)) | edits | {"off_topic:immunisation": "on"})
    assert mapped(curator) == {("ID-BA", "positive")}
    assert dict(Correction.objects.filter(user=curator.user, via="admin").values_list("field", "after")) == {
        "sentiment": ["positive"],
        "provinces": ["ID-BA"],
        "concerns": ["pharma", "rushed"],
        "off_topic:immunisation": MARKED,
    }


def test_saving_an_untouched_form_neither_confirms_nor_undoes_anything(curator):
    row = make.labelled(places=["ID-JB"], monitors=["immunisation"], labels={"concerns": ["rushed"]})
    opened = curator.form(form_of(row))
    theirs = {"sentiment": ["neutral"], "provinces": [], off_topic("immunisation"): MARKED}
    correct([row.pk], None, theirs)
    assert curator.post(form_of(row), opened).status_code == 302
    assert Correction.objects.count() == len(theirs)


def test_a_stale_form_is_shown_again_and_only_then_replaces(curator):
    row = make.labelled()
    edited = curator.form(form_of(row)) | {"sentiment": "positive", "provinces": ["ID-BA"]}
    correct([row.pk], None, {"sentiment": ["neutral"]})
    refused = curator.post(form_of(row), edited)
    assert "changed since you opened" in refused.text
    assert staff_word(row.pk, "sentiment") == ["neutral"]
    curator.post(form_of(row), curator.fields(refused))
    assert mapped(curator) == {("ID-BA", "positive")}


def test_a_row_of_the_list_can_be_edited_without_touching_the_others(curator):
    other, edited = make.labelled(), make.labelled()
    opened = curator.form(f"/admin/{HEADLINES}/")
    correct([other.pk], None, {"sentiment": ["neutral"]})
    curator.post(f"/admin/{HEADLINES}/", opened | {"form-0-sentiment": "positive"})
    assert [staff_word(row.pk, "sentiment") for row in (other, edited)] == [["neutral"], ["positive"]]


def test_unticking_a_tag_is_a_correction_and_spares_a_colleagues(curator):
    row = make.labelled(places=["ID-JB", "ID-BA", "ID-AC"])
    first, second, third = curator.listed(TAGS)
    opened = curator.form(f"/admin/{TAGS}/")
    correct([row.pk], None, {"provinces": [first.province_id, third.province_id]})
    curator.post(f"/admin/{TAGS}/", opened | {"form-0-removed": "on"})
    assert set(ProvinceTag.objects.filter(removed=True)) == {first, second}
    assert mapped(curator) == {(third.province_id, "negative")}
    curator.act(TAGS, "restore", [first, second])
    assert len(mapped(curator)) == 3
    curator.act(TAGS, "remove", [first, second, third])
    assert mapped(curator) == set()


def test_a_bulk_edit_says_what_it_replaced_and_can_be_reverted(curator):
    rows = [make.labelled(places=["ID-JB"]) for _ in range(2)]
    correct([rows[0].pk], None, {"sentiment": ["neutral"]})
    done = curator.act(HEADLINES, "sentiment=positive", rows)
    assert "Changed 2 headlines. 1 earlier correction was replaced." in done.text
    assert mapped(curator) == {("ID-JB", "positive")}
    curator.act(HISTORY, "revert", curator.listed(HISTORY, batch=Correction.objects.latest("pk").batch))
    assert mapped(curator) == {("ID-JB", "neutral"), ("ID-JB", "negative")}


def test_an_outdated_revert_gets_a_message(curator):
    row = make.labelled()
    first = correct([row.pk], None, {"sentiment": ["neutral"]})
    correct([row.pk], curator.user, {"sentiment": ["positive"]})
    assert "curator has changed" in curator.act(HISTORY, "revert", first).text


def test_provinces_are_added_and_removed_in_bulk(curator):
    rows = [make.labelled(places=["ID-JB"]), make.labelled(places=["ID-AC"], sentiment="positive")]
    assert "Choose a province" in curator.act(HEADLINES, "add_province", rows).text
    curator.act(HEADLINES, "remove_province", rows, province="ID-JB")
    assert staff_word(rows[1].pk, "provinces") is None
    curator.act(HEADLINES, "add_province", rows[:1], province="ID-BA")
    assert mapped(curator) == {("ID-BA", "negative"), ("ID-AC", "positive")}


def test_headlines_are_marked_off_topic_and_labelled_again_in_bulk(curator):
    make.monitor("measles", name="100% campak")
    row = make.labelled(monitors=["dengue", "measles"])
    curator.act(HEADLINES, "off_topic:measles=yes", [row])
    curator.act(HEADLINES, "label_again", [row])
    assert Fact.objects.get().monitor.slug == "dengue"
    assert Headline.objects.get().todo == Todo.LABEL


@pytest.mark.parametrize("across", ["1", "true", "on"])
def test_too_large_a_selection_is_refused(curator, monkeypatch, across):
    monkeypatch.setattr(long_lists, "BULK_LIMIT", 2)
    rows = [make.labelled() for _ in range(3)]
    assert (
        "2 rows at most" in curator.act(HEADLINES, "sentiment=neutral", rows[:1], select_across=across).text
    )
    assert not Correction.objects.exists()


def test_deleting_takes_a_headline_off_the_map(administrator):
    one, other = make.labelled(places=["ID-JB"]), make.labelled(places=["ID-BA"])
    correct([one.pk], None, {"sentiment": ["neutral"]})
    assert "Corrections: 1" in administrator.get(f"/admin/{HEADLINES}/{one.pk}/delete/").text
    administrator.post(f"/admin/{HEADLINES}/{one.pk}/delete/", {"post": "yes"})
    assert mapped(administrator) == {("ID-BA", "negative")}
    administrator.act(HEADLINES, "delete_selected", [other], post="yes")
    assert mapped(administrator) == set()
    assert not Headline.objects.exists()


def test_each_filter_finds_its_headlines(curator):
    plain = make.labelled(day=None)
    outlet = make.outlet(staff_level="factual")
    rich = make.labelled(sentiment="positive", places=["ID-JB"], media=outlet, day=timezone.localdate())
    stray, waiting = make.labelled(monitors=["measles"]), make.headline()
    correct([stray.pk], None, {off_topic("measles"): MARKED, "sentiment": ["negative"]})
    correct([plain.pk], None, {"sentiment": ["neutral"]})
    for query, expected in [
        ({"monitor": "measles"}, [stray]),
        ({"label": "sentiment:neutral"}, [plain]),
        ({"label": "sentiment:positive", "province": "ID-JB", "monitor": "dengue"}, [rich]),
        ({"state": "reviewed"}, [stray, plain]),
        ({"state": "overruled"}, [plain]),
        ({"state": "off-topic"}, [stray]),
        ({"state": "pending"}, [waiting]),
        ({"days": "7"}, [rich]),
        ({"days": "none"}, [plain]),
        ({"credibility": "factual"}, [rich]),
        ({"credibility": "unknown"}, [waiting, stray, plain]),
        ({"media": outlet.pk}, [rich]),
    ]:
        assert curator.listed(HEADLINES, **query) == expected, query


def test_a_label_filter_keeps_to_the_monitors_that_ask_its_set(curator):
    asked, _other = (
        make.labelled(monitors=[slug], labels={"stance": ["anti"]}) for slug in ("immunisation", "dengue")
    )
    assert curator.listed(HEADLINES, label="stance:anti") == [asked]


@pytest.mark.parametrize("common", [1, 5000])
def test_search_also_finds_headlines_that_are_not_counted(curator, monkeypatch, common):
    monkeypatch.setattr(search, "COMMON", common)
    rows = [
        make.labelled("Banjir di Garut"),
        make.labelled("Garut banjir"),
        make.labelled("Kebanjiran, banjir"),
    ]
    rows.append(make.headline("BANJIR lagi"))
    make.labelled("Kemarau panjang")
    correct([rows[0].pk], None, {off_topic("dengue"): MARKED})
    assert curator.listed(HEADLINES, q="banji") == rows[::-1]
    assert curator.listed(HEADLINES, q='"banji"') == []
    assert curator.listed(HEADLINES, q="'%\\") == []


def test_pages_go_on_without_a_total(curator, monkeypatch):
    monkeypatch.setattr(HeadlineAdmin, "list_per_page", 2)
    rows = [make.labelled() for _ in range(5)]
    assert "3+ headlines" in curator.get(f"/admin/{HEADLINES}/").text
    assert [row for page in (1, 2, 3) for row in curator.listed(HEADLINES, p=page)] == rows[::-1]


@pytest.mark.parametrize("path", LISTS)
@pytest.mark.parametrize(
    "query", ["p=9", "p=-1", "monitor=x", "headline=x", "batch=x", "q=%00", "o=99", "x=1", "monitor=%00&q=a"]
)
def test_a_bad_address_is_no_server_error(curator, path, query):
    assert curator.get(f"/admin/{path}/?{query}", follow=True).status_code in (200, 400)


@pytest.mark.parametrize("path", LISTS)
def test_a_list_takes_a_fixed_number_of_queries(curator, path):
    def queries_with(more):
        for n in range(more):
            row = make.labelled(places=["32.04"], media=make.outlet(f"{n}.example"), monitors=[f"m{n}"])
            correct([row.pk], curator.user, {"sentiment": ["neutral"], off_topic(f"m{n}"): MARKED})
        with CaptureQueriesContext(connection) as queries:
            assert len(curator.listed(path)) >= more
        return len(queries)

    assert queries_with(1) == queries_with(8)


@pytest.mark.parametrize("path", LISTS)
def test_titles_stay_text_and_invented_ones_say_so(curator, path):
    row = make.labelled("x <script>alert(1)</script> {0}", places=["ID-JB"], monitors=["sample"])
    correct([row.pk], None, {"sentiment": ["neutral"]})
    page = curator.get(f"/admin/{path}/").text
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page
    assert 'class="badge invented"' in page
