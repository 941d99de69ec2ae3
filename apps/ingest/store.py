"""Storing each headline once, however often and by whatever road it arrives."""

import datetime
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.db import connection

from apps.ingest import keys, links, outlets, titles
from apps.ingest.events import work_left
from apps.ingest.keys import Arrival, Item
from apps.ingest.models import Headline, HeadlineKey, Media, Membership, Monitor, Todo
from newsmonitor.bulk import copy_rows

__all__ = ["BATCH", "Item", "Stored", "join", "retitle", "store"]

BATCH = 5000
COLUMNS = ("id", "title", "url", "media_id", "published_on", "language", "story", "file_only", "todo")

UPDATE = """
UPDATE ingest_headline h SET title = c.title, url = c.url, media_id = c.media_id, published_on = c.day,
    language = c.language, story = c.story, file_only = c.file_only, todo = c.todo
FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::bigint[], %s::date[], %s::text[], %s::bigint[],
    %s::boolean[], %s::smallint[]) c(id, title, url, media_id, day, language, story, file_only, todo)
WHERE h.id = c.id
"""
JOIN = """
INSERT INTO ingest_membership (monitor_id, headline_id)
SELECT monitor, headline FROM unnest(%s::bigint[]) monitor, unnest(%s::bigint[]) headline
ON CONFLICT DO NOTHING RETURNING headline_id
"""
# Where both are in a monitor, staff's off-topic mark wins, and a keyword mismatch gives way.
MOVE_MEMBERSHIPS = """
WITH moved AS (DELETE FROM ingest_membership WHERE headline_id = %s RETURNING *)
INSERT INTO ingest_membership AS kept (headline_id, monitor_id, off_topic, unmatched)
SELECT %s, monitor_id, off_topic, unmatched FROM moved
ON CONFLICT (headline_id, monitor_id) DO UPDATE SET off_topic = excluded.off_topic, unmatched = false
WHERE NOT excluded.unmatched AND (excluded.off_topic OR kept.unmatched)
"""


class Stored(NamedTuple):
    new: int
    repeated: int
    ids: list[int]  # Of the items' headlines, each once.
    joined: int = 0  # Headlines that were stored already, and are new to one of the monitors.


@dataclass(slots=True, eq=False)
class Row:
    """A headline while a batch is worked out. Models would take longer to build than COPY to write."""

    id: int  # 0 until it is written.
    title: str
    url: str
    media_id: int | None
    day: datetime.date | None
    language: str
    story: int
    file_only: bool
    todo: int
    sited: bool  # Its outlet has a host.
    changed: bool = False
    merged_into: Row | None = None

    def values(self) -> tuple[object, ...]:
        content = (self.title, self.url, self.media_id, self.day, self.language)
        return (self.id, *content, self.story, self.file_only, self.todo)

    def survivor(self) -> Row:
        row = self
        while row.merged_into:
            row = row.merged_into
        return row

    def owe(self, todo: Todo) -> None:
        self.todo, self.changed = max(self.todo, todo.value), True

    def rename(self, title: str, realm: str) -> None:
        self.title, self.story = title, keys.story(titles.fold(title) or title, self.day, realm)
        self.owe(Todo.LABEL)

    def learn(self, other: Row, realm: str) -> None:
        """Keep what was seen first, but fill its gaps, and trust the outlet's own words over a file's."""
        published = self.file_only and not other.file_only
        if published:
            self.file_only, self.changed = False, True
        if other.url not in ("", self.url) and _better_url(self.url, other.url, published):
            self.url, self.changed = other.url, True
        if other.media_id and (not self.media_id or other.sited > self.sited):
            self.media_id, self.sited = other.media_id, other.sited
            self.owe(Todo.RECOUNT)
        if other.day and not self.day:
            self.day, self.story = other.day, keys.story(titles.fold(self.title), other.day, realm)
            self.owe(Todo.RECOUNT)
        if titles.completes(self.title, other.title) or (
            published and other.title != self.title and not titles.completes(other.title, self.title)
        ):
            self.rename(other.title, realm)


def _better_url(old: str, new: str, published: bool) -> bool:
    return not old or (bool(links.parse(new).canonical) and (published or not links.parse(old).canonical))


def store(items: Iterable[Item], monitors: Collection[Monitor], *, from_file: bool = False) -> Stored:
    """Store items and put them in the monitors. Safe to run twice, beside itself, or to die in."""
    if len({monitor.invented for monitor in monitors}) > 1:
        raise ValueError("Invented headlines and real ones are never stored together.")
    invented = any(monitor.invented for monitor in monitors)
    new = seen = joined = 0
    ids: dict[int, None] = {}
    remaining = iter(items)
    while chunk := list(islice(remaining, BATCH)):
        arrivals = keys.tidy(chunk)
        with outlets.sole_writer():
            media = outlets.find((arrival.outlet for arrival in arrivals), invented=invented)
            batch = Batch("invented" if invented else "")
            rows = batch.add([batch.draft(a, media.get(a.outlet.key), from_file) for a in arrivals])
            created, added = batch.write(monitors)
        new, seen, joined = new + created, seen + len(arrivals), joined + added
        ids |= dict.fromkeys(row.survivor().id for row in rows)
    return Stored(new, seen - new, list(ids), joined)


