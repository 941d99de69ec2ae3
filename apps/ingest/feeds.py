"""Fetching outlets' feeds, once for all monitors."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from django.db.models import F, Q
from django.utils import timezone

from apps.ingest import coverage, hosts, http, links, mending, rss
from apps.ingest.models import Feed, Monitor
from apps.ingest.models.feed import SET_ASIDE_AFTER
from apps.ingest.store import Item, store

# A busy outlet's feed holds little more than its last hour.
EVERY = timedelta(minutes=15)
EVERY_WHEN_SET_ASIDE = timedelta(days=1)


def due(*, at_once: bool = False) -> list[Feed]:
    """Longest waiting first. `at_once` does not wait for the turn of those that are in good order."""
    now = timezone.now()
    working = Q(failures__lt=SET_ASIDE_AFTER, tried_at__lte=now if at_once else now - EVERY)
    waiting = Q(tried_at=None) | working | Q(tried_at__lte=now - EVERY_WHEN_SET_ASIDE)
    feeds = Feed.objects.filter(waiting, enabled=True).order_by(F("tried_at").asc(nulls_first=True))
    return [feed for feed in feeds if http.in_reach(feed.url)]


def read(feed: Feed) -> int:
    """Return how many headlines were new. A failure is not raised, but noted on the feed."""
    row = Feed.objects.filter(pk=feed.pk, url=feed.url)
    row.update(tried_at=timezone.now())
    conditions = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    try:
        response = http.fetch(
            feed.url, headers={k: v for k, v in conditions.items() if v}, trusted=True, tries=2
        )
        items: list[Item] | None = []
        if response.is_success:
            content_type = response.headers.get("Content-Type", "")
            items = rss.parse(response.content, str(response.url), content_type, feed.language)
        if items is None:
            raise http.FetchError(f"{response.url.host} sent something other than RSS or Atom.")
    except http.FetchError as error:
        feed.failure = str(error)
        row.update(failure=feed.failure, failures=F("failures") + int(_is_to_blame(feed, error)))
        return 0

    new = _share_out([_completed(item, feed) for item in items])
    # Some feeds keep their ETag when they change, so after "not modified" the next request is a plain one.
    validators = response.headers if response.is_success else {}
    starting = not feed.starts or not feed.answered_at or feed.set_aside
    feed.failure = ""
    row.update(
        etag=_sendable(validators.get("ETag", "")),
        last_modified=_sendable(validators.get("Last-Modified", "")),
        answered_at=timezone.now(),
        starts=[*feed.starts, timezone.localdate()] if items and starting else feed.starts,
        failure="",
        failures=0,
    )
    return new


def _is_to_blame(feed: Feed, error: http.FetchError) -> bool:
    """While no feed at all can be reached, it is this machine that is cut off."""
    if isinstance(error, http.Unreachable):
        return bool(feed.tried_at) and Feed.objects.filter(answered_at__gt=feed.tried_at).exists()
    return not isinstance(error, http.Postponed) or error.status is not None


def _sendable(header: str) -> str:
    return header if header.isascii() and header.isprintable() else ""


def _completed(item: Item, feed: Feed) -> Item:
    """A feed's name is its outlet's only for articles on its own site."""
    today = timezone.localdate()
    own = hosts.outlet_host(links.parse(item.url).host) in ("", hosts.outlet_host(http.origin(feed.url)[1]))
    return item._replace(day=min(item.day or today, today), outlet=item.outlet or (feed.name if own else ""))


def _share_out(items: Sequence[Item]) -> int:
    matchers = {monitor: monitor.matcher() for monitor in Monitor.objects.collecting()} if items else {}
    shares: dict[tuple[Monitor, ...], list[Item]] = defaultdict(list)
    for item in items:
        if monitors := tuple(monitor for monitor, matches in matchers.items() if matches(item.title)):
            shares[monitors].append(item)
    new = 0
    for monitors, share in shares.items():
        stored = store(share, monitors)
        mending.note_cut_titles(stored.ids)
        new += stored.new
        for monitor in monitors:
            # Feeds show a few outlets' latest items, so they never make a day complete.
            days: set[date] = {item.day for item in share if item.day}
            coverage.record(monitor, coverage.Source.FEEDS, days, coverage.Status.INCOMPLETE)
    return new
