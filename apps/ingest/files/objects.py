"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO

import ijson

from apps.ingest.files.source import MAX_ROW, Problem, Source

Records = Iterator[tuple[str, object] | Problem]


def records(source: Source) -> Records:
    with source.text() as text:
        start = [line.strip() for line in text.read(2 * MAX_ROW).split("\n") if line.strip()][:2]
    one_to_a_line = len(start) == 2 and all(line.startswith("{") for line in start)
    named_so = source.suffix in (".jsonl", ".ndjson") and not "".join(start).startswith("[")
    return _lines(source) if one_to_a_line or named_so else _document(source)


def _lines(source: Source) -> Records:
    for number, line in source.lines():
        if line.strip():
            try:
                yield f"line {number}", json.loads(line)
            except (ValueError, RecursionError) as error:
                yield Problem(f"line {number}", f"not valid JSON ({getattr(error, 'msg', error)})")


class _Feed:
    """Hands the parser UTF-8, and stops it from gathering one endless value."""

    def __init__(self, source: Source, text: IO[str]) -> None:
        self.source, self.text, self.in_this_row = source, text, 0

    def read(self, size: int) -> bytes:
        if self.in_this_row > MAX_ROW + size and size:
            raise self.source.error(f"has an item past the limit of {MAX_ROW:,} characters.")
        self.in_this_row += size
        return self.text.read(size).encode()


def _document(source: Source) -> Records:
    """The items of the file's list, or of the lists that its object holds, as in {"articles": [...]}."""
    number = depth = 0
    list_depth: int | None = None
    with source.text() as text:
        feed, item = _Feed(source, text), ijson.ObjectBuilder()
        try:
            for event, value in ijson.basic_parse(feed, use_float=True):
                depth += event.startswith("start") - event.startswith("end")
                if list_depth is None:
                    list_depth = depth if event == "start_array" else None
                elif depth < list_depth:
                    list_depth = None
                else:
                    item.event(event, value)
                    if depth == list_depth:
                        if list_depth == 1 or isinstance(item.value, dict):
                            number += 1
                            yield f"item {number}", item.value
                        feed.in_this_row, item = 0, ijson.ObjectBuilder()
        except ijson.JSONError as error:
            (cause,) = islice(f"{error}\n".splitlines(), 1)
            where = f"after item {number}" if number else "before its first item"
            raise source.error(f"is not valid JSON {where} ({cause.rstrip('.')}).") from error
    if not number:
        raise source.error("holds no list of objects. From pandas, save it with orient='records'.")
