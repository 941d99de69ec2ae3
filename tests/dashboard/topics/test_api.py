from datetime import timedelta

import pytest

from apps.analysis.corrections import correct
from apps.analysis.model import Model
from apps.analysis.models import Fact
from apps.analysis.models.topics import Topic
from apps.analysis.recount import forget
from apps.analysis.topics import meaning, merging
from apps.analysis.topics.survey import survey
from apps.ingest.models import Headline
from tests.factories import DAY, monitor
from tests.subjects import FOUR, store, surveyed, titles


def ids(reply):
    return [row["id"] for row in reply["results"]]


def test_a_topic_has_its_words_headlines_tone_provinces_and_course(api, topics):
    reply = api.read("topics/", monitor="dengue")
    floods = reply["results"][0]
    assert (reply["state"], reply["headlines"], reply["in_topics"]) == ("ready", 220, 220)
    assert (floods["words"][0], floods["headlines"], floods["negative_share"]) == ("banjir", 70, 1)
    assert [row["title"].split()[0] for row in floods["typical"]] == ["banjir"] * 3
    assert floods["provinces"] == [{"code": "ID-JB", "headlines": 70}]
    assert (floods["course"], reply["periods"][0]["start"]) == ([10] * 7, DAY.isoformat())
    assert api.read("topics/", monitor="dengue", interval="week")["results"][0]["course"] == [70]


@pytest.mark.parametrize("more", [{}, {"first": DAY + timedelta(5)}, {"q": "hujan"}, {"province": "ID-JB"}])
def test_map_timeline_list_and_export_agree_with_a_topics_size(api, topics, more):
    for topic in api.read("topics/", monitor="dengue", **more)["results"]:
        asked = {"topic": topic["id"], **more}
        assert (
            topic["headlines"]
            == sum(topic["course"])
            == api.read("map/", **asked)["total"]["headlines"]
            == sum(period["headlines"] for period in api.read("timeline/", **asked)["periods"])
            == len(api.ids(**asked))
        )
    rows = api.csv(topic=topics["banjir"].pk).splitlines()
    assert len(rows) == 71


def test_a_correction_shows_at_once(api, topics, admin_user):
    correct(topics["banjir"].typical[:1], admin_user, {"sentiment": ["positive"]})
    floods = api.read("topics/", monitor="dengue")["results"][0]
    assert (floods["negative"], floods["positive"]) == (69, 1)


def test_a_headline_that_has_gone_is_no_longer_typical(api, topics):
    forget(gone := topics["banjir"].typical[:1])
    typical = api.read("topics/", monitor="dengue")["results"][0]["typical"]
    assert len(typical) == 3
    assert gone[0] not in [row["id"] for row in typical]


def test_the_tree_joins_the_most_alike_first_and_a_branch_is_a_filter(api, topics):
    Topic.objects.filter(pk=topics["gempa"].pk).update(centre=topics["banjir"].centre)
    branch = tree = api.read("topics/", monitor="dengue")["tree"]
    assert sorted(tree["topics"]) == sorted(topic.pk for topic in topics.values())
    while len(branch["topics"]) > 2:
        branch = next(child for child in branch["children"] if topics["gempa"].pk in child["topics"])
    assert set(branch["topics"]) == {topics["gempa"].pk, topics["banjir"].pk}
    assert api.read("map/", topic=branch["topics"])["total"]["headlines"] == 120


def test_merged_topics_are_one_under_either_id(api, topics):
    merging.merge(Topic.objects.filter(pk__in=[topics["banjir"].pk, topics["gempa"].pk]))
    assert [row["headlines"] for row in api.read("topics/", monitor="dengue")["results"]] == [120, 50, 50]
    (both,) = api.read("topics/", topic=topics["gempa"].pk)["results"]
    assert (both["id"], both["headlines"], both["words"][:2]) == (
        topics["banjir"].pk,
        120,
        ["banjir", "gempa"],
    )


def test_a_hidden_topic_is_gone_but_its_headlines_count(api, topics):
    Topic.objects.filter(pk=(hidden := topics["mudik"].pk)).update(hidden=True)
    reply = api.read("topics/", monitor="dengue")
    assert hidden not in ids(reply) + reply["tree"]["topics"]
    assert (reply["headlines"], reply["in_topics"]) == (220, 170)
    api.read("headlines/", 400, topic=hidden)


