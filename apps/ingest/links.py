"""Recognising one article behind its many addresses.

Only what is known to be decoration is dropped. Case, ids in the query and unknown parameters stay,
since a repeat that slips through costs less than two articles taken for one.
"""

import base64
import re
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qs, parse_qsl, unquote, urlencode, urlsplit

from apps.ingest import hosts

MAX_LENGTH = 2000
GOOGLE_ARTICLE = re.compile(r"/(?:articles|read)/([\w-]+)$")
GOOGLE_HOST = re.compile(r"(?:www\.|news\.)?google\.(?:com|co\.id)")
AMP_CACHE = re.compile(r"/(?:amp|c|v)/(s/)?(.+)")
AMP_PATH = re.compile(r"/amp(?=/.)|(?<=.)/amp$|\.amp(?=\.html$|$)")
TRACKING = re.compile(
    r"(?:utm_\w*|mtm_\w+|fbclid|gclid|dclid|msclkid|igshid|_ga|_gl|mc_[ce]id|ocid|open_from|tag_from"
    r"|amp|amp_\w+|usqp)=.*|(?:outputtype|output|format|view)=amp|page=all|single=1|m=[01]",
    re.IGNORECASE,
)
# These pick the article on some sites (index.php?page=12), so they go only when the path spells it out.
BESIDE_A_SLUG = {"page", "source", "src", "ref", "from", "medium", "campaign", "share", "showpage"}
SLUG = re.compile(r"(?:[^/-]+-){3}")
FRONT_PAGES = {"", "/index.php", "/index.html", "/home"}


class Link(NamedTuple):
    url: str = ""  # For a reader to follow. Empty if the text is no web address.
    host: str = ""
    google_id: str = ""
    canonical: str = ""  # Empty if the address does not single out an article.

    @property
    def opaque(self) -> bool:
        """Only Google knows where it leads."""
        return bool(self.google_id) and not self.host


def parse(url: str) -> Link:
    url = url.strip().replace(" ", "%20")
    if len(url) > MAX_LENGTH or not url.isprintable():
        return Link()
    try:
        parts = urlsplit(url)
    except ValueError:
        return Link()
    host = (parts.hostname or "").rstrip(".")
    if parts.scheme not in ("http", "https") or not host:
        return Link()
    from_google = host == "news.google.com" or parts.path.startswith("/rss/articles/")
    if from_google and (article := GOOGLE_ARTICLE.search(parts.path)):
        inner = parse(_inside_google_id(article[1]))
        return inner._replace(url=inner.url or url, google_id=article[1])
    if (wrapped := _unwrap(host, parts)) and (inner := parse(wrapped)).url:
        return inner
    return Link(url, host, "", _canonical(host, parts))


def _inside_google_id(google_id: str) -> str:
    """Ids from before July 2024 are a protocol buffer, whose second field is the address."""
    try:
        message = base64.urlsafe_b64decode(google_id + "==")
        if not message.startswith(b'\x08\x13"'):
            return ""
        start, length = (4, message[3]) if message[3] < 128 else (5, message[3] - 128 + message[4] * 128)
        return message[start : start + length].decode()
    except ValueError, IndexError:
        return ""


def _unwrap(host: str, parts: SplitResult) -> str:
    """The address inside one of Google's redirects or AMP caches."""
    if not (GOOGLE_HOST.fullmatch(host) or host.endswith(".cdn.ampproject.org")):
        return ""
    if cached := AMP_CACHE.fullmatch(parts.path):
        return f"{'https' if cached[1] else 'http'}://{cached[2]}?{parts.query}".rstrip("?")
    query = parse_qs(parts.query) if parts.path.endswith("/url") else {}
    return (query.get("url") or query.get("q") or [""])[0]


def _canonical(host: str, parts: SplitResult) -> str:
    path = AMP_PATH.sub("", unquote(parts.path, errors="backslashreplace").rstrip("/"))
    tail = ""
    if parts.query:
        spare = BESIDE_A_SLUG if SLUG.search(path) else ()
        pairs = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
        tail = urlencode(
            sorted(p for p in pairs if p[0] not in spare and not TRACKING.fullmatch("=".join(p)))
        )
    if parts.fragment.startswith(("!", "/")):  # A single-page site's route.
        tail += f"#{parts.fragment}"
    if path in FRONT_PAGES and not tail:
        return ""
    host = hosts.plain(host)
    desk, _, parent = host.partition(".")
    if parent in hosts.SECTIONED:  # Their AMP and mobile sites move the desk into the path.
        host = f"{parent}/{desk}"
    return f"{host}{path}?{tail}"
