import random
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from apps.analysis.models import Embedding, Fact
from apps.analysis.models.topics import Survey, Topic
from apps.analysis.recount import forget, recount
from apps.analysis.topics import catalogue, merging, tasks
from apps.analysis.topics import survey as surveying
from apps.analysis.topics.survey import survey
from newsmonitor.errors import UserError
from tests.factories import monitor
from tests.subjects import FOUR, store, surveyed, titles, topic_of, vector

pytestmark = pytest.mark.django_db


def reading(slug="dengue"):
    """Each shown topic's name, with its titles."""
    return {
        entry.name: set(catalogue.facts_of([entry.id]).values_list("headline__title", flat=True))
        for entry in catalogue.shown(monitor(slug))
    }


def edit(topic, **fields):
    Topic.objects.filter(pk=topic.pk).update(**fields)


def merge(*topics):
    return merging.merge(Topic.objects.filter(pk__in=[topic.pk for topic in topics]))


def test_the_same_headlines_give_the_same_topics_in_any_order():
    texts = [title for subject in FOUR for title in titles(subject)]
    store(texts, "one")
    store(random.Random(0).sample(texts, len(texts)), "other")
    for slug in ("one", "other"):
        survey(monitor(slug))
    assert len(reading("one")) == 4
    assert reading("one") == reading("other")


def test_a_second_survey_changes_nothing():
    surveyed()
    before = list(Topic.objects.order_by("pk").values()), set(Fact.objects.values_list("pk", "topic"))
    survey(monitor())
    assert (
        list(Topic.objects.order_by("pk").values()),
        set(Fact.objects.values_list("pk", "topic")),
    ) == before


def test_headlines_outside_the_sample_are_sorted_too(monkeypatch):
    for name, value in {"SAMPLE": 200, "NEWEST": 200, "BATCH": 150}.items():
        monkeypatch.setattr(surveying, name, value)
    store([title for subject in FOUR for title in titles(subject, 350)])
    survey(monitor())
    assert (
        sum(Topic.objects.values_list("size", flat=True)) == Fact.objects.exclude(topic=None).count() > 1300
    )


def test_a_new_headline_joins_a_topic_at_once_and_a_stranger_none():
    topics = surveyed()
    flood, football = store([titles("banjir", seed=1)[0], titles("sepakbola")[0]])
    joined = dict(Fact.objects.values_list("headline", "topic"))
    assert (joined[flood], joined[football]) == (topics["banjir"].pk, None)


def test_a_recount_keeps_every_headline_in_its_topic():
    surveyed()
    before = reading()
    recount(list(Fact.objects.values_list("headline", flat=True)))
    assert reading() == before


def test_names_merges_and_hiding_survive_new_headlines_and_subjects():
    topics = surveyed()
    edit(topics["vaksin"], staff_name="Imunisasi")
    edit(topics["mudik"], hidden=True)
    edit(merge(topics["banjir"], topics["gempa"]), staff_name="Bencana")
    store([title for subject in [*FOUR, "korupsi"] for title in titles(subject, seed=1)])
    survey(monitor())
    subjects = {name: {title.split()[0] for title in held} for name, held in reading().items()}
    assert subjects == {
        "Imunisasi": {"vaksin"},
        "Bencana": {"banjir", "gempa"},
        topic_of("korupsi").name: {"korupsi"},
    }


def test_both_halves_of_a_hidden_topic_stay_hidden_when_it_splits():
    topics = surveyed()
    Fact.objects.filter(topic=topics["gempa"]).update(topic=topics["banjir"])
    topics["gempa"].delete()
    edit(topics["banjir"], hidden=True)
    survey(monitor())
    assert {entry.words[0] for entry in catalogue.shown(monitor())} == {"vaksin", "mudik"}


def test_a_topic_that_is_not_found_again_stays_only_if_staff_edited_it():
    topics = surveyed()
    edit(topics["gempa"], staff_name="Gempa bumi")
    for subject in ("gempa", "mudik"):
        forget(list(Fact.objects.filter(topic=topics[subject]).values_list("headline", flat=True)[3:]))
    store(titles("korupsi", 100))
    survey(monitor())
    assert len(reading()["Gempa bumi"]) == 3
    assert not Topic.objects.filter(pk=topics["mudik"].pk).exists()


def test_a_name_survives_another_encoder():
    edit(surveyed()["vaksin"], staff_name="Imunisasi")
    rows = Embedding.objects.values_list("pk", "headline__title")
    renewed = [Embedding(pk=pk, encoder="new", vector=vector(title, "new").tobytes()) for pk, title in rows]
    Embedding.objects.bulk_update(renewed, ["encoder", "vector"])
    recount([row.pk for row in renewed])
    assert tasks.is_due(monitor())
    survey(monitor())
    assert not tasks.is_due(monitor())
    assert reading()["Imunisasi"] == set(titles("vaksin", 50))


def test_a_survey_that_dies_is_due_and_the_next_finishes_it():
    def die(steps):
        raise KeyboardInterrupt

    store([title for subject in FOUR for title in titles(subject)])
    with pytest.raises(KeyboardInterrupt):
        survey(monitor(), die)
    assert tasks.is_due(monitor())
    tasks.survey_monitor(monitor().pk)
    assert sorted(map(len, reading().values())) == [60] * 4
    assert not tasks.is_due(monitor())


def test_a_survey_is_due_after_a_tenth_more_or_a_day_with_any():
    surveyed()
    store(titles("banjir", 5, seed=1))
    assert not tasks.is_due(monitor())
    Survey.objects.update(finished_at=timezone.now() - timedelta(hours=25))
    assert tasks.is_due(monitor())
    Survey.objects.update(finished_at=timezone.now())
    store(titles("banjir", 20, seed=2))
    assert tasks.is_due(monitor())


def test_the_schedule_queues_only_monitors_with_headlines(django_capture_on_commit_callbacks):
    store(titles("banjir"))
    with django_capture_on_commit_callbacks(execute=True):
        tasks.survey_due()
    assert [queued.args() for queued in OrmQ.objects.all()] == [(monitor().pk,)]
    assert Schedule.objects.filter(func="apps.analysis.topics.tasks.survey_due").exists()


def test_the_command_lists_the_topics(capsys):
    store([title for subject in FOUR for title in titles(subject)])
    call_command("topics", monitor="dengue")
    out = capsys.readouterr().out
    assert all(subject in out for subject in FOUR)
    assert "4 topics hold 240 of 240 headlines" in out


@pytest.mark.parametrize("texts", [[], titles("banjir"), titles("banjir", 20) * 15])
def test_too_few_different_headlines_get_a_message(capsys, texts):
    store(texts)
    call_command("topics", monitor=monitor().slug)
    assert "too few headlines" in capsys.readouterr().out
    assert not Topic.objects.exists()


def test_the_command_names_the_monitors_if_it_is_given_none_of_them():
    monitor("dengue")
    with pytest.raises(UserError, match=r"no monitor 'dengeu'.*dengue"):
        call_command("topics", monitor="dengeu")
