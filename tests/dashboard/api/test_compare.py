import datetime

import pytest

from apps.dashboard.tallies import Tally
from apps.dashboard.words.compare import difference
from apps.ingest import coverage
from tests import factories as make
from tests.factories import DAY

NEXT_DAY = DAY + datetime.timedelta(1)


def news(negative, others, **fields):
    tones = ["negative"] * negative + ["neutral"] * others
    return [make.labelled(sentiment=tone, **fields) for tone in tones]


def test_the_interval_of_a_difference_is_newcombes():
    """The first example in his 1998 paper: 56/70 less 48/80."""
    assert difference(Tally(48, 32), Tally(56, 14)) == {"share": 0.2, "low": 0.0524, "high": 0.3339}


def test_provinces_have_the_maps_figures_and_too_few_headlines_no_difference(api):
    news(2, 8, places=["ID-JB"])
    news(9, 1, places=["ID-BA"])
    news(1, 0, places=["ID-AC"])

    sides = api.read("compare/", by="province", sides="ID-JB,ID-BA,ID-AC")["sides"]

    mapped = {row["code"]: row for row in api.read("map/")["provinces"]}
    for side in sides:
        assert all(side[key] == mapped[side["key"]][key] for key in ("name", "headlines", "share_low"))
    assert [side["difference"] and side["difference"]["share"] for side in sides] == [None, 0.7, None]


def test_other_filters_apply_to_every_side_and_a_private_outlet_keeps_its_name(api):
    news(1, 2, media=make.outlet(name="Kabar"))
    news(1, 0, media=make.outlet("rahasia.example", name="Rahasia"), monitors=["rahasia"])

    reply = api.read("compare/", by="media", sides=["kabar.example", "rahasia.example"], sentiment="neutral")

    assert [(side["name"], side["headlines"]) for side in reply["sides"]] == [
        ("Kabar", 2),
        ("rahasia.example", 0),
    ]


def test_a_period_with_a_gap_is_shown_but_not_compared(api):
    news(2, 8)
    news(7, 3, day=NEXT_DAY)
    coverage.record(make.monitor(), "file", [DAY, NEXT_DAY], "complete")

    sides = f"{DAY}/{DAY},{NEXT_DAY}/{NEXT_DAY},{NEXT_DAY}/2024-03-06"
    _first, whole, gapped = api.read("compare/", by="period", sides=sides)["sides"]

    assert whole["difference"]["share"] == 0.5
    assert (gapped["negative_share"], gapped["whole"], gapped["difference"]) == (0.7, False, None)


def test_a_topic_is_shared_if_two_sides_have_a_share_in_it(api):
    both, one = make.topic("fogging", [1, 0]), make.topic("wolbachia", [0, 1])
    make.sort(news(2, 8, places=["ID-JB"]) + news(6, 4, places=["ID-BA"]), both)
    make.sort(news(0, 10, places=["ID-JB"]) + news(1, 0, places=["ID-BA"]), one)

    (topic,) = api.read("compare/", by="province", sides="ID-JB,ID-BA")["topics"]

    assert topic["name"] == "fogging"
    assert [side["negative_share"] for side in topic["sides"]] == [0.2, 0.6]


def test_monitors_share_the_topics_that_mean_the_same(api):
    for slug, name, centre in [
        ("dengue", "vaksin", [1, 0.1, 0]),
        ("dengue", "fogging", [0, 1, 0]),
        ("measles", "vaccine", [1, 0, 0.1]),
        ("measles", "school", [0, 0.5, 1]),
    ]:
        make.sort(news(5, 5, monitors=[slug]), make.topic(name, centre, slug))

    (topic,) = api.read("compare/", by="monitor", sides="dengue,measles,immunisation")["topics"]

    assert [side["topic"] and side["topic"]["name"] for side in topic["sides"]] == ["vaksin", "vaccine", None]


def test_a_private_monitor_is_a_side_only_for_those_who_may_see_it(api, viewer):
    make.monitor("rahasia", public=False)

    refusal = api.read("compare/", status=400, by="monitor", sides="dengue,rahasia")

    assert refusal == api.read("compare/", status=400, by="monitor", sides="dengue,nothing")
    assert len(viewer.read("compare/", by="monitor", sides="dengue,rahasia")["sides"]) == 2


@pytest.mark.parametrize(
    ("by", "sides"),
    [
        ("province", "ID-JB,ID-JB"),
        ("province", "ID-JB,ID-BA,ID-AC,ID-JK,ID-JT"),
        ("province", "ID-JB,Bali"),
        ("period", "2024-03-04,2024-03-05"),
        ("period", "2024-03-04/2024-03-01,2024-03-05/2024-03-06"),
        ("media", "a,\0"),
        ("monitor", "dengue,sample"),
    ],
)
def test_bad_sides_are_refused(api, by, sides):
    make.monitor("sample", public=True)

    assert list(api.read("compare/", status=400, by=by, sides=sides)) == ["sides"]
