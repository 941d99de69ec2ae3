"""Deleting records that would otherwise pile up for years."""

from datetime import timedelta

from axes.models import AccessFailureLog, AccessLog
from django.contrib.sessions.models import Session
from django.utils import timezone
from django_q.models import Task

from newsmonitor.background import COLLECTION, every

TASKS_KEPT = timedelta(days=30)  # Failures; django-q2 itself keeps only the last 250 successes.
SIGN_INS_KEPT = timedelta(days=365)


def prune() -> None:
    now = timezone.now()
    Task.objects.filter(stopped__lt=now - TASKS_KEPT).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    for log in (AccessLog, AccessFailureLog):
        log.objects.filter(attempt_time__lt=now - SIGN_INS_KEPT).delete()


def seed(**kwargs: object) -> None:
    every(24 * 60, COLLECTION, prune)
