"""Reads labelled files: JSON lines as `label` prints them, CSV with `text` and `label` or `labels`, CoNLL."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from apps.geo.resolver import Span
from apps.ingest.files import tables
from newsmonitor.errors import UserError

# A CSV does not name its set. One whose labels all belong to a shipped set is taken to be that set.
SHIPPED_SETS = {
    "sentiment": {"negative", "neutral", "positive"},
    "stance": {"anti", "neutral", "pro"},
    "concerns": {
        *("conspiracy", "country", "ineffective", "ingredients", "mandatory", "pharma"),
        *("political", "religious", "rushed", "side-effect", "unnecessary"),
    },
}
NOT_LABELS = {"title", "text", "provinces", "entities", "subset", "id", "url", "date", "media", "origin"}
COLUMNS = {
    "text": tables.Column(("text", "title"), required=True),
    "label": tables.Column(("label", "labels"), required=True),
    "subset": tables.Column(("subset",)),
}
KINDS = {"LOC": "PLACE", "PLC": "PLACE", "PER": "PERSON", "PPL": "PERSON", "ORG": "ORGANISATION"}


@dataclass(frozen=True)
class Example:
    """A text with whichever labels it has. A missing set or None is unknown; an empty list is "none"."""

    text: str
    labels: dict[str, str | list[str]] = field(default_factory=dict)  # A list where a set allows several.
    spans: list[Span] | None = None
    provinces: list[str] | None = None
    subset: str = ""
    language: str = "id"

    def values(self, slug: str) -> list[str]:
        value = self.labels[slug]
        return [value] if isinstance(value, str) else value


def read_examples(path: Path, slug: str | None = None) -> list[Example]:
    """The file's ending gives its format. `slug` names the set that a CSV's labels belong to."""
    try:
        match path.suffix.lower():
            case ".jsonl" | ".ndjson" | ".json":
                examples = list(_json_lines(path.read_text(encoding="utf-8-sig")))
            case ".conll" | ".txt" | ".iob" | ".bio":
                examples = list(_conll(path.read_text(encoding="utf-8-sig")))
            case _:
                examples = _table(path, slug)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise UserError(f"Cannot read {path}: {error}.") from error
    if not examples:
        raise UserError(f"{path} holds no labelled examples.")
    return examples


def _json_lines(content: str) -> Iterator[Example]:
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield _json_example(json.loads(line))
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not one JSON object ({error.msg})") from error
        except ValueError as error:
            raise ValueError(f"line {number} {error}") from error


def _json_example(row: Any) -> Example:
    text = row.get("title", row.get("text")) if isinstance(row, dict) else None
    if not isinstance(text, str):
        raise ValueError('has no "title"')
    labels = {
        slug: value.strip().lower() if isinstance(value, str) else [each.strip().lower() for each in value]
        for slug, value in row.items()
        if slug not in NOT_LABELS and value != "" and (isinstance(value, str) or _is_names(value))
    }
    provinces, entities = row.get("provinces"), row.get("entities")
    if provinces is not None and not _is_names(provinces):
        raise ValueError('has "provinces" that are not a list of codes')
    if entities is not None and not isinstance(entities, list):
        raise ValueError('has "entities" that are not a list')
    spans = None if entities is None else sorted(_span(entity, text) for entity in entities)
    return Example(text, labels, spans, provinces, str(row.get("subset") or ""))


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _span(entity: Any, text: str) -> Span:
    match entity:
        case {"start": int(start), "end": int(end), "kind": str(kind)} if 0 <= start < end <= len(text):
            return Span(start, end, KINDS.get(name := kind.strip().upper(), name))
    raise ValueError('has an entity without a "kind", or with a "start" or "end" outside the title')


def _table(path: Path, slug: str | None) -> list[Example]:
    table = tables.Table(path, COLUMNS)
    examples = []
    for row in list(table):  # To the end first: a fault of the whole file explains more than one of a row.
        if isinstance(row, tables.Problem):
            raise ValueError(f"{row.where}: {row.reason}")
        text, label, subset = (tables.text(row.cells.get(name)) for name in COLUMNS)
        several = table.found.get("label", "").lower() == "labels"
        if text and (label or several):
            value = re.findall(r"[^\s,;]+", label.lower()) if several else label.lower()
            examples.append(Example(text, {"label": value}, subset=subset))
    used = {value for example in examples for value in example.values("label")}
    slug = slug or next((name for name, labels in SHIPPED_SETS.items() if used <= labels), "label")
    return [replace(example, labels={slug: example.labels["label"]}) for example in examples]


def _conll(content: str) -> Iterator[Example]:
    """A word and its tag on each line, in the first and last column. Blank lines end sentences."""
    text, previous = "", ""
    spans: list[Span] = []
    for number, line in enumerate([*content.split("\n"), ""], 1):
        columns = line.split()
        if not columns:
            if text:
                yield Example(text.rstrip(), spans=spans)
            text, previous, spans = "", "", []
        elif columns[0] != "-DOCSTART-" and not line.startswith("# "):
            word, (position, _, kind) = columns[0], columns[-1].partition("-")
            if len(columns) < 2 or not (columns[-1] == "O" or (position in "BIES" and position and kind)):
                raise ValueError(
                    f"line {number} is not a word followed by a tag such as O, B-PLACE or I-PLACE"
                )
            if position in "IE" and kind == previous:
                spans[-1] = spans[-1]._replace(end=len(text) + len(word))
            elif kind:
                spans.append(Span(len(text), len(text) + len(word), KINDS.get(kind, kind)))
            text, previous = f"{text}{word} ", kind
