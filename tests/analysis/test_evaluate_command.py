import io
import json

import pytest
from django.core.management import call_command

from newsmonitor.errors import UserError

QUAKE = {
    "title": "Gempa Guncang Cianjur, Puluhan Warga Tewas",
    "sentiment": "negative",
    "provinces": ["ID-JB"],
    "entities": [{"start": 14, "end": 21, "kind": "PLACE"}],
}


def evaluate(*arguments):
    call_command("evaluate", *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def half_right(tmp_path):
    wrong = {"title": QUAKE["title"], "sentiment": "positive", "provinces": ["ID-BA"], "subset": "wrong"}
    (path := tmp_path / "rows.jsonl").write_text(
        f"{json.dumps(QUAKE | {'subset': 'right'})}\n{json.dumps(wrong)}"
    )
    return path


def test_reports_each_subset_on_the_labels_that_it_has(half_right):
    report = json.loads(evaluate(half_right, "--json"))["files"][str(half_right)]
    accuracy = {subset: tasks["sentiment"]["accuracy"]["value"] for subset, tasks in report.items()}
    assert accuracy == {"all": 0.5, "right": 1, "wrong": 0}
    assert report["all"]["provinces"]["micro_f1"] == {"value": 0.5, "low": 0, "high": 1, "size": 2}
    assert report["all"]["entities"]["micro_f1"] == {"value": 1, "low": 1, "high": 1, "size": 1}
    assert set(report["wrong"]) == {"sentiment", "provinces"}


def test_prints_a_table(half_right):
    rows = [" ".join(line.split()) for line in evaluate(half_right).splitlines()]
    assert "all sentiment accuracy 2 0.500 (0.095 to 0.905)" in rows


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "none of what the model answers"), (["--set", "sentiment"], "'angry' is no label of 'sentiment'")],
)
def test_labels_that_the_model_lacks_are_refused(tmp_path, options, message):
    (path := tmp_path / "moods.csv").write_text("text,label\nWarga marah,angry\n")
    with pytest.raises(UserError, match=message):
        evaluate(path, *options)
