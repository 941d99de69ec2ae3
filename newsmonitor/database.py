"""Getting the database ready for a command, whether it is embedded or outside."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.db import InterfaceError, OperationalError, ProgrammingError, connection, connections, transaction
from django.db.migrations.exceptions import MigrationSchemaMissing
from psycopg.errors import InsufficientPrivilege

from newsmonitor import schema
from newsmonitor.errors import UserError, first_line
from newsmonitor.locks import lock
from newsmonitor.postgres import Cluster

logger = logging.getLogger(__name__)


def location() -> str:
    return str(settings.HOME) if settings.EMBEDDED_DATABASE else "the database in DATABASE_URL"


@contextmanager
def running() -> Iterator[None]:
    """The database, in whatever state it is. Losing it is reported in one line."""
    cluster = Cluster(settings.HOME) if settings.EMBEDDED_DATABASE else None
    with cluster.in_use() if cluster else nullcontext():
        try:
            yield
        except (OperationalError, InterfaceError, ProgrammingError, MigrationSchemaMissing) as error:
            if isinstance(error, ProgrammingError) and not isinstance(error.__cause__, InsufficientPrivilege):
                raise
            name = "the database" if cluster else "the database in DATABASE_URL"
            cause = error.__context__ if isinstance(error, MigrationSchemaMissing) else error
            reason = (cluster and cluster.lack_of_space()) or first_line(cause)
            raise UserError(f"Cannot use {name}: {reason}") from error
        finally:
            connections.close_all()


@contextmanager
def ready() -> Iterator[None]:
    """The database, running, migrated and seeded."""
    with running():
        if not _is_up_to_date():
            with lock("migrate"):
                if not _is_up_to_date():
                    _migrate()
        yield


def _is_up_to_date() -> bool:
    schema.refuse_newer(schema.applied(), f"The data in {location()}")
    return schema.is_current()


def _migrate() -> None:
    if settings.EMBEDDED_DATABASE and schema.applied():
        from newsmonitor.backups import write_automatic

        logger.info("Upgrading the database. As it was, it is in %s", write_automatic("upgrade"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower('É') = 'é'")
        if not cursor.fetchone()[0]:
            logger.warning("Search will not match É with é: the database's LC_CTYPE is not a UTF-8 one.")
    # Each app seeds itself on post_migrate; one transaction leaves no schema without its seeds.
    with transaction.atomic():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
