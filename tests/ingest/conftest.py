from contextlib import ExitStack

import pytest

from apps.ingest import http
from tests.standins.google import GoogleNews
from tests.standins.server import Server


@pytest.fixture
def serve(db, monkeypatch):
    """Start a loopback server, from a stand-in or from its pages by path."""
    monkeypatch.setattr(http, "TIMEOUT", 1.0)
    with ExitStack() as stack:
        yield lambda pages: stack.enter_context(pages if isinstance(pages, Server) else Server(pages))


@pytest.fixture
def google(serve, settings):
    standin = serve(GoogleNews())
    settings.GOOGLE_NEWS_URL = standin.base
    return standin
