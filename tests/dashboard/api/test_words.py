import datetime
import random

import pytest

from apps.analysis.corrections import correct
from apps.dashboard.words import sampling
from tests import factories as make
from tests.factories import DAY

WEEK = {"monitor": "dengue", "first": DAY, "to": DAY + datetime.timedelta(6)}
EARLIER = DAY - datetime.timedelta(7)


def counted(rows, name="phrase"):
    return [(row[name], row["headlines"], row["negative"]) for row in rows]


def test_frequent_phrases_follow_the_filter_and_are_written_as_in_the_titles(api):
    make.labelled("Kasus DBD, Bandung", places=["ID-JB"])
    make.labelled("Kasus DBD, Garut", sentiment="positive", places=["ID-JB"])
    make.labelled("Kasus DBD, Bali", places=["ID-BA"])

    assert counted(api.read("words/")["frequent"]) == [("Kasus DBD", 3, 2)]
    assert counted(api.read("words/", province="ID-JB", size=1)["frequent"]) == [
        ("DBD", 2, 1),
        ("Kasus", 2, 1),
    ]


def test_rising_phrases_are_set_against_the_four_weeks_before(api):
    for n in range(20):
        make.labelled(f"Pasar, desa{n}" if n else "Fogging, desa", day=EARLIER)
        make.labelled(f"{'Fogging' if n < 12 else 'Wolbachia'}, kota{n}")

    reply = api.read("words/", **WEEK)

    assert {row["phrase"]: row["ratio"] for row in reply["rising"]} == {"Fogging": 12, "Wolbachia": None}
    assert reply["baseline"].items() >= {"from": "2024-02-05", "to": "2024-03-03", "headlines": 20}.items()
    assert api.read("words/").items() >= {"rising": [], "baseline": None}.items()


def test_a_phrase_lists_exactly_the_headlines_that_it_counts(api):
    draw = random.Random(1)
    words = ["Vaksin", "divaksin", "vaksinasi", "COVID", "19", "Café", "cafe", "di", "tidak", "A&B"]
    for _ in range(40):
        joints = draw.choices([" ", " ", " ", "-", ", ", " - ", ": ", "\u2019"], k=6)
        make.labelled("".join(draw.choice(words) + joint for joint in joints))

    for size in (1, 2):
        rows = api.read("words/", size=size)["frequent"]
        assert len(rows) > 4
        for row in rows:
            assert len(api.ids(phrase=row["phrase"])) == row["headlines"], row["phrase"]


def test_a_large_selection_is_estimated_from_a_sample_that_holds_still(api, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 15)
    for n in range(30):
        make.labelled(f"Fogging, kota{n}")

    reply = api.read("words/")

    assert 0 < reply["sample"] < reply["headlines"] == 30
    assert counted(reply["frequent"]) == [("Fogging", 30, 30)]
    assert api.read("words/") == reply


def test_the_most_named_count_each_headline_once_and_follow_corrections(api):
    first = make.naming("Jokowi: Jokowi Tegur Kemenkes", {"Jokowi": "PERSON", "Kemenkes": "ORGANISATION"})
    second = make.naming("JOKOWI ke Bali", {"JOKOWI": "PERSON", "Bali": "PLACE"})
    third = make.naming("Budi dan Jokowi", {"Budi": "PERSON", "Jokowi": "PERSON"})
    correct([first.pk], None, {"sentiment": ["positive"]})

    reply = api.read("entities/")

    assert counted(reply["people"], "name") == [("Jokowi", 3, 2), ("Budi", 1, 1)]
    assert counted(reply["organisations"], "name") == [("Kemenkes", 1, 0)]
    assert set(api.ids(entity="jokowi")) == {first.pk, second.pk, third.pk}


def test_a_watched_name_counts_all_its_spellings_and_has_a_course(api):
    make.monitor(watched_names="Sinovac\nAstraZeneca, Astra Zeneca\n\nsinovac\n?")
    make.labelled("Astra Zeneca tiba", day=EARLIER)
    make.labelled("AstraZeneca atau Astra-Zeneca")
    make.labelled("Vaksin astrazeneca aman", sentiment="positive")
    make.labelled("Astra bagikan Zeneca")

    named, silent = api.read("names/", course_from=EARLIER, **WEEK)["results"]

    assert counted([named, silent], "name") == [("AstraZeneca", 2, 1), ("Sinovac", 0, 0)]
    assert [period["headlines"] for period in named["periods"]] == [1, 2]


def test_a_watched_name_has_the_topics_nearest_to_its_headlines(api):
    make.monitor(watched_names="Sinovac")
    make.topic("harga", [0, 1, 0])
    make.topic("halal", [1, 0.2, 0])
    make.topic("hoaks", [1, 0, 0], hidden=True)
    make.embed(make.labelled("Sinovac halal"), [1, 0, 0])
    make.embed(make.labelled("Harga naik"), [0, 1, 0])

    (named,) = api.read("names/")["results"]

    assert [topic["name"] for topic in named["topics"]] == ["halal", "harga"]


@pytest.mark.parametrize("path", ["words/", "entities/", "names/"])
def test_a_monitor_without_news_gives_empty_lists(api, path):
    reply = api.read(path, **WEEK)

    assert not any(value for value in reply.values() if isinstance(value, list))


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        ("words/", "size", 5),
        ("entities/", "limit", 0),
        ("names/", "phrase", "a"),
        ("names/", "course_from", "x"),
    ],
)
def test_a_bad_option_is_named(api, path, name, value):
    assert list(api.read(path, status=400, **{name: value})) == [name]
