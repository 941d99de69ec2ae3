"""Reading RSS and Atom, whether an outlet's or Google's."""

import html
from datetime import date
from io import BytesIO
from typing import Any

from django.utils.html import strip_tags

from apps.ingest import titles
from apps.ingest.files import dates
from apps.ingest.keys import Item


def parse(content: bytes, url: str = "", content_type: str = "", language: str = "id") -> list[Item] | None:
    """The entries that have a title, or None if this is not a feed."""
    import feedparser

    feed = feedparser.parse(
        BytesIO(content),  # Given a string, it would open the path or URL that the string spells.
        response_headers={"content-location": url, "content-type": content_type or "application/xml"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        return None
    items = (_item(entry, language) for entry in feed.entries)
    return [item for item in items if item.title]


def _item(entry: Any, language: str) -> Item:
    title = entry.get("title", "")
    if title and "html" in entry.title_detail.type:
        title = html.unescape(strip_tags(title))
    source = entry.get("source", {})
    outlet = source.get("title", "")
    title = titles.unescape(title)
    title = titles.strip_outlet(title, outlet) if outlet else titles.clean(title)
    return Item(title, entry.get("link", ""), _day(entry), outlet, source.get("href", ""), language)


def _day(entry: Any) -> date | None:
    """Google's placeholders, 07:00 and 08:00 GMT, fall on the same day in Jakarta."""
    # feedparser's own reading takes WIB, or no zone, for GMT, which moves an evening to the next day.
    try:
        return dates.day_of(entry.get("published") or entry.get("updated") or "", dates.DAY_FIRST)
    except ValueError:
        return None
