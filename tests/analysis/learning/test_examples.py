import pytest

from apps.analysis.corrections import correct
from apps.analysis.learning import sources
from apps.analysis.learning.examples import split, staff_examples
from apps.analysis.models import Audit, Fact, Label
from apps.analysis.models.learning import AddedExample, Origin
from newsmonitor.errors import UserError
from tests import factories as make
from tests import subjects
from tests.learning import subject_set

pytestmark = pytest.mark.django_db


@pytest.fixture
def add(tmp_path):
    def add(label_set, content, name="examples.csv", weak=False):
        (tmp_path / name).write_text(content)
        return sources.add_file(label_set, tmp_path / name, None, weak=weak)

    return add


def table(texts, label="banjir"):
    return "text,label\n" + "".join(f"{text},{label}\n" for text in texts)


def test_weak_examples_are_never_scored_on_and_never_staffs(add):
    label_set = subject_set()
    subjects.store(subjects.titles("banjir"))
    sources.add_branch(label_set, Fact.objects.all(), ["banjir"], "floods", None)
    add(label_set, table(subjects.titles("vaksin"), "vaksin"), weak=True)
    train, test = split(label_set)
    assert ({row.origin for row in train}, test) == ({Origin.TOPIC, Origin.WEAK_FILE}, [])
    assert staff_examples() == []
    assert not Label.objects.filter(set=label_set).exists()


def test_staff_overrule_a_file_and_a_file_a_branch(add):
    label_set, texts = subject_set(), subjects.titles("banjir", 30)
    ids = subjects.store(texts)
    correct(ids[:10], None, {"subject": ["banjir"]})
    add(label_set, table(texts[:20], "vaksin"))
    sources.add_branch(label_set, Fact.objects.all(), ["banjir"], "floods", None)
    found = {row.text: (row.origin, row.values) for side in split(label_set) for row in side}
    assert [found[text] for text in texts[:20]] == [("staff", ["banjir"])] * 10 + [("file", ["vaksin"])] * 10


def test_repeats_stay_on_one_side_and_audited_headlines_are_never_fitted_on():
    label_set, texts = subject_set(), subjects.titles("banjir", 40)
    ids = subjects.store(texts + [text.upper() + "!" for text in texts])
    correct(ids, None, {"subject": ["banjir"]})
    train, test = split(label_set)
    assert len(train) + len(test) == 40
    assert 0 < len(test) < len(train)

    Audit.objects.create(monitor=make.monitor(), set_id="sentiment", headline_id=train[0].headline)
    assert {row.key for row in split(label_set).test} == {row.key for row in [*test, train[0]]}


def test_the_samples_invented_headlines_teach_nothing():
    label_set = subject_set("sample")
    correct(subjects.store(subjects.titles("banjir", 5), "sample"), None, {"subject": ["banjir"]})
    assert split(label_set) == ([], [])
    with pytest.raises(UserError, match="no real headlines"):
        sources.add_branch(label_set, Fact.objects.all(), ["banjir"], "floods", None)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,labels\nsatu,"banjir, vaksin"\ndua,\ntiga,banjir\n'),
        ("a.csv", 'Title;Labels\nsatu;"Heavy floods; vaksin"\ndua;\ntiga;Heavy floods\n'),
        ("a.csv", 'text,subject\nsatu,"Heavy floods, Vaksin"\ndua,\ntiga,BANJIR\n'),
        ("a.csv", "title,label:subject\nsatu,banjir vaksin\ndua,\ntiga,banjir\n"),
        (
            "a.jsonl",
            '{"title": "satu", "subject": ["vaksin", "banjir"]}\n{"text": "dua", "subject": []}\n'
            '{"title": "unlabelled"}\n{"title": "tiga", "label": "Heavy floods"}\n',
        ),
    ],
)
def test_a_file_may_name_labels_by_key_or_as_the_admin_shows_them(add, name, content):
    add(subject_set(multi=True, names={"banjir": "Heavy floods"}), content, name)
    stored = AddedExample.objects.order_by("pk").values_list("text", "values")
    assert list(stored) == [("satu", ["banjir", "vaksin"]), ("dua", []), ("tiga", ["banjir"])]


def test_a_file_replaces_its_earlier_self_unless_it_has_an_unknown_label(add):
    label_set = subject_set()
    add(label_set, table(["satu", "dua"]))
    add(label_set, table(["tiga"]))
    with pytest.raises(UserError, match="line 3: There is no label “gempa”"):
        add(label_set, table(["lima"]) + "empat,gempa\n")
    assert list(AddedExample.objects.values_list("text", flat=True)) == ["tiga"]
