import time

from django.conf import settings
from django.core.cache import cache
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
