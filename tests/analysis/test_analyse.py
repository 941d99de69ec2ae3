import threading

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django_q.models import OrmQ

from apps.analysis.analyse import analyse, analyse_batch
from apps.analysis.corrections import correct
from apps.analysis.labeller import Labeller
from apps.analysis.models import Correction, Embedding, Fact
from apps.analysis.recount import hold
from apps.analysis.taught import left_over_names
from apps.geo.models import Place
from apps.ingest.models import Headline, Todo
from tests import factories as make

pytestmark = pytest.mark.django_db

FLOOD = "Banjir Bandang Terjang Garut, Lima Warga Tewas"


@pytest.fixture(scope="module")
def labeller():
    return Labeller()


def shown(headline):
    fact = Fact.objects.get(headline=headline)
    return dict.fromkeys(["ID", *(tag.partition(":")[0] for tag in fact.tags)], fact.sentiment)


def test_a_pending_headline_is_labelled_placed_and_counted(labeller):
    row = make.headline(FLOOD)
    analyse(labeller)
    assert shown(row) == {"ID": "negative", "ID-JB": "negative"}
    assert row.tags.get().entity.name == "garut"
    assert Embedding.objects.get(headline=row).encoder == labeller.encoder
    assert not Headline.objects.pending().exists()


def test_a_recount_leaves_the_labels_alone(labeller):
    row = make.labelled(FLOOD, sentiment="positive")
    Headline.objects.mark(Todo.RECOUNT)
    analyse(labeller)
    assert shown(row) == {"ID": "positive"}


def test_labelling_again_renews_the_models_answer_and_keeps_staffs(labeller):
    row = make.labelled(FLOOD, sentiment="positive")
    correct([row.pk], None, {"sentiment": ["neutral"], "provinces": ["ID-BA"]})
    call_command("analyse", "--all")
    assert shown(row) == {"ID": "neutral", "ID-BA": "neutral"}
    assert row.labels.get(set="sentiment").model_values == ["negative"]


def test_one_bad_headline_does_not_block_its_batch(labeller, monkeypatch):
    predict = labeller.model.predict
    monkeypatch.setattr(
        labeller.model, "predict", lambda titles: 1 / 0 if "racun" in titles else predict(titles)
    )
    bad, good = make.headline("racun"), make.headline(FLOOD)
    analyse(labeller)
    assert dict(Headline.objects.values_list("pk", "todo")) == {bad.pk: Todo.FAILED, good.pk: Todo.NOTHING}
    assert shown(good)


def test_a_headline_goes_with_its_last_monitor(labeller):
    make.labelled(monitors=["measles"])
    shared = make.labelled(monitors=["measles", "dengue"])
    Headline.objects.mark(Todo.RECOUNT)
    make.monitor("measles").delete()
    analyse(labeller)
    assert Headline.objects.get() == shared


def test_a_merge_keeps_the_latest_corrections_of_a_chain_of_repeats(labeller):
    survivor, second, third = (make.labelled(FLOOD) for _ in range(3))
    correct([survivor.pk], None, {"sentiment": ["neutral"]})
    correct([second.pk], None, {"sentiment": ["positive"]})
    correct([third.pk], None, {"provinces": ["ID-AC"]})
    Headline.objects.filter(pk=second.pk).update(merged_into=survivor, todo=Todo.RECOUNT)
    Headline.objects.filter(pk=third.pk).update(merged_into=second, todo=Todo.RECOUNT)
    analyse(labeller)
    assert Headline.objects.get() == survivor
    assert shown(survivor) == {"ID": "positive", "ID-AC": "positive"}
    assert Correction.objects.filter(headline=survivor).count() == 3


def test_past_headlines_follow_a_taught_name_unless_staff_placed_them(labeller):
    free, placed = (make.headline("Banjir Rendam Ratusan Rumah di Sukamantrap") for _ in range(2))
    analyse(labeller)
    correct([placed.pk], None, {"provinces": ["ID-BA"]})
    place = Place.objects.create(name="sukamantrap", province_id="ID-LA")
    analyse(labeller)
    assert (set(shown(free)), set(shown(placed))) == ({"ID", "ID-LA"}, {"ID", "ID-BA"})
    place.delete()
    analyse(labeller)
    assert set(shown(free)) == {"ID"}


def test_only_names_from_collected_news_are_left_for_nominatim(labeller):
    make.headline("Banjir Rendam Ratusan Rumah di Sukamantrap")
    make.headline("Banjir Rendam Ratusan Rumah di Sukarumput", file_only=True)
    make.headline("Banjir Rendam Ratusan Rumah di Sukabatang", monitors=["sample"])
    make.headline(FLOOD)
    analyse(labeller)
    assert list(left_over_names()) == ["Sukamantrap"]


def test_leaving_work_queues_one_task(django_capture_on_commit_callbacks):
    make.labelled()
    with django_capture_on_commit_callbacks(execute=True):
        Headline.objects.mark(Todo.RECOUNT)
        Headline.objects.mark(Todo.LABEL)
    assert [task.func() for task in OrmQ.objects.all()] == ["apps.analysis.tasks.analyse_pending"]


@pytest.mark.django_db(transaction=True)
def test_a_worker_passes_over_what_another_holds(labeller):
    held, free = make.headline(FLOOD), make.headline(FLOOD)

    def work():
        analyse_batch(labeller)
        connection.close()

    with transaction.atomic():
        hold([held.pk])
        worker = threading.Thread(target=work)
        worker.start()
        worker.join()
    assert list(Headline.objects.pending()) == [held]
    assert shown(free)
