from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.ingest.dewan_pers import sync
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Replace the stored Dewan Pers list with the one on its site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--browser", action="store_true", help="read the pages in Chromium")
        parser.add_argument(
            "--accept-shorter", action="store_true", help="even if the list has shrunk by a fifth"
        )

    def handle(self, *, browser: bool, accept_shorter: bool, **options: Any) -> None:
        with progress("Reading the list") as advance:
            loaded = sync(browser=browser, accept_shorter=accept_shorter, advance=advance)
        self.stdout.write(str(loaded))
