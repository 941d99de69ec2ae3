import threading
import time
from collections.abc import Generator, Iterator

from django.conf import settings
from django.core.cache import cache
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle, SimpleRateThrottle
from rest_framework.views import APIView


class Allowance(BaseThrottle):
    """API_RATE for each account or address, in fixed windows. A view's `cost` counts as so many requests.

    DRF's own throttles keep the time of every request, which is slow at thousands a minute.
    """

    def allow_request(self, request: Request, view: APIView) -> bool:
        allowed, seconds = SimpleRateThrottle.parse_rate(self, settings.API_RATE)  # type: ignore[arg-type]
        if allowed is None or seconds is None:
            return True
        window, gone = divmod(time.time(), seconds)
        self.left = seconds - gone
        key = f"allowance:{request.user.pk or self.get_ident(request)}:{window}"
        used = cache.get(key, 0)
        if used < allowed:
            cache.set(key, used + getattr(view, "cost", 1), seconds)
        return used < allowed

    def wait(self) -> float:
        return self.left


class Turn:
    """One long download at a time in a process: a few at once would take all of its threads for minutes."""

    lock = threading.Lock()

    def __init__(self, chunks: Generator[str]) -> None:
        if not self.lock.acquire(blocking=False):
            raise Throttled(30, _("Another long download is under way. Choose fewer days, or wait."))
        self.chunks, self.held = chunks, True

    def __iter__(self) -> Iterator[str]:
        return self.chunks

    def close(self) -> None:
        """The server calls this however the download ends."""
        if self.held:
            self.held = False
            self.lock.release()
        self.chunks.close()
