"""What makes an arriving item the same headline as another, or a copy of the same story."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from apps.ingest import hosts, links, titles

# An outlet may retitle an article. A page with more titles than this in one load is not an article,
# but the place where they were all found: a search, a tag, a video with its comments.
MAX_TITLES_PER_PAGE = 3


class Item(NamedTuple):
    """A headline as a source gives it."""

    title: str
    url: str = ""
    day: datetime.date | None = None
    outlet: str = ""
    host: str = ""  # Or any address on the outlet's site.
    language: str = "id"


class Outlet(NamedTuple):
    host: str
    name: str

    @property
    def key(self) -> str:
        return self.host or hosts.name_key(self.name)


@dataclass(slots=True)
class Arrival:
    """An item, tidied."""

    title: str
    folded: str
    link: links.Link
    day: datetime.date | None
    outlet: Outlet
    language: str

    def keys(self, realm: str) -> list[str]:
        """Any one of these identifies the headline. Headlines of different realms share none."""
        names = []
        if self.link.google_id:
            names.append(f"google {self.link.google_id}")
        outlet = self.outlet.key
        if self.link.canonical:
            # The comments under a post all have its address.
            text = self.title.casefold() if outlet in hosts.PLATFORMS else ""
            names.append(f"url {self.link.canonical} {text}")
        if outlet and self.day and outlet not in hosts.PLATFORMS and not titles.is_cut(self.title):
            names.append(f"title {outlet} {self.day} {self.folded}")
        elif not names:
            names.append(f"text {outlet} {self.day} {self.title.casefold()}")
        return [blake2b(f"{realm} {name}".encode(), digest_size=16).hexdigest() for name in names]


def story(folded_title: str, day: datetime.date | None, realm: str) -> int:
    # Six bytes, so that JavaScript reads the number exactly.
    return int.from_bytes(blake2b(f"{realm} {day} {folded_title}".encode(), digest_size=6).digest())


def tidy(items: Iterable[Item]) -> list[Arrival]:
    """Items with no title are left out."""
    arrivals = []
    pages = defaultdict(set)
    for item in items:
        if title := titles.clean(item.title):
            link = links.parse(item.url)
            folded = titles.fold(title) or title
            arrivals.append(Arrival(title, folded, link, item.day, _outlet(item, link), item.language))
            pages[link.canonical].add(folded)
    for arrival in arrivals:
        if arrival.link.canonical and len(pages[arrival.link.canonical]) > MAX_TITLES_PER_PAGE:
            arrival.link = arrival.link._replace(canonical="")
    return arrivals


def _outlet(item: Item, link: links.Link) -> Outlet:
    name = item.outlet and titles.clean(item.outlet)[:200]
    linked = hosts.outlet_host(link.host)
    stated = item.host and hosts.outlet_host(links.parse(item.host).host or item.host)
    if stated and linked.endswith(f".{stated}"):
        return Outlet(linked, "")  # The name is the network's, and the link knows which of its papers.
    if linked and name and not stated and not hosts.bears(linked, name):
        name = ""  # A file's "source" is as often the search engine or the researcher.
    return Outlet(stated or linked or hosts.host_of_name(name), name)
