from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from apps.ingest import feeds, google, mending, rounds
from apps.ingest.coverage import Source, Status
from apps.ingest.models import Monitor
from newsmonitor.errors import UserError
from newsmonitor.progress import progress

PATIENCE = 60.0  # Longer than a worker's, which has other tasks waiting.


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2024-03-31") from None


class Command(BaseCommand):
    help = "Collect headlines from Google News and the feeds, or past days from Google News."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--monitor", metavar="SLUG", help="by default, all that have keywords")
        parser.add_argument("--from", dest="first", type=day, metavar="DAY", help="the first past day")
        parser.add_argument("--to", dest="last", type=day, metavar="DAY", help="the last, by default today")
        parser.add_argument("--again", action="store_true", help="search days that were already collected")

    def handle(self, *, monitor: str | None, first: date | None, last: date | None, **options: Any) -> None:
        if not first and (last or options["again"]):
            raise UserError("--to and --again need --from.")
        monitors = self.choose(monitor)
        period = (first, last or max(first, timezone.localdate())) if first else (date.min, date.max)
        if not first and not google.in_reach():
            self.stdout.write("Google News was not searched, because NEWSMONITOR_OFFLINE is set.")
            monitors = []
        for each in monitors:
            if first:
                rounds.owe(each, *period, again=options["again"])
            else:
                rounds.start_round(each)
        failures = [failure for each in monitors if (failure := self.search(each, *period))]
        if not first:
            self.read_feeds()
        self.mend_titles()
        if failures:
            raise UserError(f"Missed days are left to the schedule, or to another run. {failures[0]}")

    def choose(self, slug: str | None) -> list[Monitor]:
        monitors = Monitor.objects.collecting()
        if slug is None:
            return list(monitors)
        if chosen := list(monitors.filter(slug=slug)):
            return chosen
        known = ", ".join(monitors.values_list("slug", flat=True)) or "none"
        raise UserError(f"There is no monitor {slug!r} with keywords. Those that have some: {known}.")

    def search(self, monitor: Monitor, first: date, last: date) -> str:
        owed = rounds.owed(monitor, first, last)
        asked = list(owed.values_list("pk", flat=True))
        with progress(monitor.slug, len(asked)) as advance:
            collection = rounds.Collection(monitor, PATIENCE, advance)
            # A pass that got somewhere is followed by another, however often a long backfill stumbles.
            while owed.exists():
                before = collection.days
                monitor.refresh_from_db()
                collection.run(first, last)
                if collection.days == before:
                    break
        missed = owed.count()
        incomplete = monitor.coverage.filter(pk__in=asked, source=Source.GOOGLE, status=Status.INCOMPLETE)
        self.stdout.write(
            f"{monitor.slug}: {collection.new:,} new headlines from {len(asked) - missed:,} days"
            f" ({incomplete.count():,} incomplete), {missed:,} days missed."
        )
        return (collection.failure or "The keywords changed meanwhile.") if missed else ""

    def read_feeds(self) -> None:
        if not (due := feeds.due(at_once=True)):
            return
        new = 0
        with progress("feeds", len(due)) as advance:
            for feed in due:
                new += feeds.read(feed)
                advance(1)
        failed = [feed for feed in due if feed.failure]
        for feed in failed:
            self.stderr.write(f"{feed.name}: {feed.failure}")
        self.stdout.write(
            f"feeds: {new:,} new headlines from {len(due) - len(failed)} feeds, {len(failed)} failed."
        )

    def mend_titles(self) -> None:
        if not (due := list(mending.due())):
            return
        mender, mended = mending.Mender(), 0
        with progress("cut-off titles", len(due)) as advance:
            for cut in due:
                mended += mender.mend(cut)
                advance(1)
        self.stdout.write(f"cut-off titles: {mended:,} of {len(due):,} mended.")
