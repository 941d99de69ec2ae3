from datetime import date, timedelta

import pytest
from django.utils import timezone

from apps.ingest import coverage
from tests import factories as make
from tests.factories import DAY

WEEK = {"first": DAY, "to": DAY + timedelta(6)}


def collect(first, days, status="complete"):
    coverage.record(make.monitor(), "file", [first + timedelta(n) for n in range(days)], status)


def news(negative, positive, **fields):
    for sentiment in ["negative"] * negative + ["positive"] * positive:
        make.labelled(sentiment=sentiment, places=["ID-BA"], **fields)


def bali(api, **parameters):
    return next(row for row in api.read("map/", **parameters)["provinces"] if row["code"] == "ID-BA")


def dengue(api):
    return next(row for row in api.read("monitors/")["results"] if row["slug"] == "dengue")


def test_an_empty_monitor_has_all_provinces_and_no_periods(api):
    assert [row["headlines"] for row in api.read("map/")["provinces"]] == [0] * 38
    assert api.read("timeline/")["periods"] == []
    assert api.read("peak/") == {"headlines": 0, "per_million": 0}


def test_a_share_needs_enough_headlines_and_comes_with_its_interval(api):
    news(2, 7)
    assert bali(api)["negative_share"] is None
    news(1, 0)
    row = bali(api)
    assert (row["negative_share"], row["share_low"], row["share_high"]) == (0.3, 0.1078, 0.6032)
    assert row["per_million"] == pytest.approx(1e7 / row["population"], abs=0.001)


def test_a_change_is_given_only_between_whole_periods(api):
    news(2, 8, day=DAY - timedelta(1))
    news(7, 3)
    collect(DAY - timedelta(6), 13)
    assert bali(api, **WEEK)["change"] is None
    collect(DAY - timedelta(7), 1)
    assert bali(api, **WEEK)["change"] == 0.5


def test_a_month_is_compared_with_the_month_before(api):
    previous = api.read("map/", first="2024-03-01", to="2024-03-31")["previous"]
    assert (previous["from"], previous["to"]) == ("2024-02-01", "2024-02-29")


def test_the_map_says_how_many_headlines_of_its_days_wait(api):
    for fields in [{}, {}, {"day": DAY - timedelta(1)}, {"monitors": ["measles"]}]:
        make.headline(**fields)
    assert api.read("map/", monitor="dengue", **WEEK)["pending"] == 2


def test_the_timeline_tells_gaps_from_days_without_news(api):
    for n, status in enumerate(["complete", "incomplete", "missed"]):
        collect(DAY + timedelta(n), 1, status)
    periods = api.read("timeline/", monitor="dengue", first=DAY, to=DAY + timedelta(3))["periods"]
    assert [(row["coverage"], row["whole"], row["headlines"]) for row in periods] == [
        ("complete", True, 0),
        ("incomplete", True, 0),
        ("missed", False, 0),
        ("not_collected", False, 0),
    ]


def test_a_week_that_is_running_or_cut_short_is_not_whole(api):
    collect(DAY, 7)
    (cut,) = api.read("timeline/", monitor="dengue", interval="week", first=DAY, to=DAY)["periods"]
    assert (cut["coverage"], cut["days_collected"], cut["days"], cut["whole"]) == ("incomplete", 1, 7, False)
    collect(today := timezone.localdate(), 1)
    (running,) = api.read("timeline/", monitor="dengue", first=today, to=today)["periods"]
    assert (running["coverage"], running["whole"]) == ("running", False)


def test_bounds_far_outside_the_news_give_the_days_with_news(api):
    make.labelled()
    periods = api.read("timeline/", first="1900-01-01", to="2999-12-31")["periods"]
    assert [row["start"] for row in periods] == [str(DAY)]


def test_a_timeline_too_long_to_draw_is_refused(api):
    make.labelled()
    make.labelled(day=date(1970, 1, 1))
    assert "interval" in api.read("timeline/", status=400)
    assert len(api.read("timeline/", interval="month")["periods"]) == 651


def test_the_sample_is_the_default_until_a_real_monitor_has_news(api):
    make.monitor("sample", public=True)
    make.labelled(monitors=["sample"])
    assert api.read("map/")["invented"]
    make.labelled()
    assert api.read("map/")["monitor"] == "dengue"
    assert [row["slug"] for row in api.read("monitors/")["results"] if row["default"]] == ["dengue"]


def test_the_opening_week_is_the_last_whole_one_with_news(api):
    today = timezone.localdate()
    make.labelled(day=today)
    assert dengue(api)["opening_week"] == str(today - timedelta(today.weekday()))
    make.labelled(day=DAY + timedelta(2))
    make.labelled(day=DAY + timedelta(8))
    assert dengue(api)["opening_week"] == str(DAY + timedelta(7))
    collect(DAY, 10)
    row = dengue(api)
    assert (row["opening_week"], row["first_day"], row["last_day"]) == (str(DAY), "2024-03-06", str(today))


@pytest.mark.parametrize(
    "path", ["monitors/", "map/", "timeline/", "peak/", "regencies/", "media/", "headlines/"]
)
def test_the_number_of_queries_does_not_grow_with_the_rows(api, django_assert_max_num_queries, path):
    for n in range(12):
        make.labelled(places=["32.04"], media=make.outlet(f"{n}.example"), day=DAY + timedelta(n))
    with django_assert_max_num_queries(8):
        api.read(path, monitor="dengue", fold="story")


def test_a_monitor_is_collecting_until_its_first_collection_ends(api, settings):
    assert not dengue(api)["collecting"]
    settings.OFFLINE = False
    assert dengue(api)["collecting"]
    make.monitor(collected_at=timezone.now())
    assert not dengue(api)["collecting"]
