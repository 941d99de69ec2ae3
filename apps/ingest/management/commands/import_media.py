from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.ingest.files.listings import LEVELS, read
from apps.ingest.files.tables import Problem
from apps.ingest.listings import load
from newsmonitor.errors import UserError

MAX_ROWS = 50_000


class Command(BaseCommand):
    help = "Load the Dewan Pers list, or a part of it, from a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--complete", action="store_true", help="outlets that are not in it are unverified"
        )
        parser.add_argument("--level", choices=LEVELS, default="", help="of rows that have no status")
        parser.add_argument("--encoding", default="", help="of a file that is not UTF-8, such as cp1252")

    def handle(self, *, file: Path, complete: bool, level: str, encoding: str, **options: Any) -> None:
        entries, notes = [], []
        for number, row in enumerate(read(file, encoding), 1):
            if number > MAX_ROWS:
                raise UserError(f"{file.name} has more than the limit of {MAX_ROWS:,} rows.")
            if isinstance(row, Problem):
                notes.append(f"Skipped {row}")
                continue
            where, entry = row
            entries.append(entry._replace(level=entry.level or level))
            if not entry.sites:
                notes.append(f"No website on {where}: {entry.name!r} is matched by name only")
        if complete and entries and not any(entry.sites for entry in entries):
            raise UserError(
                f"{file.name} names no website, so as a complete list it would unverify every site."
            )
        for note in notes:
            self.stderr.write(note)
        self.stdout.write(str(load(entries, complete=complete)))
        if unstated := sum(not entry.level for entry in entries):
            self.stdout.write(
                f"{unstated} rows have no status, and count as administrative unless known to be factual. "
                "If they are all factual, run again with --level factual."
            )
