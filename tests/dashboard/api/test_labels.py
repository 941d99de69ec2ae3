from datetime import timedelta

import pytest

from tests import factories as make
from tests.factories import DAY

VACCINES = {"monitor": "immunisation"}


@pytest.fixture
def news(db):
    for count, place, week, stance, concerns in [
        (6, "ID-JB", 0, "neutral", []),
        (3, "ID-JB", 0, "anti", ["side-effect"]),
        (1, "ID-JB", 0, "pro", ["side-effect", "religious"]),
        (2, "ID-BA", 1, "pro", ["side-effect"]),
    ]:
        for _ in range(count):
            labels = {"stance": [stance], "concerns": concerns}
            make.labelled(
                monitors=["immunisation"], places=[place], day=DAY + timedelta(7 * week), labels=labels
            )


def by(key, rows):
    return {row[key]: row for row in rows}


@pytest.mark.parametrize("narrowed", [{}, {"q": "berita"}], ids=["from counts", "from facts"])
def test_a_labels_share_is_given_by_province_period_and_stance(api, news, narrowed):
    found = api.read("labels/", of="concerns", **VACCINES, **narrowed)
    assert (found["chosen"], found["headlines"], found["settled"]) == ("side-effect", 12, True)
    label = by("value", found["labels"])["side-effect"]
    assert (label["name"], label["share"]) == ("side effects", 0.5)
    assert label["stance"] == {"anti": 3, "neutral": 0, "pro": 3}
    provinces = by("code", found["provinces"])
    assert [(provinces[code]["labelled"], provinces[code]["share"]) for code in ("ID-JB", "ID-BA")] == [
        (4, 0.4),
        (2, None),
    ]
    assert [(one["labelled"], one["headlines"]) for one in found["periods"]] == [(4, 10), (2, 2)]


def test_the_filter_narrows_by_other_sets_only(api, news):
    found = api.read("labels/", of="stance:pro", label="stance:anti,concerns:side-effect", **VACCINES)
    assert (found["headlines"], [one["headlines"] for one in found["labels"]]) == (6, [3, 0, 3])


@pytest.mark.parametrize("asked", [{"of": "mood"}, {"of": "stance:angry"}, {"monitor": "dengue"}])
def test_a_set_or_label_that_the_monitor_lacks_is_refused(api, asked):
    assert "of" in api.read("labels/", status=400, **VACCINES | asked)


def test_a_label_too_rare_to_score_reaches_staff_only(api, viewer, news, scored_as_shipped):
    scored_as_shipped["concerns"].remove("religious")
    for path in ("monitors/", "labels/", "headlines/", "headlines.csv"):
        for client in (api, viewer):
            reply = client.get(f"/api/v1/{path}", {"of": "concerns", **VACCINES}).getvalue()
            assert (b"side-effect" in reply, b"religious" in reply) == (True, client is viewer), path
    assert api.read("labels/", of="concerns", **VACCINES)["withheld"] == 1
    api.read("labels/", status=400, of="concerns:religious", **VACCINES)
    api.read("map/", status=400, label="concerns:religious", **VACCINES)
    assert viewer.read("map/", label="concerns:religious", **VACCINES)["total"]["headlines"] == 1
