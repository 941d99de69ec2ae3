"""Storing the Dewan Pers list, and grading the outlets by it."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.ingest import hosts, outlets
from apps.ingest.files.listings import ADMINISTRATIVE, LEVELS, Entry
from apps.ingest.keys import Outlet
from apps.ingest.models import Listing, Media, Milestone
from newsmonitor.errors import UserError


class Loaded(NamedTuple):
    entries: int
    sites: int
    regraded: int

    def __str__(self) -> str:
        return f"{self.entries} entries with {self.sites} sites. Outlets that changed level: {self.regraded}."


def last_complete() -> Milestone | None:
    return Milestone.objects.filter(event=Milestone.Event.COMPLETE_LIST).first()


def load(entries: Sequence[Entry], *, complete: bool) -> Loaded:
    """A complete list replaces the stored one. A partial one only speaks of its own entries."""
    if not entries:
        raise UserError("The list has no usable entry, so the stored one stays as it was.")
    with outlets.sole_writer():
        stored = dict(Listing.objects.values_list("key", "level"))
        levels: dict[str, str] = {}
        for entry in entries:
            for key in filter(None, (*entry.sites, hosts.name_key(entry.name)[:253])):
                # Being on the list proves the lower level, and takes nothing from what is known.
                level = entry.level or stored.get(key, ADMINISTRATIVE)
                levels[key] = max(level, levels.get(key, level), key=LEVELS.index)
        if complete:
            Listing.objects.all().delete()
            Milestone(event=Milestone.Event.COMPLETE_LIST, rows=len(entries)).save()
        Listing.objects.bulk_create(
            (Listing(key=key, level=level) for key, level in levels.items()),
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=["level"],
        )
        changed = outlets.grade(list(Media.objects.filter(invented=False)))
        for level in {media.listed_level for media in changed}:
            same = [media.pk for media in changed if media.listed_level == level]
            Media.objects.filter(pk__in=same).update(listed_level=level)
        outlets.recount([media for media in changed if not media.staff_level])
        outlets.find(Outlet(entry.sites[0], entry.name) for entry in entries if entry.sites)
    return Loaded(len(entries), sum("." in key for key in levels), len(changed))
