"""Entries of the Dewan Pers list, from its cells as they are typed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from apps.ingest import hosts, titles
from apps.ingest.files.tables import Column, Problem, Table, text

ADMINISTRATIVE, FACTUAL = LEVELS = ("administrative", "factual")  # Lowest first.
COLUMNS = {
    "name": Column(
        ("nama media", "nama", "name", "media", "outlet", "media name", "website", "host", "domain"),
        required=True,
    ),
    "website": Column(("website", "situs", "situs web", "web", "url", "host", "domain", "site", "link")),
    "status": Column(("status", "status verifikasi", "verifikasi", "level", "credibility"), ("status",)),
    "type": Column(("jenis media", "jenis", "type")),
}
SCHEME = re.compile(r"(?:www\.)?\bht+p+s?[:;.]*/+|\bht+p+s?:")
ADDRESS = re.compile(r"([\w.-]+)(?::\d+)?(?:/(?![\w-]+\.(?!php|html?)[a-z])([^\s,;]*))?")
OWN_PAGE = re.compile(r"$|[?#]|(?:index|home|beranda|redaksi|tentang|about|kontak|contact|pages?|id|web)\b")
NOT_VERIFIED = re.compile(r"\b(?:belum|tidak|not|unverified|dicabut)\b")


class Entry(NamedTuple):
    name: str
    sites: list[str]
    level: str  # Empty if the list does not say.


def entry(name: str, website: str, status: str, kind: str = "") -> Entry:
    """Raises ValueError, with the reason, for a row that is of no use."""
    name = titles.clean(name)[:200]
    # Online outlets are mostly named after their site, which makes up for a missing or mistyped one.
    found = [*sites(website), *sites(name.partition(" ")[0])]
    if not found and kind.lower() not in ("cetak", "televisi", "radio"):
        found = list(filter(None, [hosts.host_of_name(name)]))
    if not found and not hosts.name_key(name):
        raise ValueError("neither a name nor a website")
    if "://" in name and found:
        name = found[0]
    return Entry(name, list(dict.fromkeys(found)), level(status))


def level(status: str) -> str:
    words = status.lower().strip(" -")
    if not words:
        return ""
    if not NOT_VERIFIED.search(words):
        if re.search("fa[kc]tual", words):
            return FACTUAL
        if "administra" in words:
            return ADMINISTRATIVE
    raise ValueError(f"the status {status[:60]!r} is not a level of verification")


def sites(cell: str) -> list[str]:
    cell = SCHEME.sub(" ", re.sub(r"[^\s,;/]*@[^\s,;/]*", " ", cell[:500].lower()))
    cell = re.sub(r"\bwww[, ]|(?<=\w),(?=(?:com|co\.id|net|id)\b(?!\.\w))", _dot, cell)
    return _sites(cell) or _sites(re.sub(r" ?\. ?", ".", cell))


def _dot(match: re.Match[str]) -> str:
    return match[0][:-1] + "."


def _sites(cell: str) -> list[str]:
    # An outlet that lives in a folder of someone else's site does not vouch for that site.
    found = (hosts.outlet_host(host) for host, path in ADDRESS.findall(cell) if OWN_PAGE.match(path))
    return [host for host in found if hosts.domain(host) and host not in hosts.PLATFORMS]


def read(path: Path, encoding: str = "") -> Iterator[tuple[str, Entry] | Problem]:
    for row in Table(path, COLUMNS, encoding=encoding):
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield row.where, entry(*(text(row.cells.get(field)) for field in COLUMNS))
        except ValueError as error:
            yield Problem(row.where, str(error))
