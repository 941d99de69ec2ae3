import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand

from newsmonitor import database, home, supervisor, web
from newsmonitor.environment import misspelt
from newsmonitor.errors import UserError
from newsmonitor.locks import lock


class Command(BaseCommand):
    help = "Run the web server without the workers."
    requires_system_checks: list[str] = []  # They need the database, which is not up yet.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (%(default)s)")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with web.listen(host, port) as listener:
            address = self.settle_address(listener)
            with database.ready():
                with lock("first start"):
                    self.prepare()
                self.stdout.write(f"newsmonitor is at {address}/ (data in {settings.HOME}). Ctrl-C stops it.")
                self.stdout.flush()
                supervisor.supervise(self.parts(listener))

    def parts(self, listener: socket.socket) -> list[supervisor.Part]:
        return [supervisor.web(listener) for _ in range(settings.WEB_PROCESSES)]

    def settle_address(self, listener: socket.socket) -> str:
        """Tell the parts where the site is, unless a setting does."""
        if settings.DEBUG and (web.is_public(listener) or settings.TRUSTED_PROXY):
            raise UserError("NEWSMONITOR_DEBUG shows the settings to visitors. Unset it on a public address.")
        for line in misspelt():
            self.stderr.write(line)
        if web.is_public(listener) and not settings.HTTPS:
            self.stderr.write(
                "Passwords will cross the network unencrypted. See Deploy in docs/operating.md."
            )
        if os.environ.get("NEWSMONITOR_SITE_URL"):
            return settings.SITE_URL
        names = web.own_names(listener)
        os.environ["NEWSMONITOR_ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *names])
        os.environ["NEWSMONITOR_SITE_URL"] = f"http://{names[0]}:{listener.getsockname()[1]}"
        return os.environ["NEWSMONITOR_SITE_URL"]

    def prepare(self) -> None:
        """Create the first staff account."""
        if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username="admin").exists():
            return
        path = settings.HOME / "admin-password"
        password = home.secret(path, length=15)
        User.objects.create_superuser("admin", password=password)
        shown = f"{password}, kept in" if self.stdout.isatty() else "in"
        self.stdout.write(f"Staff sign in at /admin/ as admin. The password is {shown} {path}")
