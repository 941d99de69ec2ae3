import socket

from apps.ingest.sample import load_sample
from newsmonitor import supervisor
from newsmonitor.background import CLUSTERS
from newsmonitor.management.commands import web


class Command(web.Command):
    help = "Run everything: the database, the workers and the web server."

    def parts(self, listener: socket.socket) -> list[supervisor.Part]:
        return [*super().parts(listener), *map(supervisor.cluster, CLUSTERS)]

    def prepare(self) -> None:
        load_sample()
        super().prepare()
