import threading
from datetime import date

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.analysis.analyse import analyse, relabel_all
from apps.analysis.corrections import MARKED, Stale, Via, correct, off_topic, retag, revert, staff_word
from apps.analysis.labeller import Labeller
from apps.analysis.models import Correction, Fact
from apps.ingest import applying
from apps.ingest.models import Headline, Todo
from apps.ingest.store import Item, store
from tests import factories as make

pytestmark = pytest.mark.django_db

POSITIVE, NEUTRAL = {"sentiment": ["positive"]}, {"sentiment": ["neutral"]}


@pytest.fixture
def user():
    return User.objects.create(username="curator")


def shown(row):
    facts = Fact.objects.filter(headline=row)
    return {fact.monitor.slug: (fact.sentiment, sorted(fact.tags)) for fact in facts}


def test_the_history_says_who_changed_what(user):
    row = make.labelled()
    correct([row.pk], user, POSITIVE)
    correct([row.pk], user, NEUTRAL, via=Via.QUEUE)
    assert correct([row.pk], user, NEUTRAL) == []
    assert list(Correction.objects.order_by("pk").values_list("user", "via", "before", "after")) == [
        (user.pk, "api", None, ["positive"]),
        (user.pk, "queue", ["positive"], ["neutral"]),
    ]


def test_a_bulk_edit_takes_as_many_queries_as_a_single_one(user):
    ids = [make.labelled().pk for _ in range(12)]
    changes = POSITIVE | {"provinces": ["ID-BA"], off_topic("dengue"): MARKED}
    with CaptureQueriesContext(connection) as one:
        correct(ids[:1], user, changes)
    with CaptureQueriesContext(connection) as many:
        assert len(correct(ids[1:], user, changes)) == 33
    assert len(many) == len(one)


@pytest.mark.parametrize(
    "changes",
    [
        {"sentiment": ["angry"]},
        {"sentiment": ["negative", "positive"]},
        {"sentiment": []},
        {"provinces": ["Bali"]},
        {"mood": ["good"]},
        {"off_topic:nothing": MARKED},
    ],
)
def test_a_bad_value_is_refused_with_all_that_came_with_it(user, changes):
    with pytest.raises(ValidationError):
        correct([make.labelled().pk], user, {"stance": ["pro"], **changes})
    assert not Correction.objects.exists()


def test_a_stale_edit_is_refused_and_names_the_colleague(user):
    row = make.labelled()
    correct([row.pk], user, POSITIVE)
    with pytest.raises(Stale, match="curator"):
        correct([row.pk], None, {"provinces": ["ID-BA"], **NEUTRAL}, seen={"sentiment": None})
    assert shown(row) == {"dengue": ("positive", [])}


def test_agreeing_with_a_colleague_or_editing_another_field_is_not_stale(user):
    row = make.labelled()
    correct([row.pk], user, POSITIVE)
    seen = {"sentiment": None, "provinces": None}
    assert correct([row.pk], None, POSITIVE, seen=seen) == []
    assert len(correct([row.pk], None, {"provinces": ["ID-BA"]}, seen=seen)) == 1


def test_copies_follow_unless_staff_told_them_something_else(user):
    row, copy, spoken_for = (make.labelled().pk for _ in range(3))
    correct([spoken_for], user, NEUTRAL)
    correct([row], user, POSITIVE, seen={"sentiment": None}, copies=[copy, spoken_for])
    assert [staff_word(pk, "sentiment") for pk in (copy, spoken_for)] == [["positive"], ["neutral"]]


def test_one_off_topic_mark_leaves_the_other(user):
    row = make.labelled(monitors=["dengue", "measles", "immunisation"])
    first = correct([row.pk], user, {off_topic("dengue"): MARKED})
    correct([row.pk], user, {off_topic("measles"): MARKED})
    assert shown(row).keys() == {"immunisation"}
    revert(first, user)
    assert shown(row).keys() == {"dengue", "immunisation"}


def test_applying_keywords_leaves_staffs_word_on_what_is_on_topic(user):
    stray, wanted = make.labelled("Kasus DBD naik"), make.labelled("Nyamuk merajalela")
    dengue = make.monitor()
    applying.apply(dengue)
    correct([stray.pk], user, {off_topic("dengue"): MARKED})
    assert len(correct([wanted.pk], user, {off_topic("dengue"): None})) == 1
    applying.apply(dengue)
    assert [staff_word(row.pk, off_topic("dengue")) for row in (stray, wanted)] == [MARKED, None]


