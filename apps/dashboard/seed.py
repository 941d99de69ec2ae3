"""The staff groups, and the schedule of e-mails. Monitors, sources and accounts are left to superusers."""

from django.contrib.auth.models import Group, Permission
from django.db.models import Value
from django.db.models.functions import Concat

from apps.dashboard.signals import mailing, outbox
from newsmonitor.background import COLLECTION, every

VIEWER = [
    "ingest.view_monitor",  # Reads private monitors, everywhere.
    "ingest.view_headline",
    "ingest.view_media",
    "geo.view_place",
    "analysis.view_topic",
    "analysis.view_labelset",
]
CURATOR = [
    *VIEWER,
    "ingest.change_headline",  # Corrects labels and provinces, everywhere.
    "geo.add_place",
    "geo.change_place",
    "geo.delete_place",
    "analysis.change_topic",
    "analysis.add_examplesource",
    "analysis.delete_examplesource",
    "analysis.add_head",  # Trains a model.
    "analysis.change_head",  # Adopts one, and rolls it back.
    "dashboard.change_signalstate",  # Acknowledges and dismisses signals.
    "dashboard.add_letter",  # E-mails a briefing to its recipients.
]


def seed(**kwargs: object) -> None:
    every(5, COLLECTION, mailing.watch)
    every(5, COLLECTION, mailing.brief)
    every(1, COLLECTION, outbox.deliver)
    permissions = Permission.objects.alias(label=Concat("content_type__app_label", Value("."), "codename"))
    for name, granted in {"Viewer": VIEWER, "Curator": CURATOR}.items():
        group, _created = Group.objects.get_or_create(name=name)
        group.permissions.add(*permissions.filter(label__in=granted))