def retitle(headline_id: int, title: str, url: str = "") -> None:
    """Give a headline its full title, and perhaps its address. These may show it to be a repeat."""
    with outlets.sole_writer():
        headline = Headline.objects.select_related("media").filter(pk=headline_id, merged_into=None).first()
        if headline is None or not titles.clean(title):
            return
        media = headline.media
        outlet = (media.name, media.host) if media else ("", "")
        address = links.parse(url).url or headline.url
        (arrival,) = keys.tidy([Item(title, address, headline.published_on, *outlet, headline.language)])
        batch = Batch("")
        draft = batch.draft(arrival, media, headline.file_only)
        (row,) = batch.add([draft], known_as=headline_id)
        if row.title != arrival.title and (row.id == headline_id or titles.is_cut(row.title)):
            row.rename(arrival.title, batch.realm)
        if headline_id in batch.stored:  # Unless it was deleted meanwhile.
            batch.write([])


def join(monitor: Monitor, headline_ids: Iterable[int]) -> int:
    """Put collected headlines in a monitor, and return how many were not there yet."""
    if monitor.invented:
        return 0
    joined = 0
    remaining = iter(headline_ids)
    while chunk := list(islice(remaining, BATCH)):
        with outlets.sole_writer():
            held = Headline.objects.filter(pk__in=chunk, merged_into=None, file_only=False).held()
            added = _join([monitor], list(held.values_list("pk", flat=True)))
            joined += Headline.objects.filter(pk__in=added).mark(Todo.RECOUNT)
    return joined


def _join(monitors: Iterable[Monitor], ids: list[int]) -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute(JOIN, [[monitor.pk for monitor in monitors], ids])
        return {pk for (pk,) in cursor.fetchall()}


class Batch:
    """Arrivals matched with each other and with stored headlines in memory, then written all at once."""

    def __init__(self, realm: str) -> None:
        self.realm = realm
        self.stored: dict[int, Row] = {}
        self.fresh: list[Row] = []
        self.new_keys: dict[str, Row] = {}

    def draft(self, arrival: Arrival, media: Media | None, from_file: bool) -> tuple[Row, list[str]]:
        names = arrival.keys(self.realm)
        if media and media.host and not arrival.outlet.host:  # Known by its name, so by its site too.
            arrival.outlet = keys.Outlet(media.host, media.name)
            names += arrival.keys(self.realm)
        story = keys.story(arrival.folded, arrival.day, self.realm)
        content = (
            arrival.title,
            arrival.link.url,
            media.pk if media else None,
            arrival.day,
            arrival.language,
        )
        return Row(0, *content, story, from_file, Todo.LABEL.value, bool(arrival.outlet.host)), names

    def add(self, drafts: Sequence[tuple[Row, list[str]]], known_as: int = 0) -> list[Row]:
        """The headline of each draft. One whose keys lead to several shows that those are all the same."""
        owners = self._load([name for _, names in drafts for name in names], known_as)
        rows = []
        for draft, names in drafts:
            matches = [owners[name].survivor() for name in names if name in owners]
            if known_as in self.stored:
                matches.append(self.stored[known_as])
            if matches:
                row = min(matches, key=lambda match: (not match.id, match.id))
                for repeat in matches:
                    if repeat is not row:
                        row.learn(repeat, self.realm)
                        repeat.merged_into = row
                row.learn(draft, self.realm)
            else:
                self.fresh.append(row := draft)
            for name in names:
                if name not in owners:
                    owners[name] = self.new_keys[name] = row
            rows.append(row)
        return rows

    def _load(self, names: list[str], also: int) -> dict[str, Row]:
        """Lock and read the headlines that own these keys, in one statement and so in one order."""
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT replace(hash::text, '-', ''), headline_id FROM ingest_headlinekey"
                " WHERE hash = ANY(%s::uuid[])",
                ["{" + ",".join(names) + "}"],
            )
            owners = dict(cursor.fetchall())
        held = Headline.objects.filter(pk__in={also, *owners.values()}).held()
        for *values, host in held.values_list(*COLUMNS, "media__host"):
            self.stored[values[0]] = Row(*values, sited=bool(host))  # type: ignore[misc]
        return {name: self.stored[pk] for name, pk in owners.items() if pk in self.stored}

    def write(self, monitors: Collection[Monitor]) -> tuple[int, int]:
        """Return how many headlines are new, and how many old ones joined a monitor."""
        fresh = [row for row in self.fresh if not row.merged_into]
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT nextval('ingest_headline_id_seq') FROM generate_series(1, %s)", [len(fresh)]
            )
            for row, (pk,) in zip(fresh, cursor.fetchall(), strict=True):
                row.id = pk
        copy_rows(Headline, COLUMNS, (row.values() for row in fresh))
        copy_rows(
            HeadlineKey, ("hash", "headline_id"), ((k, r.survivor().id) for k, r in self.new_keys.items())
        )
        copy_rows(Membership, ("monitor_id", "headline_id"), ((m.pk, r.id) for m in monitors for r in fresh))

        for row in self.stored.values():
            if row.merged_into:
                _merge(row, row.survivor())
        joined = _join(monitors, [pk for pk, row in self.stored.items() if not row.merged_into])
        for pk in joined:
            self.stored[pk].owe(Todo.RECOUNT)
        if changed := [row.values() for row in self.stored.values() if row.changed]:
            with connection.cursor() as cursor:
                cursor.execute(UPDATE, [list(column) for column in zip(*changed, strict=True)])
        if fresh or changed:
            work_left.send(Headline)
        return len(fresh), len(joined)


def _merge(repeat: Row, survivor: Row) -> None:
    """Analysis does the rest: it moves staff's word over, and deletes the repeat."""
    HeadlineKey.objects.filter(headline=repeat.id).update(headline=survivor.id)
    with connection.cursor() as cursor:
        cursor.execute(MOVE_MEMBERSHIPS, [repeat.id, survivor.id])
    Headline.objects.filter(pk=repeat.id).update(merged_into=survivor.id)
    repeat.owe(Todo.RECOUNT)
    survivor.owe(Todo.RECOUNT)
