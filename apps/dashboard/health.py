"""/healthz: whether the database answers, the workers work and the news is fresh."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_q.models import Failure, OrmQ, Schedule
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from apps.ingest.models import Headline, Monitor
from newsmonitor.background import CLUSTERS

RESTART = timedelta(minutes=2)  # How long work may wait for a cluster that is not running.
BUSY = timedelta(seconds=settings.TASK_TIMEOUT) + RESTART  # And for one that is.
STALE_AFTER = 3  # intervals


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        report = _report(_reader(request))
    except OperationalError, InterfaceError:
        report = {"problems": ["database down"], "database": "down"}
    failing = bool(report["problems"])
    return JsonResponse({"status": "failing" if failing else "ok", **report}, status=503 if failing else 200)


def _reader(request: Any) -> User | AnonymousUser:
    try:
        signed = TokenAuthentication().authenticate(request)
    except AuthenticationFailed:
        return AnonymousUser()
    return signed[0] if signed else request.user


def _report(user: User | AnonymousUser) -> dict[str, Any]:
    workers = {name: _cluster_state(name) for name in CLUSTERS}
    monitors = list(Monitor.objects.visible_to(user).collecting())
    stale = [monitor.slug for monitor in monitors if _can_collect() and _is_stale(monitor)]
    problems = [
        f"{name} worker {state}" for name, state in workers.items() if state in {"stalled", "failing"}
    ]
    return {
        "problems": problems + ["collection stale"] * bool(stale),
        "database": "ok",
        "workers": workers,
        "backlog": Headline.objects.pending().visible_to(user).count(),
        "last_collection": max((each.collected_at for each in monitors if each.collected_at), default=None),
        "stale_monitors": stale,
    }


def _cluster_state(name: str) -> str:
    with connection.cursor() as cursor:
        # A cluster asks for tasks twice a second, so its connection shows on any machine that it is alive.
        cursor.execute(
            """SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s
            AND state_change > now() - interval '30 seconds'""",
            [f"newsmonitor {name}"],
        )
        alive = bool(cursor.rowcount)
    limit = timezone.now() - (BUSY if alive else RESTART)
    due = Schedule.objects.filter(cluster=name, next_run__lt=limit).exclude(repeats=0)
    if due.exists() or OrmQ.objects.filter(key=name, lock__lt=limit).exists():
        return "stalled"
    if Failure.objects.filter(pk__in=Schedule.objects.filter(cluster=name).values("task")).exists():
        return "failing"
    return "running" if alive else "stopped"


def _can_collect() -> bool:
    return not settings.OFFLINE or urlsplit(settings.GOOGLE_NEWS_URL).hostname in {
        "127.0.0.1",
        "localhost",
        "::1",
    }


def _is_stale(monitor: Monitor) -> bool:
    if not monitor.interval:
        return False
    if not monitor.collected_at:
        return bool(monitor.failure)
    return timezone.now() - monitor.collected_at > timedelta(minutes=STALE_AFTER * max(monitor.interval, 10))
