import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.analysis.analyse import analyse
from apps.analysis.corrections import correct
from apps.analysis.models import Fact, LabelSet
from apps.analysis.models.learning import ExampleSource, Head
from apps.analysis.training.examples import read_examples
from apps.dashboard.sets import admin
from tests import factories as make
from tests import subjects
from tests.learning import labeller, subject_set, teach, trained

ADD = "/admin/analysis/labelset/add/"
CHANGE = "/admin/analysis/labelset/subject/change/"


def define(administrator, **fields):
    form = {"name": "Need", "slug": "need", "lines": "Obat\nTempat tidur", "monitors": make.monitor().pk}
    return administrator.post(ADD, form | {"_save": "Save"} | fields)


def told(response):
    return [str(message) for message in response.context["messages"]]


def test_a_set_is_defined_by_the_names_of_its_labels(administrator):
    assert define(administrator, lines=" Obat \r\n\r\nbeds = Tempat tidur").url == "/admin/sets/need/"
    assert LabelSet.objects.get(pk="need").choices == [("obat", "Obat"), ("beds", "Tempat tidur")]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"lines": "Obat"}, "at least two"),
        ({"lines": "Obat\nOBAT"}, "listed twice"),
        ({"lines": "Obat\n???"}, "needs a key"),
        ({"lines": "\n".join(map(str, range(40)))}, "at most 31"),
        ({"slug": "provinces"}, "already means"),
        ({"slug": "Need"}, "small letters"),
        ({"slug": "stance"}, "already exists"),
    ],
)
def test_a_faulty_definition_is_refused(administrator, fields, fault):
    assert fault in define(administrator, **fields).text
    assert LabelSet.objects.count() == 3


def test_a_label_in_use_can_be_renamed_but_not_removed(administrator):
    subject_set()
    correct([make.labelled().pk], None, {"subject": ["banjir"]})
    form = administrator.form(CHANGE)
    assert "cannot be removed" in administrator.post(CHANGE, form | {"lines": "vaksin\ngempa"}).text
    administrator.post(CHANGE, form | {"lines": "banjir = Floods\nGempa"})
    assert LabelSet.objects.get(pk="subject").choices == [("banjir", "Floods"), ("gempa", "Gempa")]


def test_counts_follow_when_a_monitor_takes_up_a_set_or_the_set_is_deleted(administrator, monkeypatch):
    monkeypatch.setattr(admin, "enqueue", lambda _cluster, task, *args: task(*args))
    subject_set()
    make.labelled(labels={"stance": ["anti"], "subject": ["banjir"]})
    path = "/admin/analysis/labelset/stance/change/"
    administrator.post(path, administrator.form(path) | {"monitors": make.monitor().pk})
    administrator.post("/admin/analysis/labelset/subject/delete/", {"post": "yes"})
    analyse(labeller())
    assert Fact.objects.get().labels == ["stance:anti"]
    assert administrator.post("/admin/analysis/labelset/stance/delete/", {"post": "yes"}).status_code == 403


def test_a_faulty_file_or_too_few_examples_get_their_cause(curator):
    subject_set()

    def upload(content):
        file = SimpleUploadedFile("mine.csv", content)
        return told(curator.post("/admin/sets/subject/upload/", {"file": file}, follow=True))[0]

    assert upload(b"text,label\nsatu,banjir\n") == "1 example was added."
    assert upload(b"text,label\n") == "Nothing was added. mine.csv holds no labelled examples."
    assert "has no label column" in upload(b"text,kind\nsatu,banjir\n")
    assert "Too few examples" in told(curator.post("/admin/sets/subject/train/", follow=True))[0]
    assert not Head.objects.exists()
    curator.post(f"/admin/sets/subject/remove/{ExampleSource.objects.get().pk}/")
    assert not ExampleSource.objects.exists()


def test_a_branch_of_topics_labels_all_its_headlines(curator):
    subject_set()
    topics = subjects.surveyed()
    branch = ",".join(map(str, sorted(topics[name].pk for name in ("banjir", "gempa"))))
    path = f"/admin/branch/?monitor=dengue&topic={branch}"
    assert f'value="{branch}" selected' in curator.get(path).text
    assert "exactly one" in told(curator.post(path, {"topic": branch}))[0]
    assert "Choose a branch" in told(curator.post(path, {"topic": f"{branch},0", "label": "banjir"}))[0]
    curator.post(path, {"topic": branch, "label": "banjir"})
    source = ExampleSource.objects.get()
    assert (source.origin, source.size) == ("topic", Fact.objects.filter(topic__in=branch.split(",")).count())


def test_the_export_is_what_train_reads_with_the_held_out_apart(curator, tmp_path):
    ids = subjects.store(subjects.titles("banjir", 30))
    correct(ids[:20], None, {"sentiment": ["positive"]})
    parts = []
    for part in ("train", "test"):
        (path := tmp_path / f"{part}.jsonl").write_bytes(
            curator.get(f"/admin/sets/sentiment/{part}.jsonl").content
        )
        parts += read_examples(path)
    assert sorted(one.text for one in parts) == sorted(subjects.titles("banjir", 20))
    assert all(one.labels == {"sentiment": "positive"} for one in parts)


def test_a_model_is_adopted_and_rolled_back_from_its_page_by_curators_only(curator, staff):
    label_set = subject_set()
    teach("subject", {"banjir": ["banjir"], "vaksin": ["vaksin"]}, count=20)
    head, viewer = trained(label_set), staff("viewer", "Viewer")
    page = viewer.get("/admin/sets/subject/").text
    assert ("Learning curve" in page, "Adopt" in page) == (True, False)
    for visitor, action, in_use in [
        (viewer, "adopt", False),
        (curator, "adopt", True),
        (viewer, "roll-back", True),
        (curator, "roll-back", False),
    ]:
        visitor.post(f"/admin/sets/subject/{action}/{head.pk}/")
        assert Head.objects.get().adopted == in_use
