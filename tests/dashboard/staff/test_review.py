from datetime import date, timedelta

import pytest
from django.utils import timezone

from apps.analysis.corrections import MARKED, correct, off_topic, staff_word
from apps.analysis.models import Audit, Correction, LabelSet
from apps.dashboard.models import Claim
from tests import factories as make

AUDIT = "monitor=dengue&order=audit"


def doubtful(count):
    return [make.labelled(confidence=0.4 + n / 100).pk for n in range(count)]


def say(client, pk, label, seen=None, **more):
    return client.call("save", id=pk, changes={"sentiment": [label]}, seen={"sentiment": seen}, **more)


def test_the_least_confident_come_first_and_those_dealt_with_never(curator):
    sure, unsure, done, stray = (make.labelled(confidence=n).pk for n in (0.9, 0.5, 0.4, 0.3))
    make.labelled(confidence=0.1, monitors=["measles"])
    correct([done], None, {"sentiment": ["negative"]})
    correct([stray], None, {off_topic("dengue"): MARKED})
    assert curator.take() == [unsure, sure]


def test_the_newest_come_first_within_the_dashboards_filter(curator):
    days = [date(2024, 3, 1), None, date(2024, 3, 9)]
    old, undated, new = (make.labelled(day=day, places=["ID-JB"]).pk for day in days)
    make.labelled(places=["ID-BA"])
    assert curator.take(10, "monitor=dengue&order=newest&province=ID-JB") == [new, old, undated]


def test_a_set_that_no_model_answers_can_be_labelled(curator):
    tone = LabelSet.objects.create(slug="tone", name="Tone", labels=["calm", "loud"], multi=True)
    tone.monitors.add(make.monitor())
    row, query = make.labelled(), "monitor=dengue&set=tone"
    [card] = curator.cards(10, query)
    assert card["model"] is None
    curator.call("save", query, id=row.pk, changes={"tone": []}, seen=card["words"])
    assert staff_word(row.pk, "tone") == []


def test_two_people_get_different_headlines_until_one_leaves_or_lapses(curator, colleague):
    ids = doubtful(5)
    assert (curator.take(2), colleague.take(2), curator.take(2)) == (ids[:2], ids[2:4], ids[4:])
    curator.call("leave", holder=curator.holder)
    assert colleague.take(2) == ids[:2]
    Claim.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert curator.take() == ids


def test_a_link_opens_on_its_headline_even_if_it_is_reviewed(curator):
    ids = doubtful(2)
    correct(ids[1:], None, {"sentiment": ["neutral"]})
    assert curator.get(f"/admin/review/?headline={ids[1]}").url.endswith(f"?monitor=dengue&headline={ids[1]}")
    assert curator.take(first=ids[1]) == ids[::-1]


def test_a_colleagues_answer_is_shown_instead_of_overwritten(curator, colleague):
    [pk] = doubtful(1)
    say(colleague, pk, "neutral")
    refused = say(curator, pk, "positive")
    assert refused.status_code == 409
    assert "colleague" in refused.json()["error"]
    assert refused.json()["cards"][0]["words"]["sentiment"] == ["neutral"]
    assert say(curator, pk, "positive", seen=["neutral"]).status_code == 200


def test_an_answer_reaches_all_copies_and_one_undo_takes_it_back(curator, colleague):
    ids = [make.labelled(story=-7).pk for _ in range(3)]
    make.labelled()
    assert curator.cards(1, first=ids[0])[0]["copies"] == 2
    batch = say(curator, ids[0], "positive", copies=True).json()["batch"]
    colleague.call("undo", id=ids[0], batch=batch)
    assert sorted(Correction.objects.values_list("headline", flat=True)) == ids
    curator.call("undo", id=ids[0], batch=batch)
    assert [staff_word(pk, "sentiment") for pk in ids] == [None] * 3


def test_an_audit_is_blind_and_kept_apart_from_the_other_queues(curator, colleague):
    ids = doubtful(6)
    cards = curator.cards(2, AUDIT + "&sentiment=positive")
    drawn = {card["id"] for card in cards}
    assert [(card["model"], card["confidence"]) for card in cards] == [(None, None)] * 2
    curator.call("leave", holder=curator.holder)
    assert set(colleague.take()) == set(ids) - drawn
    assert set(curator.take(2, AUDIT)) == drawn, "skipping must not shake a headline off"
    assert Audit.objects.count() == 2
    say(curator, min(drawn), "negative")
    assert "1 of 1 headlines" in curator.get("/admin/audit/").text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"changes": {"sentiment": ["angry"]}}, 400),
        ({"changes": {"sentiment": "neutral"}}, 400),
        ({"changes": {"off_topic:measles": MARKED}, "seen": {"off_topic:measles": None}}, 400),
        ({"seen": {}}, 400),
        ({"id": 10**30}, 400),
        ({"id": 0}, 404),
    ],
)
def test_a_bad_save_is_refused(curator, body, status):
    good = {"id": make.labelled().pk, "changes": {"sentiment": ["neutral"]}, "seen": {"sentiment": None}}
    assert curator.call("save", **good | body).status_code == status
    assert not Correction.objects.exists()


@pytest.mark.parametrize(
    ("query", "fault"), [("from=soon", "From:"), ("order=x", "Order:"), ("monitor=x", "no such")]
)
def test_a_bad_address_is_explained(curator, query, fault):
    assert fault in curator.get(f"/admin/review/?{query}", follow=True).text
