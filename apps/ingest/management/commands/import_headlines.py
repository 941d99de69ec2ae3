import csv
import datetime
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.ingest import coverage
from apps.ingest.models import Coverage, Monitor
from apps.ingest.store import Item, store


class Command(BaseCommand):
    help = "Store a file's headlines in a monitor."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--monitor", required=True, metavar="SLUG")
        parser.add_argument("--public", action="store_true")

    def handle(self, *, file: Path, monitor: str, public: bool, **options: Any) -> None:
        with file.open(encoding="utf-8-sig", newline="") as text:
            rows = csv.DictReader(text)
            items = [Item(row["title"], row["url"], datetime.date.fromisoformat(row["date"])) for row in rows]
        defaults = {"name": monitor, "public": public, "interval": None}
        target, _ = Monitor.objects.get_or_create(slug=monitor, defaults=defaults)
        stored = store(items, [target], from_file=True)
        days = sorted(item.day for item in items if item.day)
        coverage.record(
            target, Coverage.Source.FILE, coverage.days_from(days[0], days[-1]), Coverage.Status.COMPLETE
        )
        self.stdout.write(f"{stored.new} new, {stored.repeated} repeated.")
