"""A backup is a zip of every table in COPY's text form, a manifest, and the data folder's own files.

It holds no SQL and needs no pg_dump, so it opens on any PostgreSQL that we support, older or newer. A
restore builds the schema that the manifest names, fills it, and migrates it.
"""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedWriter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.utils import timezone
from psycopg import sql

from newsmonitor import schema
from newsmonitor.errors import UserError, first_line
from newsmonitor.home import written_whole
from newsmonitor.locks import lock
from newsmonitor.progress import Advance, silent

FORMAT = 1
MANIFEST = "newsmonitor.json"
FILES = ("secret-key", "admin-password", "*.model")
KEPT = 3  # automatic backups
CHUNK = 1 << 20
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


def write(path: Path, advance: Advance = silent) -> None:
    """Save one moment of the database, while others go on writing. `advance` counts tables."""
    with (
        lock("migrate", shared=True),
        written_whole(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        transaction.atomic(durable=True),
        connection.cursor() as cursor,
        connection.wrap_database_errors,
    ):
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SET LOCAL DateStyle = ISO; SET LOCAL statement_timeout = 0")
        tables = {name: _describe(name) for name in schema.tables()}
        for name, table in tables.items():
            member: Any = archive.open(f"tables/{name}", "w", force_zip64=True)
            with BufferedWriter(member, CHUNK) as out, cursor.copy(_copy(name, table, "TO STDOUT")) as rows:
                out.writelines(rows)
            advance(1)
        files = sorted(each.name for pattern in FILES for each in settings.HOME.glob(pattern))
        for name in files:
            archive.write(settings.HOME / name, f"files/{name}")
        manifest = {"format": FORMAT, "migrations": schema.applied(), "tables": tables, "files": files}
        archive.writestr(MANIFEST, json.dumps(manifest))


def write_automatic(occasion: str, spare: Path | None = None) -> Path:
    """Back up into the data folder, and delete the oldest made on such an occasion, unless it is `spare`."""
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{timezone.localtime():%Y-%m-%d-%H%M%S}-before-{occasion}.zip"
    write(path)
    for old in sorted(folder.glob(f"*-before-{occasion}.zip"))[:-KEPT]:
        if not (spare and old.samefile(spare)):
            old.unlink()
    return path


class Backup:
    """A backup file, read through once and found whole."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = json.loads(archive.read(MANIFEST))
                if manifest["format"] != FORMAT:
                    raise UserError(f"{path} comes from a newer release of newsmonitor. Upgrade newsmonitor.")
                self.migrations = [(app, name) for app, name in manifest["migrations"]]
                self.tables: dict[str, Any] = manifest["tables"]
                self.files = [name for name in manifest["files"] if _is_ours(name)]
                members = {f"tables/{name}" for name in self.tables} | {
                    f"files/{name}" for name in self.files
                }
                if archive.testzip() or members - set(archive.namelist()):
                    raise zipfile.BadZipFile
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise UserError(f"Cannot read {path}: {error.strerror}.") from error
        except (*DAMAGE, OSError) as error:
            raise UserError(
                f"{path} is damaged, or is not a newsmonitor backup. Nothing was changed."
            ) from error
        schema.refuse_newer(self.migrations, path)

    def restore(self, advance: Advance = silent) -> None:
        """Replace everything, in one transaction. `advance` counts tables."""
        with zipfile.ZipFile(self.path) as archive, tempfile.TemporaryDirectory(dir=settings.HOME) as staging:
            for name in self.files:
                with written_whole(Path(staging, name)) as file, archive.open(f"files/{name}") as member:
                    shutil.copyfileobj(member, file)
            try:
                with transaction.atomic():
                    self._load(archive, advance)
                    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            except (DataError, IntegrityError, ProgrammingError) as error:
                raise UserError(
                    f"Cannot restore {self.path}: {first_line(error)}. Nothing was changed."
                ) from error
            for name in self.files:
                Path(staging, name).replace(settings.HOME / name)
        if "admin-password" not in self.files:
            (settings.HOME / "admin-password").unlink(missing_ok=True)  # Its account has been replaced.

    def _load(self, archive: zipfile.ZipFile, advance: Advance) -> None:
        schema.build(self.migrations)
        names = schema.tables()
        with connection.cursor() as cursor, connection.wrap_database_errors, _unindexed(names):
            cursor.execute(f"TRUNCATE {', '.join(map(connection.ops.quote_name, names))}")
            for name in names:
                table = self.tables[name]
                with (
                    archive.open(f"tables/{name}") as member,
                    cursor.copy(_copy(name, table, "FROM STDIN")) as rows,
                ):
                    shutil.copyfileobj(member, rows, CHUNK)
                for column, last in table["sequences"].items():
                    cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, column, last])
                cursor.execute(f"ANALYZE {connection.ops.quote_name(name)}")
                advance(1)


def _is_ours(name: str) -> bool:
    return Path(name).name == name and any(map(Path(name).match, FILES))


def _describe(table: str) -> dict[str, Any]:
    """Its stored columns, and how far its ids have got, so that a deleted row's is not given out again."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT attname, pg_sequence_last_value(pg_get_serial_sequence(%(table)s, attname))
            FROM pg_attribute
            WHERE attrelid = %(table)s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
            ORDER BY attnum""",
            {"table": table},
        )
        columns = dict(cursor.fetchall())
    return {"columns": list(columns), "sequences": {name: last for name, last in columns.items() if last}}


def _copy(name: str, table: dict[str, Any], direction: str) -> sql.Composed:
    columns = sql.SQL(", ").join(map(sql.Identifier, table["columns"]))
    return sql.SQL("COPY {} ({}) {}").format(sql.Identifier(name), columns, sql.SQL(direction))


@contextmanager
def _unindexed(tables: list[str]) -> Iterator[None]:
    """Put foreign keys and plain indexes back after loading, which is far quicker than row by row."""
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL statement_timeout = 0")
        cursor.execute(
            """SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
            FROM pg_index
            WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique AND NOT indisexclusion
            UNION ALL
            SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
                format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
                    pg_get_constraintdef(oid))
            FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'""",
            {"tables": tables},
        )
        drops, creations = zip(*cursor.fetchall(), strict=True)
        cursor.execute(";".join(drops))
        yield
        cursor.execute(";".join(creations))
