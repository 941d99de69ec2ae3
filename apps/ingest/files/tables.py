"""One reader for CSV, TSV, xlsx, JSON and JSON Lines, gzipped or not, that gives rows by column."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from apps.ingest.files import delimited, objects, workbook
from apps.ingest.files.columns import Column, Columns, locate, score
from apps.ingest.files.source import Problem, Source

__all__ = ["Column", "Problem", "Row", "Table", "text"]

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    where: str  # "line 7"
    cells: dict[str, object]  # By the fields of the columns that are there. Text, but for xlsx and JSON.
    record: Sequence[object]  # Every cell.


def text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None or cell != cell else str(cell)  # NaN is pandas' empty cell.


class Table:
    """Yields a Row or a Problem for each row that is not empty, as often as it is gone through.

    A fault of the whole file raises UserError, which can be after some rows.
    """

    def __init__(self, path: Path, columns: Columns, *, encoding: str = "", sheet: str = "") -> None:
        self.source, self.columns, self.sheet = Source(path, encoding), columns, sheet
        self.found: dict[str, str] = {}  # The file's name for each field.
        self._header: Sequence[object] = []
        if self.source.magic == OLD_EXCEL:
            raise self.source.error("is an old or password-protected workbook. Save it as .xlsx or CSV.")

    @property
    def size(self) -> int:
        """In bytes, once unpacked."""
        return workbook.unpacked_size(self.source) if self.source.magic == ZIP else self.source.size

    def __iter__(self) -> Iterator[Row | Problem]:
        if self.source.magic == ZIP:
            for records in workbook.sheets(self.source, self.columns, self.sheet):
                yield from self._under_header(records)
        elif self._is_json():
            yield from self._by_key()
        else:
            yield from self._under_header(delimited.records(self.source, self.columns))
        # A header that lacks one required column is not read at all, so that one is named first.
        for field, column in sorted(
            self.columns.items(), key=lambda one: bool(one[1].candidates(self._header)[0])
        ):
            if (column.required or column.chosen) and field not in self.found and self._header:
                raise self._lacks(field, column)

    def _is_json(self) -> bool:
        if self.source.suffix in (".json", ".jsonl", ".ndjson", ".csv", ".tsv"):
            return "json" in self.source.suffix
        with self.source.text() as content:
            return content.read(1000).lstrip().startswith(("{", "["))

    def _locate(self, header: Sequence[object]) -> dict[str, int]:
        positions = locate(self.columns, header) if score(self.columns, header) else {}
        if not self._header or (positions and not self.found):
            self._header = header
        self.found = {field: text(header[at]) for field, at in positions.items()} | self.found
        return positions

    def _under_header(
        self, records: Iterator[tuple[str, Sequence[object]] | Problem]
    ) -> Iterator[Row | Problem]:
        where, header = next(records, ("", ()))
        positions = self._locate(header)
        if header and not positions:
            yield Problem(where, "no header is found, so the sheet is left out")
            return
        for entry in records:
            if isinstance(entry, Problem):
                yield entry
                continue
            where, record = entry
            if record != header and any(map(text, record)):  # Joined files repeat their header.
                size = len(record)
                yield Row(where, {f: record[at] if at < size else "" for f, at in positions.items()}, record)

    def _by_key(self) -> Iterator[Row | Problem]:
        header: list[str] = []
        positions: dict[str, int] = {}
        for entry in objects.records(self.source):
            if isinstance(entry, Problem):
                yield entry
            elif not isinstance(item := entry[1], dict):
                yield Problem(entry[0], "not an object with named fields")
            elif item:
                if list(item) != header:
                    positions = self._locate(header := list(item))
                record = list(item.values())
                yield Row(entry[0], {field: record[at] for field, at in positions.items()}, record)

    def _lacks(self, field: str, column: Column) -> Exception:
        names = ", ".join(f'"{text(cell)[:40]}"' for cell in self._header[:20])
        if column.chosen:
            return self.source.error(f'has no column "{column.chosen}" ({column.option}). It has: {names}.')
        remedy = f"Name it with {column.option}" if column.option else f'Call it "{column.names[0]}"'
        return self.source.error(f"has no {field} column under a usual name. {remedy}. It has: {names}.")
