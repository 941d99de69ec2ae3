from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from newsmonitor import supervisor
from newsmonitor.background import CLUSTERS
from newsmonitor.environment import misspelt


class Command(BaseCommand):
    help = "Run the workers without the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("-n", "--name", choices=CLUSTERS, help="run only this cluster")

    def handle(self, *, name: str | None, **options: Any) -> None:
        for line in misspelt():
            self.stderr.write(line)
        names = [name] if name else CLUSTERS
        self.stdout.write(f"Workers are running for {' and '.join(names)}. Ctrl-C stops them.")
        self.stdout.flush()
        supervisor.supervise([supervisor.cluster(name) for name in names])
