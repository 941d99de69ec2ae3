"""Which outlet a host name belongs to."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from apps.geo.outlets import outlet_province

if TYPE_CHECKING:
    from tldextract import TLDExtract

HOST = re.compile(r"(?=.{4,253}$)(?:[\w-]+\.)+[^\W\d_][\w-]+")
EDITION = re.compile(r"^(?:(?:www\d?|m|mobile|wap|amp)\.)+")

# Outlets that give each desk a subdomain, with the names they go by. Elsewhere a subdomain may well be
# another newsroom (wartakota.tribunnews.com), so it stands alone unless it is one of SECTIONS.
SECTIONED = {
    "antaranews.com": ("ANTARA", "Antara News", "LKBN Antara"),
    "bisnis.com": ("Bisnis.com", "Bisnis Indonesia"),
    "cnbcindonesia.com": ("CNBC Indonesia",),
    "cnnindonesia.com": ("CNN Indonesia",),
    "detik.com": ("detikcom", "Detik", "detikNews", "detikHealth", "detikFinance", "detikFood", "20detik"),
    "kompas.com": ("Kompas.com", "Kompas"),
    "kontan.co.id": ("Kontan",),
    "liputan6.com": ("Liputan6.com", "Liputan 6"),
    "okezone.com": ("Okezone",),
    "republika.co.id": ("Republika", "Republika Online"),
    "sindonews.com": ("SINDOnews",),
    "tempo.co": ("Tempo.co", "Tempo"),
}
SECTIONS = {
    *("news", "berita", "nasional", "regional", "daerah", "internasional", "health", "kesehatan", "ekonomi"),
    *("bisnis", "finance", "lifestyle", "sport", "sports", "bola", "tekno", "travel", "foto", "video", "rss"),
}
# Anyone can have an address at these, so it says nothing about who is writing.
PLATFORMS = {
    *("gmail.com", "yahoo.com", "yahoo.co.id", "ymail.com", "hotmail.com", "outlook.com", "google.com"),
    *("blogspot.com", "blogspot.co.id", "wordpress.com", "medium.com", "substack.com", "wixsite.com"),
    *("facebook.com", "instagram.com", "twitter.com", "x.com", "tiktok.com", "youtube.com", "youtu.be"),
    *("t.co", "t.me", "bit.ly", "s.id", "linktr.ee", "reddit.com"),
}
GOVERNMENT = re.compile(r"\.(?:(?:go|mil|desa)\.id|gov|gov\.[a-z]{2})$")


@cache
def _suffixes() -> TLDExtract:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, extra_suffixes=["example", "test"])


@lru_cache(maxsize=20_000)
def domain(host: str) -> str:
    """The part of a host that somebody registered. Empty if it ends in no known suffix."""
    parts = _suffixes()(host)
    return f"{parts.domain}.{parts.suffix}" if parts.domain and parts.suffix else ""


@lru_cache(maxsize=20_000)
def plain(host: str) -> str:
    """A host without its www, mobile or AMP prefix."""
    short = EDITION.sub("", host)
    return short if short == host or domain(short) else host


@lru_cache(maxsize=20_000)
def outlet_host(host: str) -> str:
    """The host that stands for an outlet: kompas.com for its desks, but jatim.antaranews.com for itself."""
    host = plain(host.lower().rstrip("."))
    if not HOST.fullmatch(host):
        return ""
    registered = domain(host)
    if not registered or registered in PLATFORMS:
        return host
    desk = host.removesuffix(f".{registered}")
    if desk in SECTIONS or (registered in SECTIONED and not outlet_province(host, "")):
        return registered
    return host


def lineage(host: str) -> list[str]:
    """The host, then each host above it whose standing it may share."""
    registered = domain(host)
    if not registered or registered in PLATFORMS:
        return [host]
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) - registered.count("."))]


def is_government(host: str) -> bool:
    return bool(GOVERNMENT.search(host))


def name_key(name: str) -> str:
    """What "Liputan 6" and "liputan6" have in common."""
    return re.sub(r"[\W_]+", "", name.casefold())


def bears(host: str, name: str) -> bool:
    """Whether a word of the name shows in the host."""
    return any(word in host for word in re.findall(r"\w{3,}", name.casefold()) if word not in ("com", "news"))


KNOWN_NAMES = {name_key(name): host for host, names in SECTIONED.items() for name in names}


@lru_cache(maxsize=20_000)
def host_of_name(name: str) -> str:
    """The host of an outlet that is well known, or is named after its site."""
    host = outlet_host(name)
    return host if domain(host) else KNOWN_NAMES.get(name_key(name), "")
