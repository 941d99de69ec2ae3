"""Which headlines a reviewer gets next. Each is held for one reviewer at a time."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.analysis import audit
from apps.analysis.models import Fact, Label, LabelSet
from apps.dashboard.models import Claim
from apps.ingest.models import Monitor
from newsmonitor.locks import lock

# A tab that was closed without a word, or left alone, loses its headlines after this long.
LEASE = timedelta(minutes=10)
FEW = 5000


class Order(models.TextChoices):
    DOUBT = "doubt", _("least confident first")
    NEWEST = "newest", _("newest first")
    AUDIT = "audit", _("random audit")


@dataclass(frozen=True)
class Queue:
    monitor: Monitor
    label_set: LabelSet
    order: str
    facts: QuerySet[Fact]  # The dashboard's selection. An audit takes no notice of it.

    def take(self, holder: UUID, count: int, first: Collection[int] = ()) -> list[int]:
        """Hold some more headlines. Those held already, skipped ones too, are not handed out again."""
        with lock("review queue"), transaction.atomic():
            until = timezone.now() + LEASE
            Claim.objects.filter(holder=holder).update(until=until)
            Claim.objects.filter(until__lt=timezone.now()).delete()
            ids = list(dict.fromkeys([*first, *self._next(count)]))
            claims = [Claim(headline_id=pk, holder=holder, until=until) for pk in ids]
            Claim.objects.bulk_create(claims, ignore_conflicts=True)
        return ids

    def _next(self, count: int) -> list[int]:
        free = ~Exists(Claim.objects.filter(headline=OuterRef("headline")))
        if self.order == Order.AUDIT:
            waiting = audit.unanswered(self.monitor, self.label_set).filter(free)
            if (short := count - waiting.count()) > 0:
                audit.draw(self.monitor, self.label_set, short)
            return _first(count, waiting.order_by("?"))

        free_here = [free, ~audit.drawn(self.monitor, self.label_set)]
        labels = Label.objects.filter(set=self.label_set)
        ids = []
        if self.order == Order.DOUBT:
            doubtful = labels.filter(*free_here, staff_values=None, confidence__isnull=False)
            ids = _first(count, doubtful.filter(self._selected()).order_by("confidence"))
        # Also what the model has no answer to, as with a new label set.
        done = labels.filter(headline=OuterRef("headline"), staff_values__isnull=False)
        rest = self.facts.filter(*free_here, ~Exists(done)).order_by("-day", "-headline")
        for dated in (rest.filter(day__isnull=False), rest.filter(day=None)):
            ids += _first(count - len(ids), dated.exclude(headline__in=ids))
        return ids

    def _selected(self) -> Q | Exists:
        """A small selection is listed, or each doubtful label in turn would be looked up in it."""
        if len(few := _first(FEW, self.facts)) < FEW:
            return Q(headline__in=few)
        return Exists(self.facts.filter(headline=OuterRef("headline")))


def release(holder: UUID) -> None:
    Claim.objects.filter(holder=holder).delete()


def _first(count: int, rows: QuerySet) -> list[int]:
    return list(rows.values_list("headline", flat=True)[:count])
