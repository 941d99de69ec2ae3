"""Writing feeds and article pages as outlets do."""

from email.utils import format_datetime
from html import escape

from tests.standins.server import Reply


def item(title, link, published=None, extra=""):
    if published and not isinstance(published, str):
        published = format_datetime(published)
    date = f"<pubDate>{published}</pubDate>" if published else ""
    return f"<item><title>{escape(title)}</title><link>{escape(link)}</link>{date}{extra}</item>"


def feed(items, **headers):
    body = (
        f'<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>{"".join(items)}</channel></rss>'
    )
    return Reply(body, headers={"Content-Type": "application/xml; charset=utf-8", **headers})


def article_page(title):
    title = escape(title)
    return Reply(
        f'<html lang="id"><head><title>{title} | Kabar Contoh</title>'
        f'<meta property="og:title" content="{title}"></head><body><h1>{title}</h1><p>Isi.</p></body></html>',
        headers={"Content-Type": "text/html; charset=utf-8"},
    )
