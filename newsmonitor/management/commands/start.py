import socket

from django.contrib.auth.models import User
from django.db import transaction

from newsmonitor import supervisor
from newsmonitor.background import CLUSTERS
from newsmonitor.management.commands import web


class Command(web.Command):
    help = "Run everything: the database, the workers and the web server."

    def parts(self, listener: socket.socket) -> list[supervisor.Part]:
        return [*super().parts(listener), *map(supervisor.cluster, CLUSTERS)]

    @transaction.atomic
    def prepare(self) -> None:
        # Only until staff first sign in, so that a sample they have deleted stays deleted.
        if not User.objects.filter(last_login__isnull=False).exists():
            from apps.ingest.sample import load_sample

            load_sample()
        super().prepare()
