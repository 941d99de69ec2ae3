import copy

import pytest

from apps.analysis.analyse import analyse, relabel_all
from apps.analysis.corrections import correct
from apps.analysis.learning import adoption, applying, fitting
from apps.analysis.learning.examples import split
from apps.analysis.learning.inputs import shipped_encoder
from apps.analysis.models import Fact, Label, LabelSet
from apps.analysis.models.learning import Head
from apps.analysis.tasks import learn
from apps.ingest.models import Headline, Todo
from newsmonitor.errors import UserError
from tests.learning import adopt, labeller, read, subject_set, teach, trained
from tests.subjects import titles

pytestmark = pytest.mark.django_db

SUBJECTS = {"banjir": ["banjir"], "vaksin": ["vaksin"]}
# What no model would say of itself.
CONTRARY = {"banjir": ["positive"], "vaksin": ["negative"]}


def said(ids, slug="subject"):
    labels = Label.objects.filter(headline__in=ids, set=slug).order_by("headline")
    return [label.model_values for label in labels]


def test_corrections_teach_sentiment_once_adopted_and_until_rolled_back():
    sentiment, floods = LabelSet.objects.get(pk="sentiment"), read(titles("banjir", 10, seed=1))
    teach("sentiment", CONTRARY)
    before = said(floods, "sentiment")
    head = trained(sentiment)
    assert head.report["better"]
    assert head.report["new"]["f1"][0] > head.report["current"]["f1"][0] + 0.2
    assert not set(head.fitted_on) & {row.key for row in split(sentiment).test}
    assert said(floods, "sentiment") == before

    correct(floods[:1], None, {"sentiment": ["neutral"]})
    adopt(head)
    later = read(titles("banjir", 2, seed=2))
    tones = Fact.objects.filter(headline__in=floods + later).order_by("headline")
    assert [fact.sentiment for fact in tones] == ["neutral"] + ["positive"] * 11

    adoption.roll_back(head, shipped_encoder())
    learn()
    assert said(floods, "sentiment") == before
    assert not Label.objects.filter(version__startswith="head").exists()


def test_a_model_that_is_no_better_is_adopted_only_if_staff_insist_and_they_can_go_back():
    label_set = subject_set()
    teach("subject", SUBJECTS)
    adopt(first := trained(label_set))
    second = trained(label_set)
    with pytest.raises(UserError, match="not known to be better"):
        adopt(second)
    adopt(second, anyway=True)
    assert adoption.in_use(label_set) == second
    for _click in range(2):
        adoption.roll_back(second, shipped_encoder())
    assert adoption.in_use(label_set) == first


def test_a_new_set_orders_the_queue_when_trained_and_counts_when_adopted():
    label_set = subject_set()
    floods, elsewhere = read(titles("banjir", 3, seed=1)), read(["banjir"], monitors=["measles"])
    teach("subject", SUBJECTS)
    head = trained(label_set)
    assert [size for size, _score in head.report["curve"]][-1] == len(head.fitted_on)
    assert said(floods) == [None] * 3
    assert Label.objects.filter(headline__in=floods, set=label_set, confidence__gt=0.5).count() == 3
    assert label_set.public_labels == []

    adopt(head)
    assert [fact.labels for fact in Fact.objects.filter(headline__in=floods)] == [["subject:banjir"]] * 3
    assert said(elsewhere) == []
    assert LabelSet.objects.get(pk="subject").public_labels == ["banjir", "vaksin"]

    Headline.objects.filter(pk=floods[0]).update(title=titles("vaksin")[0], todo=Todo.LABEL)
    analyse(labeller())
    assert said(floods[:1]) == [["vaksin"]]


def test_a_set_with_several_labels_learns_each_and_none():
    label_set = subject_set(multi=True)
    unseen = [read(titles(subject, 1, seed=1))[0] for subject in ("banjir", "vaksin", "korupsi")]
    teach("subject", {"banjir": ["banjir", "vaksin"], "vaksin": ["vaksin"], "korupsi": []}, count=30)
    adopt(trained(label_set))
    assert said(unseen) == [["banjir", "vaksin"], ["vaksin"], []]


def test_one_class_only_fails_with_its_counts():
    label_set = subject_set()
    teach("subject", {"banjir": ["banjir"]}, count=10)
    head = trained(label_set)
    assert head.state == Head.State.FAILED
    assert "needs two labels with 5 each" in head.problem
    assert "vaksin 0" in head.problem


def test_a_new_encoder_gets_a_new_head_unasked():
    label_set, floods = subject_set(), read(titles("banjir", 3, seed=1))
    teach("subject", SUBJECTS, count=20)
    adopt(old := trained(label_set))
    successor = copy.copy(labeller())
    successor.model = copy.copy(successor.model)
    successor.encoder = successor.model.encoder = "successor"

    relabel_all(successor)
    assert said(floods) == [["banjir"]] * 3
    fitting.fit_waiting(successor.model)
    while applying.relabel_batch(successor.model):
        pass
    new = adoption.in_use(label_set)
    assert (new != old, new.renews) == (True, True)
    assert set(label_set.answers.values_list("version", flat=True)) == {new.version}
    assert said(floods) == [["banjir"]] * 3
