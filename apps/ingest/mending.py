"""Completing cut-off titles from their articles' pages."""

import warnings
from collections.abc import Collection
from datetime import timedelta

import httpx
from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from protego import Protego

from apps.ingest import google, http, links, titles
from apps.ingest.models import CutTitle, Feed, Headline
from apps.ingest.store import retitle

TRIES = 3
BETWEEN_TRIES = timedelta(hours=1)


def note_cut_titles(headline_ids: Collection[int]) -> None:
    cut = Q(*(("title__endswith", ellipsis) for ellipsis in titles.ELLIPSES), _connector=Q.OR)
    found = Headline.objects.filter(cut, pk__in=headline_ids).exclude(url="").values_list("pk", flat=True)
    CutTitle.objects.bulk_create([CutTitle(headline_id=pk) for pk in found], ignore_conflicts=True)


def due() -> QuerySet[CutTitle]:
    return CutTitle.objects.filter(due_at__lte=timezone.now()).select_related("headline").order_by("due_at")


class Mender:
    """Reads each site's robots.txt once."""

    def __init__(self) -> None:
        self._rules: dict[str, Protego] = {}
        # Offline, the operator's own servers are all there is, and they hold the articles too.
        own = [settings.GOOGLE_NEWS_URL, *Feed.objects.values_list("url", flat=True)]
        self._trusted = {http.origin(url) for url in own} if settings.OFFLINE else set()

    def mend(self, cut: CutTitle) -> bool:
        row = CutTitle.objects.filter(pk=cut.pk)
        headline = cut.headline
        if headline.merged_into_id or not titles.is_cut(headline.title):
            row.delete()
            return False
        # Counted first, so that a page that kills the worker is given up too.
        later = timezone.now() + BETWEEN_TRIES
        row.update(tries=F("tries") + 1, due_at=later if cut.tries + 1 < TRIES else None)
        try:
            link = links.parse(headline.url)
            if not (google.in_reach() if link.opaque else http.in_reach(link.url)):
                raise http.Postponed("NEWSMONITOR_OFFLINE is set.")
            url = google.address_of(link.google_id) if link.opaque else link.url
            found = self._titles_at(url, headline.language)
        except http.Postponed:
            row.update(tries=cut.tries, due_at=later)
            return False
        except http.Temporary:
            return False
        except http.FetchError:
            found = []
        if full := next((title for title in found if titles.completes(headline.title, title)), None):
            retitle(headline.pk, full, url)
            row.delete()
        else:
            row.update(due_at=None)
        return bool(full)

    def _titles_at(self, url: str, language: str) -> list[str]:
        if not self._allowed(url):
            return []
        with warnings.catch_warnings(action="ignore"):  # It misses nltk, which only its summaries need.
            import newspaper

        article = newspaper.Article(url, language="id" if language == "id" else "en", fetch_images=False)
        try:
            article.download(input_html=self._fetch(url).text or "<html></html>", ignore_read_more=True)
            article.parse()
        except newspaper.ArticleException:
            return []
        # newspaper drops the site's name, but can take a title's own dash or colon for its start.
        shared = article.meta_data.get("og", {})
        found = [article.title, shared.get("title") if isinstance(shared, dict) else None]
        return [titles.clean(title) for title in found if isinstance(title, str)]

    def _allowed(self, url: str) -> bool:
        if not links.parse(url).host:
            return False
        address = str(httpx.URL(url).join("/robots.txt"))
        if address not in self._rules:
            try:
                text = self._fetch(address).text
            except http.FetchError as error:
                if isinstance(error, http.Temporary) or error.status is None:
                    raise
                text = "User-agent: *\nDisallow: /" if error.status in (401, 403) else ""
            self._rules[address] = Protego.parse(text)
        return self._rules[address].can_fetch(url, settings.USER_AGENT)

    def _fetch(self, url: str) -> httpx.Response:
        return http.fetch(url, trusted=http.origin(url) in self._trusted, tries=1, patience=0)
