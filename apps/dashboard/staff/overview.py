"""The admin's front page: how collection and analysis are doing, and buttons to set them going."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_q.models import Failure
from django_q.tasks import async_task

from apps.ingest import coverage, tasks
from apps.ingest.models import Coverage, Feed, Headline, Membership, Monitor, Todo
from newsmonitor.background import ANALYSIS, enqueue
from newsmonitor.errors import UserError

DAYS = 30
FAILURES = 10
BATCH = 5000


class Days(forms.Form):
    first = forms.DateField()
    last = forms.DateField()


def context(request: HttpRequest) -> dict[str, Any]:
    user = request.user
    owed = Membership.objects.filter(Q(headline__todo__gt=Todo.NOTHING) | Q(headline__todo__lt=Todo.NOTHING))
    todo = Counter(
        {(m, t): n for m, t, n in owed.values_list("monitor", "headline__todo").annotate(Count("pk"))}
    )
    queued = dict(
        Coverage.objects.filter(owed=True).values_list("monitor").annotate(Count("day", distinct=True))
    )
    today = timezone.localdate()
    days = coverage.days_from(today - timedelta(DAYS - 1), today)
    rows = []
    for monitor in Monitor.objects.visible_to(user):
        statuses = coverage.statuses(monitor)
        rows.append(
            {
                "monitor": monitor,
                "collects": bool(monitor.keywords) and not monitor.invented,
                "days": [(day, Coverage.Status(statuses[day]) if day in statuses else None) for day in days],
                "gaps": Counter(statuses.values()),
                "queued": queued.get(monitor.pk, 0),
                "backlog": todo[monitor.pk, Todo.LABEL] + todo[monitor.pk, Todo.RECOUNT],
                "failed": todo[monitor.pk, Todo.FAILED],
            }
        )
    failures = (
        Failure.objects.order_by("-stopped")[:FAILURES] if user.has_perm("django_q.view_failure") else []
    )
    return {
        "monitor_rows": rows,
        "today": today,
        "days_shown": DAYS,
        "failures": [(task, str(task.result).split(" : Traceback")[0]) for task in failures],
        "feeds_set_aside": Feed.objects.set_aside() if user.has_perm("ingest.view_feed") else [],
    }


@require_POST
def run(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    monitor = get_object_or_404(Monitor.objects.visible_to(request.user), pk=pk)
    try:
        if action == "collect":
            tasks.collect_now(monitor)
        elif action == "retry":
            tasks.retry(monitor)
        elif action == "label":
            enqueue(ANALYSIS, label_again, monitor.pk)
        elif (days := Days(request.POST)).is_valid():
            tasks.backfill(monitor, days.cleaned_data["first"], days.cleaned_data["last"])
        else:
            raise UserError(_("Give the first and the last day."))
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("Queued for %s. The workers take it from here.") % monitor)
    return redirect("admin:index")


@require_POST
@transaction.atomic
def retry_task(request: HttpRequest, pk: str) -> HttpResponse:
    task = get_object_or_404(Failure.objects.select_for_update(), pk=pk)
    async_task(task.func, *task.args or (), cluster=task.cluster, **task.kwargs or {})
    task.delete()
    messages.success(request, _("The task is queued again."))
    return redirect("admin:index")


def label_again(monitor: int, todo: int = Todo.LABEL) -> None:
    """A task, in batches, so that a large monitor keeps no correction waiting."""
    members = (
        Membership.objects.filter(monitor=monitor).order_by("headline").values_list("headline", flat=True)
    )
    ids = list(members)
    for start in range(0, len(ids), BATCH):
        Headline.objects.filter(pk__in=ids[start : start + BATCH]).mark(Todo(todo))
