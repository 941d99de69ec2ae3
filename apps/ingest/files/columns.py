"""Finding columns by the names that people give them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsmonitor.errors import UserError

# Rows looked through for the header.
PREAMBLE = 50
# A column about something else than the item itself: "image_url", "tanggal scraping".
ASIDES = {
    *("image", "img", "gambar", "foto", "photo", "thumbnail", "video", "profile", "avatar", "icon", "logo"),
    *("scraper", "scrape", "scraped", "scraping", "crawl", "crawled", "crawling", "akses", "accessed"),
    *("updated", "update", "modified", "sub", "length", "panjang", "count", "user", "author", "lahir"),
}


@lru_cache(maxsize=4096)
def words(name: object) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", str(name)))
    return re.findall(r"[^\W_]+", spaced.casefold())


def key(name: object) -> str:
    return "".join(words(name))


@dataclass(frozen=True)
class Column:
    names: Sequence[str]  # Best first. Case, spaces and punctuation do not matter.
    hints: Sequence[str] = ()  # Failing those, a short name that holds one of these words.
    option: str = ""  # How the user names it.
    chosen: str = ""  # What the user named.
    required: bool = False
    fallbacks: Sequence[str] = ()  # Names that may as well mean something else, and so come after hints.

    def candidates(self, header: Sequence[object]) -> tuple[list[int], bool]:
        """The positions that fit best, and whether by their whole name."""
        named = _named([self.chosen] if self.chosen else self.names, header)
        if named or self.chosen:
            return named, True
        hinted = [
            at
            for at, parts in enumerate(map(words, header))
            if len(parts) <= 4 and set(parts) & set(self.hints) and not set(parts) & ASIDES
        ]
        return hinted or _named(self.fallbacks, header), False


def _named(names: Sequence[str], header: Sequence[object]) -> list[int]:
    keys = [key(cell) for cell in header]
    best = next((name for name in map(key, names) if name in keys), None)
    return [at for at, found in enumerate(keys) if found == best]


Columns = Mapping[str, Column]


def score(columns: Columns, row: Sequence[object]) -> int:
    """How much a row looks like the header. 0 if it lacks a required column."""
    total = 0
    short = [str(cell)[:100] for cell in row[:1000]]
    for column in columns.values():
        found, exact = column.candidates(short)
        if column.required and not found:
            return 0
        total += bool(found) * (1 + exact)
    return total


def locate(columns: Columns, header: Sequence[object]) -> dict[str, int]:
    """The position of each column that is there."""
    matches = {field: column.candidates(header) for field, column in columns.items()}
    taken = {at for found, exact in matches.values() if exact for at in found}
    positions = {}
    for field, (found, exact) in matches.items():
        column = columns[field]
        if not exact and not (column.required and len(found) == 1):
            found = [at for at in found if at not in taken]
        if len(found) > 1:
            names = " and ".join(f'"{header[at]}"' for at in found[:5])
            remedy = f"Choose with {column.option}" if column.option and not exact else "Rename one"
            raise UserError(f"The columns {names} could each be the {field}. {remedy}.")
        if found:
            positions[field] = found[0]
    return positions
