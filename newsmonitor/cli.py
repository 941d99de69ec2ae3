"""The `newsmonitor` command: Django's, with the database made ready and errors kept to one line."""

import os
import sys
from contextlib import ExitStack

from newsmonitor.errors import UserError

WITHOUT_DATABASE = {
    *("help", "version", "check", "diffsettings", "makemessages", "compilemessages", "spectacular"),
    *("train", "evaluate"),  # These open it themselves when they are asked for staff's labels.
}
WITHOUT_MIGRATING = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
    try:
        run(sys.argv)
    except UserError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def run(argv: list[str]) -> None:
    name = argv[1] if len(argv) > 1 else "help"
    if name == "label":
        # Setting Django up would take longer than all else before the first line.
        from apps.analysis.management.commands.label import Command

        Command().run_from_argv(argv)
        return

    import django
    from django.core.management import execute_from_command_line, get_commands

    from newsmonitor import database

    django.setup()
    with ExitStack() as stack:
        if name in get_commands().keys() - WITHOUT_DATABASE and not {"-h", "--help"} & set(argv):
            stack.enter_context(database.running() if name in WITHOUT_MIGRATING else database.ready())
        execute_from_command_line(argv)
