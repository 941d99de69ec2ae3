"""The web server, and the socket it listens on."""

import gc
import signal
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from newsmonitor.errors import UserError


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UserError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise UserError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another with --port."
        ) from error


def is_public(listener: socket.socket) -> bool:
    return not ip_address(listener.getsockname()[0]).is_loopback


def own_names(listener: socket.socket) -> list[str]:
    """What people can type to reach the socket, the likeliest first."""
    address = listener.getsockname()[0]
    if not ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    names = [socket.gethostname()]
    with suppress(OSError):
        names += socket.gethostbyname_ex(names[0])[2]
    return names


def serve(descriptor: int) -> None:
    # On SystemExit, waitress lets running requests finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    application = get_wsgi_application()
    get_resolver().url_patterns  # noqa: B018  Imports the views now, not during the first request.
    # Or the collector would walk through all of Django every few replies, and hold one up for 100 ms.
    gc.freeze()
    proxy = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    waitress.serve(
        application,
        sockets=[socket.socket(fileno=descriptor)],
        threads=4,
        connection_limit=500,
        max_request_body_size=100 * 2**20,  # Above the admin's limit, whose message is the clearer.
        ident="",
        **(proxy if settings.TRUSTED_PROXY else {}),
    )
