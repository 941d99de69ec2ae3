"""Getting the database ready for a command, whether it is embedded or outside."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from newsmonitor.errors import UserError
from newsmonitor.locks import lock
from newsmonitor.postgres import Cluster


@contextmanager
def running() -> Iterator[None]:
    with Cluster(settings.HOME).in_use() if settings.EMBEDDED_DATABASE else nullcontext():
        try:
            yield
        except OperationalError as error:
            raise UserError(f"Cannot use the database: {str(error).splitlines()[0]}") from error
        finally:
            connections.close_all()


@contextmanager
def ready() -> Iterator[None]:
    """The database, running, migrated and seeded."""
    with running():
        with lock("migrate"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                # Each app seeds itself on post_migrate; one transaction leaves no schema without its seeds.
                with transaction.atomic():
                    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        yield
