"""What the database holds, whichever release made it."""

from collections.abc import Iterable

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from newsmonitor.errors import UserError

Migration = tuple[str, str]


def tables() -> list[str]:
    """Our tables. An outside database may hold other people's too."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def unknown(migrations: Iterable[Migration]) -> list[Migration]:
    """Those that only a newer release has."""
    loader = MigrationLoader(None)
    known = {key for each in loader.disk_migrations.values() for key in each.replaces}
    known |= loader.disk_migrations.keys()
    return [key for key in migrations if key[0] in loader.migrated_apps and key not in known]


def refuse_newer(migrations: Iterable[Migration], what: object) -> None:
    if newer := unknown(migrations):
        raise UserError(
            f"{what} comes from a newer release of newsmonitor (it has migration {'.'.join(newer[0])}). "
            "Upgrade newsmonitor. Nothing was changed."
        )


def build(migrations: Iterable[Migration]) -> None:
    """Replace our tables with empty ones, as those migrations left them."""
    if names := tables():
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, names))} CASCADE")
    executor = MigrationExecutor(connection)
    wanted = set(migrations)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in everything if (step[0].app_label, step[0].name) in wanted]
    executor.migrate([], plan)
