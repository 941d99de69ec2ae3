"""One supervised part: `python -m newsmonitor.part web DESCRIPTOR`, or `cluster NAME`."""

import os
import signal
import sys
import threading


def die_with_supervisor() -> None:
    """The supervisor holds the other end of stdin, which closes however it ends."""
    lifeline = os.dup(0)  # multiprocessing closes stdin in its children.

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    def watch() -> None:
        threading.Thread(target=wait, daemon=True).start()

    watch()
    os.register_at_fork(after_in_child=watch)


def main(kind: str, *arguments: str) -> None:
    die_with_supervisor()

    import django

    django.setup()
    if kind == "web":
        from newsmonitor.web import serve

        serve(int(arguments[0]))
    else:
        from newsmonitor.workers import run_cluster

        run_cluster()


if __name__ == "__main__":
    main(*sys.argv[1:])