def test_retagging_keeps_the_other_provinces_but_does_not_adopt_the_outlets(user):
    named = make.labelled(places=["ID-JB", "ID-BT"])
    regional = make.labelled(media=make.outlet(province_id="ID-JI"))
    retag([(named.pk, "ID-BT")], user, remove=True, via=Via.BULK)
    retag([(named.pk, "ID-BA"), (regional.pk, "ID-BA")], user, remove=False, via=Via.BULK)
    assert shown(named)["dengue"][1] == ["ID-BA:staff", "ID-JB:named"]
    assert shown(regional)["dengue"][1] == ["ID-BA:staff"]


def test_reverting_walks_back_through_several_edits(user):
    row = make.labelled(places=["ID-JB"])
    history = correct([row.pk], user, POSITIVE | {"provinces": []}) + correct([row.pk], user, NEUTRAL)
    assert {correction.via for correction in revert(history, user)} == {"revert"}
    assert shown(row) == {"dengue": ("negative", ["ID-JB:named"])}
    assert staff_word(row.pk, "sentiment") is None


def test_reverting_does_not_undo_a_later_edit(user):
    row, other = make.labelled(), make.labelled()
    first = correct([row.pk, other.pk], user, POSITIVE)
    correct([row.pk], user, NEUTRAL)
    with pytest.raises(Stale):
        revert(first, user)
    assert [staff_word(each.pk, "sentiment") for each in (row, other)] == [["neutral"], ["positive"]]


class Successor(Labeller):
    """The real model under a new version, calling everything positive. It can be held up mid-batch."""

    def __init__(self):
        super().__init__()
        self.version = "successor"
        self.busy, self.go_on = threading.Event(), threading.Event()

    def label(self, titles, languages=None):
        results = super().label(titles, languages)
        for result in results:
            result.answers["sentiment"] = result.answers["sentiment"]._replace(values=["positive"])
        self.busy.set()
        assert self.go_on.wait(10)
        return results


ITEM = Item("Banjir Bandang Terjang Garut, Lima Warga Tewas", "https://kabar.example/1", date(2024, 3, 4))
SAID = NEUTRAL | {"provinces": ["ID-BA"], off_topic("measles"): MARKED}


def imported():
    store([ITEM], [make.monitor("dengue"), make.monitor("measles")], from_file=True)
    return Headline.objects.get()


def assert_stands(row):
    assert shown(row) == {"dengue": ("neutral", ["ID-BA:staff"])}
    assert row.tags.get(province="ID-JB").removed


def test_corrections_survive_a_second_import_analysing_all_and_a_new_model(user):
    row = imported()
    analyse()
    correct([row.pk], user, SAID)

    assert imported() == row
    analyse()
    assert_stands(row)

    call_command("analyse", "--all")
    assert_stands(row)

    successor = Successor()
    successor.go_on.set()
    relabel_all(successor)
    assert_stands(row)
    label = row.labels.get(set="sentiment")
    assert (label.version, label.model_values) == ("successor", ["positive"])


def in_thread(work):
    def run():
        try:
            work()
        finally:
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("work", [analyse, relabel_all])
@pytest.mark.parametrize("first_time", [True, False])
def test_a_correction_made_while_a_worker_labels_the_headline_stands(user, work, first_time):
    row = imported()
    if not first_time:
        analyse()
        Headline.objects.mark(Todo.LABEL)
    successor = Successor()
    worker = in_thread(lambda: work(successor))
    assert successor.busy.wait(10)
    editor = in_thread(lambda: correct([row.pk], user, SAID))
    editor.join(0.2)  # Long enough to reach the worker's lock, or to slip past it if there were none.
    successor.go_on.set()
    worker.join()
    editor.join()
    assert_stands(row)
    assert row.labels.get(set="sentiment").version == "successor"


@pytest.mark.django_db(transaction=True)
def test_of_several_edits_at_once_only_one_is_saved(user):
    row, refused = make.labelled(), []

    def edit(label):
        try:
            correct([row.pk], user, {"sentiment": [label]}, seen={"sentiment": None})
        except Stale:
            refused.append(label)

    threads = [in_thread(lambda label=label: edit(label)) for label in ("negative", "neutral", "positive")]
    for thread in threads:
        thread.join()
    assert len(refused) == 2
    assert Correction.objects.get().after == [shown(row)["dengue"][0]]
