from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.ingest.files.dates import ORDERS
from apps.ingest.files.headlines import HeadlineFile, Options
from apps.ingest.importing import destination, import_headlines
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Store the headlines of a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--monitor", required=True, metavar="SLUG", help="created if need be")
        parser.add_argument("--public", action="store_true", help="create or add to a public monitor")
        for column in ("title", "date", "url", "outlet"):
            parser.add_argument(f"--{column}-column", default="", metavar="NAME")
        parser.add_argument("--date-order", choices=ORDERS, default="", help="how to read 03/05/2021")
        parser.add_argument("--encoding", default="", help="of a file that is not UTF-8, such as cp1252")
        parser.add_argument("--sheet", default="", metavar="NAME", help="default: every visible sheet")
        parser.add_argument("--language", default="", metavar="CODE", help="of the texts; default: id")

    def handle(self, **options: Any) -> None:
        monitor = destination(options["monitor"], public=options["public"])
        with progress("Checking"):
            file = HeadlineFile(
                options["file"], Options(**{f.name: options[f.name] for f in fields(Options)})
            )
        with progress("Storing", file.rows) as advance:
            outcome = import_headlines(
                file, monitor, lambda row: self.stderr.write(f"Skipped {row}"), advance
            )
        self.stdout.write(str(outcome))
        if options["public"] and not monitor.public:
            self.stdout.write(f"{monitor.slug} stays private. It can be made public in the admin.")
        self.stdout.write("The workers label new headlines; if none are running, use `newsmonitor analyse`.")
