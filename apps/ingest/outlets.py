"""Finding or creating the outlet of a headline, and keeping outlets' levels in step with the list."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet

from apps.geo.outlets import outlet_province
from apps.ingest import hosts
from apps.ingest.keys import Outlet
from apps.ingest.models import Credibility, Headline, Listing, Media, Milestone, Todo


@contextmanager
def sole_writer() -> Iterator[None]:
    """A transaction in which nobody else stores headlines or changes outlets. Take it before any row lock."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended('ingest', 0))")
        yield


def find(outlets: Iterable[Outlet], *, invented: bool = False) -> dict[str, Media]:
    """The rows of these outlets by their key, created where need be. The caller is the sole writer."""
    wanted: dict[str, Outlet] = {}
    for outlet in outlets:
        if outlet.key and not (outlet.key in wanted and wanted[outlet.key].name):
            wanted[outlet.key] = outlet
    rows = Media.objects.filter(invented=invented)
    found = {media.host: media for media in rows.filter(host__in=wanted)}
    if names := {key for key, outlet in wanted.items() if not outlet.host}:
        found |= _by_name(rows, names)

    unnamed = [
        media for key, media in found.items() if media.name == key and wanted[key].name not in ("", key)
    ]
    for media in unnamed:
        media.name = wanted[media.host or media.name].name
    Media.objects.bulk_update(unnamed, ["name"])

    new = {key: _new(outlet, invented) for key, outlet in wanted.items() if key not in found}
    if not invented:
        grade(new.values())
    Media.objects.bulk_create(new.values())
    return found | new


def _by_name(rows: QuerySet[Media], names: set[str]) -> dict[str, Media]:
    """A name stands for the one site that bears it, and otherwise for an outlet with no host."""
    hostless, sites = {}, dict[str, list[int]]()
    for pk, host, name in rows.order_by("-pk").values_list("pk", "host", "name"):
        if (key := hosts.name_key(name)) in names:
            if host:
                sites.setdefault(key, []).append(pk)
            else:
                hostless[key] = pk
    chosen = {key: pks[0] for key, pks in sites.items() if len(pks) == 1} | hostless
    media = rows.in_bulk(chosen.values())
    return {key: media[pk] for key, pk in chosen.items()}


def _new(outlet: Outlet, invented: bool) -> Media:
    name = hosts.SECTIONED.get(outlet.host, [outlet.name])[0] or outlet.host[:200]
    province = None if outlet.host in hosts.PLATFORMS else outlet_province(outlet.host, name)
    return Media(host=outlet.host, name=name, province_id=province, invented=invented)


def grade(outlets: Collection[Media]) -> list[Media]:
    """Set each outlet's listed level, unsaved, and return those that it changes.

    A site is matched by its host alone, since anyone can borrow a name.
    """
    if not outlets:
        return []
    keys = [hosts.lineage(media.host) if media.host else [hosts.name_key(media.name)] for media in outlets]
    listings = Listing.objects.filter(key__in={key for lineage in keys for key in lineage})
    levels = dict(listings.values_list("key", "level"))
    complete = Milestone.objects.filter(event=Milestone.Event.COMPLETE_LIST).exists()
    changed = []
    for media, lineage in zip(outlets, keys, strict=True):
        # A name that is not on the list may only be spelt another way there.
        unlisted = Credibility.UNVERIFIED if complete and media.host else Credibility.UNKNOWN
        level = next((levels[key] for key in lineage if key in levels), unlisted)
        if hosts.is_government(media.host):
            level = Credibility.GOVERNMENT
        if level != media.listed_level:
            media.listed_level = level
            changed.append(media)
    return changed


def recount(outlets: Iterable[Media]) -> None:
    """Call when outlets' credibility or province changes, and before they are deleted."""
    Headline.objects.filter(media__in=outlets).mark(Todo.RECOUNT)
