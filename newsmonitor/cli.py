"""The `newsmonitor` command: Django's, with the database made ready and errors kept to one line."""

import os
import signal
import sys
from contextlib import ExitStack

from newsmonitor.errors import UserError

WITHOUT_DATABASE = {
    *("help", "version", "diffsettings", "makemessages", "compilemessages"),
    *("train", "evaluate"),  # These open it themselves when they are asked for staff's labels.
    *("start", "web", "backup", "restore"),  # These first make sure of their port or file.
}
WITHOUT_MIGRATING = {"check", "dbshell", "makemigrations", "showmigrations", "spectacular", "sqlmigrate"}
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:  # nohup ignores SIGHUP.
            signal.signal(number, interrupt)
    try:
        run(sys.argv)
    except UserError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # As in `newsmonitor label | head`.
        os._exit(128 + signal.SIGPIPE)
    except OSError as error:
        if not error.errno:
            raise
        sys.exit(f"Error: {error.strerror}" + (f": {error.filename}" if error.filename else "."))
    except KeyboardInterrupt as stop:
        sys.exit(128 + (stop.args[0] if stop.args else signal.SIGINT))


def interrupt(number: int, frame: object) -> None:
    """Unwind as for Ctrl-C, and let no second signal cut the tidying up short."""
    for each in STOP_SIGNALS:
        signal.signal(each, lambda *_: None)
    raise KeyboardInterrupt(number)


def run(argv: list[str]) -> None:
    name = argv[1] if len(argv) > 1 else "help"
    if name == "label":
        # Setting Django up would take longer than all else before the first line.
        from apps.analysis.management.commands.label import Command

        Command().run_from_argv(argv)
        return

    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()

    from newsmonitor import database

    with ExitStack() as stack:
        if name in get_commands().keys() - WITHOUT_DATABASE and not {"-h", "--help"} & set(argv):
            as_it_is = name in WITHOUT_MIGRATING or (name == "migrate" and {"--plan", "--check"} & set(argv))
            stack.enter_context(database.running() if as_it_is else database.ready())
        execute_from_command_line(argv)
