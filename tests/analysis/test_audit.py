import random

import pytest
from django.contrib.auth.models import AnonymousUser

from apps.analysis import audit
from apps.analysis.corrections import MARKED, correct, off_topic
from apps.analysis.models import Audit, LabelSet
from tests import factories as make

pytestmark = pytest.mark.django_db


def audited(count, staff, slug="dengue", label_set="sentiment", **fields):
    rows = [make.labelled(monitors=[slug], **fields) for _ in range(count)]
    Audit.objects.bulk_create(Audit(monitor=make.monitor(slug), set_id=label_set, headline=r) for r in rows)
    correct([row.pk for row in rows], None, {label_set: staff})
    return rows


def result(label_set="sentiment"):
    return audit.agreement(make.monitor(), LabelSet.objects.get(slug=label_set))


def test_agreement_has_an_interval_and_a_confusion_matrix():
    audited(8, ["negative"], sentiment="negative")
    audited(2, ["neutral"], sentiment="positive")
    found = result()
    assert (found.agreed, found.checked, found.share) == (8, 10, 0.8)
    assert (found.low, found.high) == pytest.approx((0.490, 0.943), abs=0.001)
    assert found.rows == [("negative", [8, 0, 0]), ("neutral", [0, 0, 2]), ("positive", [0, 0, 0])]


def test_only_drawn_answered_and_on_topic_headlines_count():
    _kept, stray = audited(2, ["negative"])
    audited(1, None)
    correct([stray.pk], None, {off_topic("dengue"): MARKED})
    correct([make.labelled().pk], None, {"sentiment": ["positive"]})
    assert (result().checked, result().agreed, result().off_topic) == (1, 1, 1)


def test_several_labels_agree_only_if_all_do():
    audited(1, ["pharma", "rushed"], label_set="concerns", labels={"concerns": ["rushed", "pharma"]})
    audited(1, ["rushed"], label_set="concerns", labels={"concerns": ["pharma"]})
    audited(1, [], label_set="concerns", labels={"concerns": []})
    found = result("concerns")
    assert (found.agreed, found.checked) == (2, 3)
    rows = dict(found.rows)
    assert (rows["rushed or untested"], rows["makers' motives"]) == ([1, 1, 0], [1, 0, 1])


def test_the_public_get_only_large_enough_audits_of_real_public_monitors(monkeypatch):
    monkeypatch.setattr(audit, "ENOUGH", 2)
    make.monitor("sample", public=True)
    for slug, count in {"dengue": 2, "measles": 1, "secret": 2, "sample": 2}.items():
        audited(count, ["negative"], slug)
    assert [found.monitor.slug for found in audit.published(AnonymousUser())] == ["dengue"]


@pytest.mark.parametrize("guesses", [2000, 8])
def test_every_headline_can_be_drawn_those_already_corrected_too(monkeypatch, guesses):
    monkeypatch.setattr(audit, "GUESSES", guesses)
    random.seed(0)
    rows = [make.labelled(confidence=n / 10) for n in range(6)]
    for _ in range(10):
        make.labelled(monitors=["measles"])
    correct([rows[0].pk], None, {"sentiment": ["positive"]})
    dengue, sentiment, drawn = make.monitor(), LabelSet.objects.get(slug="sentiment"), set()
    for _ in range(40):
        audit.draw(dengue, sentiment, 3)
        assert audit.unanswered(dengue, sentiment).count() == 3
        drawn.update(Audit.objects.values_list("headline", flat=True))
        Audit.objects.all().delete()
    assert drawn == {row.pk for row in rows}
