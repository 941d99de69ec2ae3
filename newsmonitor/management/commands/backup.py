import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from newsmonitor import backups, database, schema
from newsmonitor.errors import UserError
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Save the database, the secret key and trained models in one file. The server can keep running."
    requires_system_checks: list[str] = []  # They need the database, which is not up yet.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists() and not _may_replace(file):
            raise UserError(f"{file} exists and is not a newsmonitor backup. Choose another name.")
        with database.running():
            # A mistyped data folder must not replace last night's backup with an empty one.
            if not schema.applied():
                raise UserError(f"There is nothing to back up in {database.location()}.")
            with progress("Saving tables", len(schema.tables())) as advance:
                backups.write(file, advance)
        self.stdout.write(f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB).")


def _may_replace(file: Path) -> bool:
    if not file.is_file():
        return False
    return not file.stat().st_size or (
        zipfile.is_zipfile(file) and zipfile.Path(file, backups.MANIFEST).exists()
    )
