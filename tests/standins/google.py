"""A stand-in for Google News: its search, its cap, its links and its ways of refusing."""

import base64
import hashlib
import json
import random
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from html import escape
from urllib.parse import parse_qs

from tests.standins import rss
from tests.standins.server import HANG, Reply, Server

TOO_MANY = Reply("Too many requests", 429, {"Retry-After": "0"})
UNAVAILABLE = Reply("Unavailable", 503)
CONSENT = Reply("<html><title>Before you continue</title></html>", headers={"Content-Type": "text/html"})
FAULTS = [TOO_MANY, UNAVAILABLE, CONSENT, HANG]
# Whether `after:` and `before:` include their own day.
ENDS = {"inclusive": (True, True), "half-open": (True, False), "exclusive": (False, False)}


@dataclass
class Article:
    title: str
    published: date  # or a datetime, where Google still knows the time
    outlet: str = "Kabar Contoh"
    home: str = "https://kabar.example"
    url: str = ""
    body: str = ""
    old_link: bool = False

    @cached_property
    def id(self):
        if self.old_link:
            inside = b'\x08\x13"' + bytes([len(self.url)]) + self.url.encode() + b"\xd2\x01\x00"
        else:
            digest = hashlib.sha1(f"{self.title} {self.published} {self.home}".encode()).hexdigest()
            inside = b'\x08\x13"\x2eAU_yqL' + digest.encode()
        return base64.urlsafe_b64encode(inside).decode().rstrip("=")

    @cached_property
    def moment(self):
        timed = isinstance(self.published, datetime)
        return self.published if timed else datetime.combine(self.published, time(7), UTC)

    @cached_property
    def words(self):
        return spaced(f"{self.title} {self.body}")

    def xml(self):
        source = f'<source url="{self.home}">{escape(self.outlet)}</source>'
        link = f"https://news.google.com/rss/articles/{self.id}?oc=5"
        return rss.item(f"{self.title} - {self.outlet}", link, self.moment, source)


def spaced(text):
    return f" {' '.join(re.findall(r'[0-9a-z]+', text.lower()))} "


class GoogleNews(Server):
    """`fault` is given each search's `q`, and may return a Reply to send in place of results."""

    def __init__(self, articles=(), ends="half-open", cap=100, zone=UTC, fault=lambda q: None):
        super().__init__({"/rss/search": self.search, "/_/DotsSplashUi/data/batchexecute": self.resolve})
        self.articles, self.ends, self.cap, self.zone, self.fault = list(articles), ends, cap, zone, fault
        self.searches = []

    @property
    def base(self):
        return f"{self.url}/rss"

    def answer(self, request):
        if request.path.startswith("/rss/articles/"):
            return Reply('<c-wiz><div data-n-a-sg="signed" data-n-a-ts="1700000000"></div></c-wiz>')
        return super().answer(request)

    def search(self, request):
        query = request.query["q"]
        self.searches.append(query)
        if refusal := self.fault(query):
            return refusal
        words, after, before = re.fullmatch(r"(.*) after:(\S+) before:(\S+)", query).groups()
        with_after, with_before = ENDS[self.ends]
        first = date.fromisoformat(after) + timedelta(not with_after)
        last = date.fromisoformat(before) - timedelta(not with_before)
        # OR binds more tightly than the AND between words, and brackets mean nothing.
        term = r'(?:"[^"]*"|[^\s"()]+)'
        clauses = [
            [spaced(each) for each in re.findall(term, clause) if each != "OR"]
            for clause in re.findall(rf"{term}(?: OR {term})*", words)
        ]
        found = [
            article
            for article in self.articles
            if first <= article.moment.astimezone(self.zone).date() <= last
            and all(any(phrase in article.words for phrase in clause) for clause in clauses)
        ]
        random.Random(query).shuffle(found)  # By relevance, which has nothing to do with the day.
        return rss.feed(article.xml() for article in found[: self.cap])

    def resolve(self, request):
        call = json.loads(json.loads(parse_qs(request.body.decode())["f.req"][0])[0][0][1])
        url = next(article.url for article in self.articles if [article.id, 1700000000, "signed"] == call[2:])
        return Reply(")]}'\n\n" + json.dumps([["wrb.fr", "Fbv4je", json.dumps(["garturlres", url, 1])]]))


def invented_news(count, first, days, keywords, seed=0):
    """Articles spread over some days, fewer at weekends. `keywords` maps each to its share."""
    chance = random.Random(seed)
    calendar = [first + timedelta(n) for n in range(days)]
    dates = chance.choices(calendar, [0.7 if day.weekday() > 4 else 1 for day in calendar], k=count)
    words = chance.choices(list(keywords), list(keywords.values()), k=count)
    return [
        Article(f"Kabar {word} nomor {n}", day, f"Kabar {n % 20}", f"https://kabar{n % 20}.example")
        for n, (word, day) in enumerate(zip(words, dates, strict=True))
    ]
