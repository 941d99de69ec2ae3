import pytest

from apps.analysis.analyse import analyse
from apps.analysis.corrections import correct
from apps.analysis.models import Entity, Fact
from apps.geo.gazetteer import fold
from apps.geo.models import Place
from tests import factories as make


def naming(name, **fields):
    row = make.labelled(f"Banjir di {name}, Puluhan Rumah Terendam", **fields)
    return Entity.objects.create(headline=row, start=10, end=10 + len(name), kind="PLACE", name=fold(name))


def offered(client):
    return [(row["name"], row["n"]) for row in client.get("/admin/teach/").context["names"]]


def test_the_commonest_unknown_names_are_offered_until_they_are_taught(curator):
    for name in ("Cikarumpyang", "Wanasegara", "Wanasegara", "Indonesia", "Medan"):
        naming(name)
    assert offered(curator) == [("Wanasegara", 2), ("Cikarumpyang", 1)]
    curator.post("/admin/teach/", {"name": "WANASEGARA", "nowhere": "1"})
    assert offered(curator) == [("Cikarumpyang", 1)]


def test_past_and_future_headlines_follow_but_not_those_that_staff_placed(curator):
    past, placed = naming("Wanasegara").headline, naming("Wanasegara").headline
    correct([placed.pk], None, {"provinces": ["ID-AC"]})
    curator.post("/admin/teach/", {"name": "Wanasegara", "where": "Kabupaten Garut"})
    future = make.headline(past.title)
    analyse()
    facts = [Fact.objects.get(headline=row) for row in (past, future, placed)]
    assert [(fact.tags, fact.regencies) for fact in facts] == [
        (["ID-JB:named"], ["32.05"]),
        (["ID-JB:named"], ["32.05"]),
        (["ID-AC:staff"], []),
    ]


@pytest.mark.parametrize(
    ("name", "where", "message"),
    [
        ("Wanasegara", "Bogor", "Which one"),
        ("Wanasegara", "Atlantis", "Type a province"),
        ("Wanasegara", "", "Type a province"),
        ("?!", "Jabar", "not a name"),
    ],
)
def test_an_unclear_answer_is_asked_again(curator, name, where, message):
    assert message in curator.post("/admin/teach/", {"name": name, "where": where}).text
    assert not Place.objects.exists()


def test_entities_can_be_searched_and_dismissed_in_bulk(curator):
    wanted, _other = naming("Wana Segara"), naming("Cikarumpyang")
    assert curator.listed("analysis/entity", q="WANA seg", kind="unresolved") == [wanted]
    curator.act("analysis/entity", "not_a_place", [wanted])
    assert Place.objects.taught() == {"wanasegara": None}


def test_a_name_can_be_taught_from_its_row_in_the_list(curator):
    naming("Cikarumpyang"), naming("Wanasegara")
    opened = curator.form("/admin/analysis/entity/")
    assert "Which one" in curator.post("/admin/analysis/entity/", opened | {"form-0-lesson": "Bogor"}).text
    curator.post("/admin/analysis/entity/", opened | {"form-0-lesson": "jabar"})
    assert Place.objects.taught() == {"wanasegara": ("ID-JB", None)}
