"""Asking Google News for search results, and for the address behind one of its links."""

import json
import re
from datetime import date

import httpx
from django.conf import settings

from apps.ingest import http, rss
from apps.ingest.keys import Item

SIGNATURE = re.compile(r'data-n-a-sg="([^"]+)"')
TIMESTAMP = re.compile(r'data-n-a-ts="(\d{1,12})"')
# Describes the asking browser. Google checks its shape, and not its values.
CLIENT = [
    ["X", "X", ["X", "X"], None, None, 1, 1, "US:en", None, 1, None, None, None, None, None, 0, 1],
    *("X", "X", 1, [1, 1, 1], 1, 1, None, 0, 0, None, 0),
]


def in_reach() -> bool:
    return http.in_reach(settings.GOOGLE_NEWS_URL)


def search(query: str, after: date, before: date, edition: str, *, tries: int, patience: float) -> list[Item]:
    country, _, language = edition.partition(":")
    response = http.fetch(
        f"{_base()}/search",
        params={
            "q": f"{query} after:{after} before:{before}",
            "hl": language,
            "gl": country,
            "ceid": edition,
        },
        trusted=True,
        check=_is_whole_feed,
        tries=tries,
        patience=patience,
    )
    return rss.parse(response.content, language=language.partition("-")[0]) or []


def address_of(google_id: str) -> str:
    """Where an opaque link leads. This takes two requests, and many of them draw a block."""
    page = http.fetch(f"{_base()}/articles/{google_id}", trusted=True, tries=1, patience=0).text
    signature, timestamp = SIGNATURE.search(page), TIMESTAMP.search(page)
    if not (signature and timestamp):
        raise http.Temporary("Google News did not sign the link.")
    call = json.dumps(["garturlreq", CLIENT, google_id, int(timestamp[1]), signature[1]])
    reply = http.fetch(
        f"{_base().removesuffix('/rss')}/_/DotsSplashUi/data/batchexecute",
        form={"f.req": json.dumps([[["Fbv4je", call, None, "generic"]]])},
        trusted=True,
        tries=1,
    ).text
    try:
        answers, _ = json.JSONDecoder().raw_decode(reply, reply.index("["))
        return str(json.loads(answers[0][2])[1])
    except (ValueError, LookupError, TypeError) as error:
        raise http.FetchError("Google News did not say where the link leads.") from error


def _base() -> str:
    return settings.GOOGLE_NEWS_URL.rstrip("/")


def _is_whole_feed(response: httpx.Response) -> None:
    if b"<rss" not in response.content[:1000]:
        raise http.Temporary("Google News sent a page in place of results, as it does to block a client.")
    if b"</rss>" not in response.content[-1000:]:
        raise http.Temporary("Google News broke off its reply.")
