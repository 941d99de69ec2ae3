"""Putting a file's headlines into a monitor."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug
from django.db import connection
from django.utils.translation import gettext as _

from apps.ingest import coverage
from apps.ingest.files.headlines import HeadlineFile
from apps.ingest.files.tables import Problem
from apps.ingest.keys import Item
from apps.ingest.models import Coverage, Monitor
from apps.ingest.models.monitor import SAMPLE
from apps.ingest.store import BATCH, store
from newsmonitor.errors import UserError
from newsmonitor.progress import Advance, silent


@dataclass
class Outcome:
    columns: dict[str, str]
    new: int = 0
    repeated: int = 0
    joined: int = 0
    skipped: int = 0
    undated: int = 0
    unlinked: int = 0
    days: tuple[datetime.date, datetime.date] | None = None

    def note(self, items: list[Item]) -> None:
        days = [item.day for item in items if item.day]
        self.undated += len(items) - len(days)
        self.unlinked += sum(not item.url.lower().startswith("http") for item in items if len(item.url) > 4)
        if days := [*days, *(self.days or ())]:
            self.days = min(days), max(days)

    def __str__(self) -> str:
        lines = [
            _("Columns: %s.") % ", ".join(f'{field} = "{name}"' for field, name in self.columns.items()),
            _("%(new)d new, %(repeated)d repeated, %(skipped)d skipped.") % vars(self),
            self.joined and _("Stored before, and now in this monitor too: %d.") % self.joined,
            self.days and _("Days: %(first)s to %(last)s.") % {"first": self.days[0], "last": self.days[1]},
            self.undated and _("Without a date, and so outside timelines: %d.") % self.undated,
            self.unlinked and _("Stored without their link, which is no web address: %d.") % self.unlinked,
        ]
        return "\n".join(line for line in lines if isinstance(line, str))


def destination(slug: str, *, public: bool) -> Monitor:
    """The monitor that an import may go into, unsaved if it is new."""
    try:
        validate_slug(slug if len(slug) <= 50 else "")
    except ValidationError as error:
        raise UserError(
            _("A monitor's slug is up to 50 letters, digits, hyphens and underscores.")
        ) from error
    if slug == SAMPLE:
        raise UserError(_("The monitor “sample” is for invented headlines only. Choose another."))
    monitor = Monitor.objects.filter(slug=slug).first()
    if monitor is None:
        return Monitor(slug=slug, name=slug, public=public, interval=None)
    if monitor.public and not public:
        raise UserError(_("“%s” is public, so anyone would see these rows. Confirm with --public.") % slug)
    return monitor


def import_headlines(
    file: HeadlineFile, monitor: Monitor, report: Callable[[Problem], object], advance: Advance = silent
) -> Outcome:
    """Each batch is committed by itself, so an import that dies is finished by running it again."""
    if monitor.pk is None:
        fields = {"name": monitor.name, "public": monitor.public, "interval": None}
        Monitor.objects.get_or_create(slug=monitor.slug, defaults=fields)
        monitor = destination(monitor.slug, public=monitor.public)
    outcome = Outcome(file.table.found)
    entries = iter(file)
    while batch := list(islice(entries, BATCH)):
        items = [entry for entry in batch if isinstance(entry, Item)]
        for entry in batch:
            if isinstance(entry, Problem):
                outcome.skipped += 1
                report(entry)
        stored = store(items, [monitor], from_file=True)
        outcome.new += stored.new
        outcome.repeated += stored.repeated
        outcome.joined += stored.joined
        outcome.note(items)
        advance(len(batch))
    if outcome.days:
        days = coverage.days_from(*outcome.days)
        coverage.record(monitor, Coverage.Source.FILE, days, Coverage.Status.COMPLETE)
    if outcome.new >= BATCH:
        # Until autovacuum comes round, queries would be planned for the tables as they were.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE (SKIP_LOCKED) ingest_headline, ingest_headlinekey, ingest_membership")
    return outcome
