import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from newsmonitor.errors import UserError

LABEL = [sys.executable, Path(__file__).resolve().parents[2] / "manage.py", "label"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def label(path, content):
    path.write_bytes(content.encode())
    call_command("label", str(path), stdout=(out := io.StringIO()))
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_prints_labels_places_and_confidences(tmp_path):
    [row] = label(tmp_path / "titles.txt", "Gempa Guncang Cianjur, Puluhan Warga Tewas\n")
    assert set(row.pop("confidence")) == {"sentiment", "stance", "concerns"}
    assert row == {
        "title": "Gempa Guncang Cianjur, Puluhan Warga Tewas",
        "sentiment": "negative",
        "stance": "neutral",
        "concerns": [],
        "provinces": ["ID-JB"],
        "foreign": False,
        "entities": [
            {
                "start": 14,
                "end": 21,
                "kind": "PLACE",
                "text": "Cianjur",
                "province": "ID-JB",
                "regency": "32.03",
            }
        ],
    }


def test_one_line_out_for_each_line_in(tmp_path):
    titles = [
        "",
        "   ",
        "🙂🙂",
        "Floods hit Jakarta",
        "banjir " * 50_000,
        "a\x00b\u2028c",
        *map(str, range(300)),
    ]
    rows = label(tmp_path / "titles.txt", "\n".join(titles))
    assert [row["title"] for row in rows] == titles
    assert [row["sentiment"] for row in rows[:3]] == ["neutral"] * 3


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"absent\.txt: No such file"):
        call_command("label", str(tmp_path / "absent.txt"))


def test_answers_each_line_of_an_open_pipe_and_ends_quietly_when_the_reader_leaves():
    with subprocess.Popen(LABEL, **PIPES, bufsize=0) as process:
        for title in ("Banjir di Demak", "Panen raya di Bone"):
            process.stdin.write(f"{title}\n".encode())
            assert json.loads(process.stdout.readline())["title"] == title
        process.stdout.close()
        process.stdin.write(b"Tak ada yang membaca\n")
        assert (process.wait(30), process.stderr.read()) == (0, b"")
