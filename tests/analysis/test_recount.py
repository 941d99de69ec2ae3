import pytest
from django.db.models import Sum

from apps.analysis.corrections import correct
from apps.analysis.models import Count, Fact
from apps.analysis.recount import forget, recount
from tests import factories as make

pytestmark = pytest.mark.django_db


def counts(grain="day", **filters):
    rows = Count.objects.of().filter(grain=grain, **filters)
    return dict(rows.values_list("province").annotate(n=Sum("negative")).filter(n__gt=0))


def tags(headline):
    return set(headline.tags.values_list("province", "basis", "removed"))


@pytest.mark.parametrize("grain", Count.Grain.values)
def test_two_provinces_count_in_both_and_once_in_the_nation(grain):
    make.labelled(places=["ID-JB", "ID-BA"])
    assert counts(grain) == {"ID": 1, "ID-JB": 1, "ID-BA": 1}


def test_recounting_twice_changes_nothing():
    row = make.labelled(places=["ID-JB"], day=None)
    recount([row.pk])
    assert counts() == {"ID": 1, "ID-JB": 1}


def test_two_regencies_of_one_province_count_once_there():
    make.labelled(places=["32.04", "32.73"])
    assert counts() == {"ID": 1, "ID-JB": 1}
    assert sorted(Fact.objects.get().regencies) == ["32.04", "32.73"]


def test_a_regional_outlet_tags_only_headlines_that_name_no_place():
    regional = make.outlet(province_id="ID-JI")
    assert tags(make.labelled(media=regional)) == {("ID-JI", "outlet", False)}
    assert tags(make.labelled(media=regional, places=["ID-BA"])) == {("ID-BA", "named", False)}


def test_staff_provinces_replace_the_models_and_keep_them_on_record():
    row = make.labelled(places=["ID-JB", "ID-BA"])
    correct([row.pk], None, {"provinces": ["ID-BA", "ID-AC"]})
    assert tags(row) == {("ID-JB", "named", True), ("ID-BA", "named", False), ("ID-AC", "staff", False)}
    assert counts() == {"ID": 1, "ID-BA": 1, "ID-AC": 1}


def test_an_off_topic_headline_leaves_only_that_monitors_counts():
    row = make.labelled(monitors=["dengue", "measles"])
    correct([row.pk], None, {"off_topic:dengue": ["yes"]})
    assert counts(monitor__slug="dengue") == {}
    assert counts(monitor__slug="measles") == {"ID": 1}


def test_facts_carry_only_the_label_sets_of_their_monitor():
    make.labelled(monitors=["dengue", "immunisation"], labels={"stance": ["pro"]})
    assert dict(Fact.objects.values_list("monitor__slug", "labels")) == {
        "dengue": [],
        "immunisation": ["stance:pro"],
    }


def test_a_forgotten_headline_leaves_the_counts():
    forget([make.labelled(places=["ID-JB"]).pk])
    assert counts() == {}