@pytest.mark.parametrize("value", ["0", "x", "-1", "1.5", "9" * 30, "٣", "\0"])
def test_a_bad_topic_is_refused(api, value):
    assert "topic" in api.read("headlines/", 400, topic=value)


def test_a_monitor_without_topics_says_why(api):
    def state():
        reply = api.read("topics/", monitor="dengue")
        assert (reply["results"], reply["tree"], bool(reply["message"])) == ([], None, True)
        return reply["state"]

    monitor(public=True)
    assert state() == "too_few"
    store(titles("banjir", 20) * 11)
    assert state() == "waiting"
    survey(monitor())
    assert state() == "too_few"


def test_more_like_this_leaves_out_the_story_itself_and_follows_the_filter(api, topics):
    one, copy = Headline.objects.filter(title__startswith="vaksin")[:2]
    Fact.objects.filter(headline=copy).update(story=one.story)
    reply = api.read(f"headlines/{one.pk}/similar/", limit=100)
    assert [topic["id"] for topic in reply["topics"]] == [topics["vaksin"].pk]
    assert {row["title"].split()[0] for row in reply["results"]} == {"vaksin"}
    assert {one.pk, copy.pk}.isdisjoint(ids(reply))
    likeness = [row["likeness"] for row in reply["results"]]
    assert likeness == sorted(likeness, reverse=True)
    narrowed = api.read(f"headlines/{one.pk}/similar/", to=DAY)["results"]
    assert {row["published_on"] for row in narrowed} == {DAY.isoformat()}


def test_sketches_find_the_closest_among_more_than_are_read(api, topics, monkeypatch):
    monkeypatch.setattr(meaning, "CANDIDATES", 5)
    (twin,) = store([Headline.objects.get(pk=(pk := topics["mudik"].typical[0])).title + " lagi"])
    store(titles("korupsi"))
    assert ids(api.read(f"headlines/{pk}/similar/"))[0] == twin


def test_search_finds_headlines_and_topics_with_the_real_model(api):
    texts = [title for subject in FOUR for title in titles(subject)]
    store([*texts, "Harga beras naik di pasar"], model=Model.load())
    survey(monitor(public=True))
    assert api.read("search/", about="harga beras naik")["results"][0]["title"] == "Harga beras naik di pasar"
    assert "banjir" in api.read("search/", about="banjir sungai meluap")["topics"][0]["words"]


@pytest.mark.parametrize(
    "about", [{}, {"about": " "}, {"about": "?!"}, {"about": "a" * 201}, {"about": "a\0"}]
)
def test_search_needs_a_few_words(api, about):
    assert "about" in api.read("search/", 400, **about)


@pytest.mark.parametrize(("slug", "public"), [("secret", False), ("sample", True)])
def test_private_and_invented_headlines_and_topics_do_not_leak(
    api, viewer, topics, slug, public, monkeypatch
):
    theirs = surveyed(slug, public)["banjir"]
    ours = topics["banjir"].typical[0]
    monkeypatch.setattr(meaning, "of_text", lambda text: meaning.of_headline(ours))
    for reply in (api.read(f"headlines/{ours}/similar/", limit=100), api.read("search/", about="banjir")):
        assert {topic["monitor"] for topic in reply["topics"]} == {"dengue"}
        assert {fact.monitor.slug for fact in Fact.objects.filter(headline__in=ids(reply))} == {"dengue"}
    api.read(f"headlines/{theirs.typical[0]}/similar/", 404)
    if public:
        assert api.ids(topic=theirs.pk) == []
        api.read("topics/", 404, topic=theirs.pk)
    else:
        assert api.read("topics/", 400, topic=theirs.pk) == {"topic": [f"Unknown value: {theirs.pk}."]}
        api.read("search/", 400, about="banjir", monitor=slug)
    assert theirs.pk in ids(viewer.read("topics/", monitor=slug))


def test_the_number_of_queries_does_not_grow_with_the_topics(api, topics, django_assert_max_num_queries):
    with django_assert_max_num_queries(11):
        api.read("topics/", monitor="dengue")
