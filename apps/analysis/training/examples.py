"""Reads labelled files: JSON lines as `label` prints them, CSV with `text` and `label` or `labels`, CoNLL."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from apps.geo.resolver import Span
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
KINDS = {"LOC": "PLACE", "PLC": "PLACE", "PER": "PERSON", "PPL": "PERSON", "ORG": "ORGANISATION"}


@dataclass(frozen=True)
class Example:
    """A text with whichever labels it has. A missing set or None is unknown; an empty list is "none"."""

    text: str
    labels: dict[str, str | list[str]] = field(default_factory=dict)  # A list where a set allows several.
    spans: list[Span] | None = None
    provinces: list[str] | None = None
    subset: str = ""

    def values(self, slug: str) -> list[str]:
        value = self.labels[slug]
        return [value] if isinstance(value, str) else value


def read_examples(path: Path, slug: str | None = None) -> list[Example]:
    """The file's ending gives its format. `slug` names the set that a CSV's labels belong to."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    try:
        match path.suffix.lower():
            case ".jsonl" | ".ndjson" | ".json":
                examples = list(_json_lines(content))
            case ".csv" | ".tsv":
                examples = _table(content, slug)
            case ".conll" | ".txt" | ".iob" | ".bio":
                examples = list(_conll(content))
            case _:
                raise ValueError("its name must end in .jsonl, .csv, .tsv, .conll or .txt")
    except (ValueError, csv.Error) as error:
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
        slug: value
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
            return Span(start, end, kind)
    raise ValueError('has an entity without a "kind", or with a "start" or "end" outside the title')


def _table(content: str, slug: str | None) -> list[Example]:
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(content), delimiter=delimiter)
        rows = ([cell.strip() for cell in row] for row in reader)
        headers = ([cell.lower() for cell in row] for row in rows)
        # Searching skips the titles and blank rows that spreadsheets keep above a table.
        if header := next((row for row in headers if "text" in row and {"label", "labels"} & {*row}), None):
            break
    else:
        raise ValueError('it needs a header row with the columns "text" and "label" (or "labels")')

    column = "label" if "label" in header else "labels"
    examples = []
    for row in rows:
        if any(row[len(header) :]):
            raise ValueError(f"line {reader.line_num} has more cells than the header; quote its text")
        cells = dict(zip(header, row, strict=False))
        text, label = cells.get("text", ""), cells.get(column, "").lower()
        if text and (label or column == "labels") and [cell.lower() for cell in row] != header:
            value = label if column == "label" else label.replace(",", " ").replace(";", " ").split()
            examples.append(Example(text, {column: value}, subset=cells.get("subset", "")))
    used = {value for example in examples for value in example.values(column)}
    slug = slug or next((name for name, labels in SHIPPED_SETS.items() if used <= labels), column)
    return [replace(example, labels={slug: example.labels[column]}) for example in examples]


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
