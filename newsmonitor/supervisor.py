"""Keeping the web server, the clusters and the embedded database running, and ending them together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from newsmonitor.errors import UserError
from newsmonitor.postgres import Cluster

logger = logging.getLogger(__name__)
LONGEST_PAUSE = 10


@dataclass
class Part:
    """A child in a process group of its own, so that all that it forks can be ended with it."""

    name: str
    arguments: Sequence[str]
    environment: dict[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    pause: float = 0

    def tend(self) -> None:
        """Start it if it is down, more slowly while it keeps dying at once."""
        if self.process and self.process.poll() is not None:
            logger.error(
                "The %s ended with status %s. Starting it again.", self.name, self.process.returncode
            )
            self.stop()
            brief = time.monotonic() - self.started < LONGEST_PAUSE
            self.pause = min(2 * self.pause + 1, LONGEST_PAUSE) if brief else 0
        if not self.process and time.monotonic() >= self.started + self.pause:
            self.started = time.monotonic()
            self.process = subprocess.Popen(
                [sys.executable, "-m", "newsmonitor.part", *self.arguments],
                cwd=Path(__file__).parents[1],  # So that it imports this copy of the package.
                env=os.environ | {"NEWSMONITOR_HOME": str(settings.HOME)} | self.environment,
                stdin=subprocess.PIPE,
                pass_fds=self.descriptors,
                start_new_session=True,
            )

    def send(self, number: signal.Signals) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def stop(self) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(timeout=3)
            self.send(signal.SIGKILL)
            self.process.communicate()
            self.process = None


def web(listener: socket.socket) -> Part:
    # The supervisor keeps the socket open, so requests wait through a restart and are not refused.
    return Part("web server", ["web", str(listener.fileno())], descriptors=[listener.fileno()])


def cluster(name: str) -> Part:
    return Part(f"{name} cluster", ["cluster", name], {"Q_CLUSTER_NAME": name})


def supervise(parts: Sequence[Part]) -> None:
    """Return on Ctrl-C or SIGTERM, with every part ended. Unfinished tasks run again at the next start."""
    database = Cluster(settings.HOME)
    try:
        while True:
            if settings.EMBEDDED_DATABASE and not database.is_listening():
                logger.error("PostgreSQL has stopped. Starting it again.")
                try:
                    database.revive()
                except (UserError, OSError) as error:
                    logger.error("%s", error)
                    time.sleep(LONGEST_PAUSE)
            for part in parts:
                part.tend()
            time.sleep(0.5)
    except KeyboardInterrupt:
        pass
    finally:
        for part in parts:
            part.send(signal.SIGTERM)
        for part in parts:
            part.stop()
