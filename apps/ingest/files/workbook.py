"""Excel workbooks. A sheet is read whole, so their limits are lower than those of text."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from apps.ingest.files.columns import PREAMBLE, Columns, score
from apps.ingest.files.source import CHUNK, Source

MAX_BYTES = 200_000_000  # unpacked
MAX_CELLS = 10_000_000
FILLED_CELL = re.compile(rb"""c\s(?:[^<>]*?\s)?r=["']([A-Z]+)(\d{1,9})["'][^<>]*(?<!/)>""")

Records = Iterator[tuple[str, Sequence[object]]]


def sheets(source: Source, columns: Columns, only: str = "") -> Iterator[Records]:
    """For each visible sheet that is not empty: its header, then each row."""
    with _opened(source) as content:
        _check_extent(source, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (sheet.name == only if only else sheet.visible == SheetVisibleEnum.Visible)
        ]
        if only and not names:
            raise source.error(f'has no sheet "{only}". It has: {", ".join(book.sheet_names)}.')
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            if sheet.end:
                yield _records(_rows(sheet), f"{name}, row" if len(names) > 1 else "row", columns)


def unpacked_size(source: Source) -> int:
    with _opened(source) as content:
        return sum(part.file_size for part in zipfile.ZipFile(content).infolist())


@contextmanager
def _opened(source: Source) -> Iterator[BytesIO]:
    if source.size > MAX_BYTES:
        raise source.error(f"is past the limit of {MAX_BYTES // 10**6} MB for a workbook. Save it as CSV.")
    with source.bytes() as stream:
        content = BytesIO(stream.read())
    try:
        yield content
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise source.error(f"is not a readable .xlsx workbook ({error}).") from error


def _check_extent(source: Source, archive: zipfile.ZipFile) -> None:
    """Memory is set aside for every cell up to the farthest one, so a tiny file can ask for gigabytes."""
    if "xl/workbook.xml" not in archive.namelist():
        raise source.error("is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx.")
    if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise source.error(f"unpacks to more than the limit of {MAX_BYTES // 10**6} MB. Save it as CSV.")
    for part in archive.infolist():
        height, letters = 0, {b"A"}
        with archive.open(part) as xml:  # Reading each part through also proves its stated size.
            tail = b""
            while chunk := xml.read(CHUNK):
                if "sheets/" in part.filename and (cells := FILLED_CELL.findall(tail + chunk)):
                    height = max(height, *(int(row) for _, row in cells))
                    letters |= {column for column, _ in cells}
                tail = chunk[-200:]
        width = max(sum((c - 64) * 26**n for n, c in enumerate(column[::-1][:4])) for column in letters)
        if height * width > MAX_CELLS:
            raise source.error(f"has a sheet that spans more than the limit of {MAX_CELLS:,} cells.")


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """A cell merged down a column, as a date often is, speaks for each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        merges[top].append((column - left, bottom))
    running: dict[int, tuple[object, int]] = {}
    for number, cells in enumerate(sheet.iter_rows()):
        row: list[object] = list(cells)
        running = {at: merge for at, merge in running.items() if merge[1] >= number}
        if any(cell != "" for cell in row):
            for at, (value, _) in running.items():
                row[at] = value
        running |= {at: (row[at], bottom) for at, bottom in merges.get(number, ()) if 0 <= at < len(row)}
        yield row


def _records(rows: Iterator[Sequence[object]], label: str, columns: Columns) -> Records:
    filled = ((f"{label} {n}", row) for n, row in enumerate(rows, 1) if any(cell != "" for cell in row))
    head = list(islice(filled, PREAMBLE))
    start = max(range(len(head)), key=lambda at: score(columns, head[at][1]), default=0)
    return chain(head[start:], filled)
