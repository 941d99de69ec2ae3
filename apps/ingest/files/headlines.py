"""A file's rows as headlines."""

import ast
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from apps.ingest import hosts, links, titles
from apps.ingest.files import dates
from apps.ingest.files.tables import Column, Problem, Row, Table, text
from apps.ingest.keys import Item
from newsmonitor.errors import UserError

MAX_TITLE = 5000
FULL_TITLE = ("full title", "judul lengkap")
TITLE = Column(
    names=(
        *("title", "judul", "judul berita", "headline", "headlines", "headline text", "news title", "titles"),
        *("article title", "judul artikel", "tajuk", *FULL_TITLE),
    ),
    hints=("judul", "title", "headline"),
    fallbacks=(
        *("full text", "text", "teks", "tweet", "tweet text", "tweets", "cuitan", "comment", "komentar"),
        *("caption", "content", "berita"),
    ),
    option="--title-column",
    required=True,
)
DATE = Column(
    names=(
        *("published on", "published", "published at", "published date", "publish date", "publication date"),
        *("date published", "pub date", "tanggal terbit", "tanggal publikasi", "tanggal berita", "date"),
        *("tanggal", "tgl", "datetime", "created at", "timestamp"),
    ),
    hints=("tanggal", "tgl", "date", "datetime", "published", "terbit", "publikasi", "tayang", "posted"),
    fallbacks=("waktu", "waktu berita", "time", "publish time", "created", "seendate", "day"),
    option="--date-column",
)
URL = Column(
    names=(
        "url",
        "link",
        "tautan",
        "link berita",
        "url berita",
        "article url",
        "permalink",
        "href",
        "pranala",
    ),
    hints=("link", "links", "url", "tautan"),
    option="--url-column",
)
OUTLET = Column(
    names=(
        *(
            "outlet",
            "media",
            "nama media",
            "source",
            "sumber",
            "sumber berita",
            "source name",
            "source title",
        ),
        *("publisher", "penerbit", "portal", "portal berita", "situs", "site", "website", "domain", "host"),
    ),
    option="--outlet-column",
)
# Google's summary of an item names its outlet exactly.
SUMMARY_OUTLET = re.compile(r'<font color="#6f6f6f">([^<]+)</font>\s*$')


@dataclass(frozen=True)
class Options:
    title_column: str = ""
    date_column: str = ""
    url_column: str = ""
    outlet_column: str = ""
    date_order: str = ""
    encoding: str = ""
    sheet: str = ""
    language: str = ""

    def columns(self) -> dict[str, Column]:
        return {
            "title": replace(TITLE, chosen=self.title_column),
            **({} if self.title_column else {"full title": Column(FULL_TITLE)}),
            "date": replace(DATE, chosen=self.date_column),
            "link": replace(URL, chosen=self.url_column),
            "outlet": replace(OUTLET, chosen=self.outlet_column),
        }


class HeadlineFile:
    """Opening one reads it through, so that a fault of the whole file shows before anything is stored."""

    def __init__(self, path: Path, options: Options) -> None:
        self.language = options.language.lower() or "id"
        if not re.fullmatch("[a-z]{2,3}", self.language):
            raise UserError(f"--language takes a code such as id or en, not {options.language!r}.")
        self.table = Table(path, options.columns(), encoding=options.encoding, sheet=options.sheet)
        self.rows = from_google = dashed = 0
        finder = dates.OrderFinder()
        for row in self.table:
            self.rows += 1
            if isinstance(row, Row):
                finder.see(row.where, row.cells.get("date"))
                if _is_google(text(row.cells.get("link"))):
                    from_google += 1
                    dashed += " - " in _title(row.cells.get("title"))
        self.order = options.date_order or finder.decide()
        # Google ends every title with its outlet. If only some have a dash, the endings are gone already.
        self.suffixed = dashed > 0.9 * from_google

        first = None
        for entry in self:
            if isinstance(entry, Item):
                return
            first = first or entry
        raise self.table.source.error(f"has no row that can be read ({first})." if first else "has no rows.")

    def __iter__(self) -> Iterator[Item | Problem]:
        for row in self.table:
            try:
                yield self._item(row) if isinstance(row, Row) else row
            except ValueError as error:
                yield Problem(row.where, str(error))

    def _item(self, row: Row) -> Item:
        cells = row.cells
        if isinstance(cells.get("title"), list | dict | bool):
            raise ValueError("the title is not text")
        title, url = _title(cells.get("title")), _address(cells.get("link"))
        outlet, host = _outlet(cells.get("outlet"))
        if _is_google(url):
            outlet = _summary_outlet(row) or (_ending_outlet(title, outlet) if self.suffixed else outlet)
        title = titles.strip_outlet(title, outlet) if outlet else title
        if not dates.is_blank(cells.get("full title")) and cells["full title"] != cells.get("title"):
            title = _title(cells["full title"])
        if not title:
            raise ValueError("no title")
        if len(title) > MAX_TITLE:
            raise ValueError(f"the title is longer than the limit of {MAX_TITLE:,} characters")
        return Item(title, url, dates.day_of(cells.get("date"), self.order), outlet, host, self.language)


def _title(cell: object) -> str:
    return titles.clean(titles.unescape(text(cell)))


def _is_google(url: str) -> bool:
    return "news.google.com/" in url


def _address(cell: object) -> str:
    url = text(cell)
    if url.startswith("http") or not url:
        return url
    bare = url.removeprefix("//")
    return f"https://{bare}" if hosts.domain(hosts.outlet_host(bare.partition("/")[0])) else url


def _outlet(cell: object) -> tuple[str, str]:
    """Its name and its site. Feed readers save the two as one object, even in CSV."""
    if isinstance(cell, str) and cell.startswith("{") and len(cell) < 1000:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            cell = ast.literal_eval(cell)
    if isinstance(cell, dict):
        return text(cell.get("title") or cell.get("name")), text(cell.get("href") or cell.get("url"))
    name = "" if isinstance(cell, list) or dates.is_blank(cell) else titles.clean(text(cell))
    return ("", name) if "://" in name and links.parse(name).url else (name, "")


def _summary_outlet(row: Row) -> str:
    summaries = (SUMMARY_OUTLET.search(cell) for cell in row.record if isinstance(cell, str))
    return next((html.unescape(summary[1]) for summary in summaries if summary), "")


def _ending_outlet(title: str, stated: str) -> str:
    """The outlet as Google put it at the title's end, which the file's own column often only resembles."""
    start, _, ending = title.rpartition(" - ")
    if not start or titles.strip_outlet(title, stated) != title:
        return stated
    theirs, ours = hosts.name_key(ending), hosts.name_key(stated)
    same_site = hosts.host_of_name(ending) and hosts.host_of_name(stated) in ("", hosts.host_of_name(ending))
    return ending if ours in theirs or theirs in ours or same_site or ours == "googlenews" else stated
