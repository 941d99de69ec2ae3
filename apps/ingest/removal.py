"""Deleting a monitor, with the headlines that are in no other."""

from django.db.models import Count, Exists, OuterRef, QuerySet

from apps.ingest import outlets
from apps.ingest.models import Headline, Membership, Monitor, Todo


def losses(monitors: QuerySet[Monitor]) -> tuple[int, int]:
    """How many headlines would be deleted, and how many would stay in other monitors."""
    inside = Membership.objects.filter(monitor__in=monitors)
    total, lost = (
        rows.aggregate(n=Count("headline", distinct=len(monitors) > 1))["n"]
        for rows in (inside, _only_in(monitors))
    )
    return lost, total - lost


def remove(monitors: QuerySet[Monitor]) -> None:
    """Headlines left without a monitor are hidden at once, and analysis deletes them in batches."""
    with outlets.sole_writer():
        # Holding them all keeps a worker from counting any for a monitor that is going.
        members = Headline.objects.filter(memberships__monitor__in=monitors).held()
        Headline.objects.filter(pk__in=members.values("pk")).count()
        Headline.objects.filter(pk__in=_only_in(monitors).values("headline")).mark(Todo.RECOUNT)
        monitors.delete()


def _only_in(monitors: QuerySet[Monitor]) -> QuerySet[Membership]:
    ids = list(monitors.values_list("pk", flat=True))
    elsewhere = Membership.objects.filter(headline=OuterRef("headline")).exclude(monitor__in=ids)
    return Membership.objects.filter(~Exists(elsewhere), monitor__in=ids)
