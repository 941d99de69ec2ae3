"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from apps.ingest.files.columns import PREAMBLE, Columns, score
from apps.ingest.files.source import MAX_ROW, Problem, Source

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"


def records(source: Source, columns: Columns) -> Iterator[tuple[str, list[str]] | Problem]:
    """The header, then each row. If no line passes for a header, the first is given as one."""
    csv.field_size_limit(MAX_ROW)
    lines = source.lines()
    head = [(number, line) for number, line in islice(lines, PREAMBLE) if line.strip()]
    if not head:
        return
    if "\0" in head[0][1][:4]:
        raise source.error(f"is not {source.encoding} text. Name its encoding with --encoding.")
    guesses = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for number, line in head
        for separator in sorted(SEPARATORS, key=line.count, reverse=True)
    ]
    start, separator, header = max(guesses, key=lambda guess: score(columns, guess[2]))
    yield f"line {start}", header
    # In a single column, commas belong to the text.
    separator = separator if len(header) > 1 else NO_SEPARATOR
    yield from _rows(islice(source.lines(), start, None), separator, len(header))


def _rows(
    lines: Iterator[tuple[int, str]], separator: str, width: int
) -> Iterator[tuple[str, list[str]] | Problem]:
    """A stray quotation mark costs its own line at most, and never swallows those that follow."""
    taken: list[tuple[int, str]] = []
    returned: deque[tuple[int, str]] = deque()

    def take() -> str | None:
        entry = returned.popleft() if returned else next(lines, None)
        if entry:
            taken.append(entry)
        return entry and entry[1]

    def restart() -> Iterator[list[str]]:
        return csv.reader(iter(take, None), delimiter=separator, skipinitialspace=True, strict=True)

    reader = restart()
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        if not taken:
            return
        number, line = taken[0]
        # Tab-separated files are often written with no quoting at all.
        unquoted = separator == "\t" and len(taken) > 1 and all(t.count("\t") == width - 1 for _, t in taken)
        if cells is None or unquoted:
            returned.extendleft(reversed(taken[1:]))
            reader = restart()
            cells = line.rstrip("\n").split(separator)
            if len(cells) != width or (separator != "\t" and any(cell.count('"') % 2 for cell in cells)):
                yield Problem(f"line {number}", "a quotation mark is out of place or never closed")
                continue
        if line.startswith("```"):  # Pasted from a chat.
            continue
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            reason = f'{len(cells)} cells under {width} columns; text that holds "{separator}" needs quotes'
            yield Problem(f"line {number}", reason)
        elif len(cells) == 1 < width and cells[0].strip():
            yield Problem(f"line {number}", f"one cell under {width} columns: a note, or a piece of a row")
        else:
            yield f"line {number}", cells
