"""A selection as a CSV file that Excel opens rightly."""

import csv
import io
import re
from collections.abc import Generator, Iterable

from apps.dashboard import listing
from apps.dashboard.filters import HeadlineFilter

BATCH = 2000
LONG = 50_000
COLUMNS = [
    *("id", "title", "url", "published_on", "media", "media_name", "credibility", "sentiment", "provinces"),
    *("regencies", "foreign", "checked", "language", "invented"),
]
# Excel reads UTF-8 only after this mark.
BOM = "\ufeff"
# Excel in Indonesian splits at semicolons, so a formula could also start after one.
FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@]|[\t\r])""")


def csv_chunks(selection: HeadlineFilter, *, fold: bool = False) -> Generator[str]:
    """One query for the order, and then a few for each batch, so that memory stays flat."""
    sets = sorted(selection.label_sets)
    yield BOM + _lines([[*COLUMNS, *(f"label:{slug}" for slug in sets)]])
    for ids in listing.batches(selection, BATCH, fold=fold):
        yield _lines(_cells(row, sets) for row in listing.describe(ids, selection))


def is_long(selection: HeadlineFilter) -> bool:
    return selection.facts()[LONG:].exists()


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    return FORMULA.sub("'", cell)


def _cells(row: listing.Row, sets: list[str]) -> list[object]:
    outlet = row["media"] or {}
    cells = row | {
        "title": as_text(row["title"]),
        "url": as_text(row["url"] or ""),
        "media": as_text(outlet.get("host", "")),
        "media_name": as_text(outlet.get("name", "")),
        "credibility": outlet.get("credibility", "unknown"),
        "provinces": " ".join(row["provinces"]),
        # By name: a spreadsheet would take the code 32.10 for the number 32.1.
        "regencies": ", ".join(place["regency_name"] for place in row["places"] if place["regency"]),
    }
    return [*map(cells.get, COLUMNS), *(as_text(" ".join(row["labels"].get(slug, []))) for slug in sets)]


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
