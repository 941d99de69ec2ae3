import pytest

from apps.analysis.training.examples import Example, read_examples
from newsmonitor.errors import UserError


@pytest.fixture
def read(tmp_path):
    def read(name, content, slug=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_examples(tmp_path / name, slug)

    return read


def test_json_lines_keep_unknown_apart_from_none(read):
    content = (
        '{"title": "a", "stance": null}\n\n{"title": "b", "concerns": [], "entities": [], "subset": "x"}'
    )
    assert read("rows.jsonl", content) == [Example("a"), Example("b", {"concerns": []}, [], subset="x")]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Banjir, lagi",negative\n',
        "\ufeffLabel;Text\r\nNegative ;Banjir, lagi\r\n;\r\n",
        "My labels\t\n\nid\ttext\tlabel\n1\tBanjir, lagi\tnegative\n2\tNot labelled yet\t\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read("rows.csv", content) == [Example("Banjir, lagi", {"sentiment": "negative"})]


def test_a_labels_column_holds_none_or_several(read):
    examples = read("rows.csv", "text,labels\na,cost queue\nb,\n", slug="barriers")
    assert [example.labels for example in examples] == [{"barriers": ["cost", "queue"]}, {"barriers": []}]


def test_conll_tags_become_spans(read):
    first, second = read("rows.conll", "Ani X B-PER\nke X O\nKota X B-LOC\nBatu X I-LOC\n\n\nHujan X O")
    assert first == Example("Ani ke Kota Batu", spans=[(0, 3, "PERSON"), (7, 16, "PLACE")])
    assert second == Example("Hujan", spans=[])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"title": "a"}\n{"title": ', "line 2 is not one JSON object"),
        ("a.jsonl", "[1]", 'line 1 has no "title"'),
        ("a.jsonl", '{"title": "a", "entities": [{"start": 0, "end": 5, "kind": "X"}]}', "outside the title"),
        ("a.csv", "judul,nilai\na,b", "has no text column"),
        ("a.csv", "text,label\nBanjir, lagi,negative", "line 2"),
        ("a.csv", "text,label\n", "no labelled examples"),
        ("a.jsonl", "{}".encode("utf-16"), "not UTF-8"),
        ("a.txt", "Banjir di Demak", "line 1 is not a word followed by a tag"),
    ],
)
def test_a_bad_file_gets_its_cause(read, name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)
