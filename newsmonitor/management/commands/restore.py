from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand
from django.db import connection

from apps.analysis.models import Correction
from apps.ingest.models import Headline, Media, Monitor
from apps.ingest.seed import starting_monitors
from newsmonitor import backups, database, schema
from newsmonitor.errors import UserError
from newsmonitor.locks import lock
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Open a backup in this data folder, or in the database in DATABASE_URL."
    requires_system_checks: list[str] = []  # They need the database, which is not up yet.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace the data that is there"
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        backup = backups.Backup(file)
        where = database.location()
        with database.running(), lock("migrate"):
            if holds_data() and not overwrite:
                raise UserError(f"There is data in {where} already. Add --overwrite to replace it.")
            if others_are_connected():
                raise UserError(f"Another newsmonitor is using {where}. Stop it, then restore.")
            if schema.applied():
                self.stdout.write(
                    f"The data being replaced is kept in {backups.write_automatic('restore', file)}"
                )
            with progress("Restoring tables", len(backup.tables)) as advance:
                backup.restore(advance)
            self.stdout.write(f"Restored {Headline.objects.count():,} headlines into {where}.")


def holds_data() -> bool:
    """Whether there is more than a first start leaves."""
    applied = schema.applied()
    if not applied or schema.unknown(applied) or not schema.is_current():
        return bool(schema.tables())
    monitors = Monitor.objects.real()
    return (
        monitors.exclude(slug__in=[monitor.slug for monitor in starting_monitors()]).exists()
        or Headline.objects.filter(monitors__in=monitors).exists()
        or Media.objects.filter(invented=False).exists()
        or Correction.objects.exists()
        or User.objects.exclude(username="admin", last_login=None).exists()
    )


def others_are_connected() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT FROM pg_stat_activity WHERE datname = current_database()
            AND application_name LIKE 'newsmonitor%' AND pid <> pg_backend_pid()"""
        )
        return bool(cursor.rowcount)
