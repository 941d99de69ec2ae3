"""Asking for a head, putting one to use, and going back. Workers do the labelling that follows."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from apps.analysis.learning import rarity
from apps.analysis.models import LabelSet
from apps.analysis.models.learning import Head
from apps.analysis.tasks import learn
from newsmonitor.background import ANALYSIS, enqueue
from newsmonitor.errors import UserError


def order(label_set: LabelSet, user: User | None) -> Head:
    """Asking twice before it is fitted gives one head."""
    asker = {"user": user, "language": get_language()}
    head, _created = label_set.heads.get_or_create(state=Head.State.WAITING, defaults=asker)
    enqueue(ANALYSIS, learn)
    return head


def in_use(label_set: LabelSet) -> Head | None:
    return label_set.heads.filter(adopted=True).defer("weights").first()


def answerer(label_set: LabelSet, head: Head | None) -> str:
    """What to call the model that answers while this head, or none, is in use."""
    if head:
        return str(head)
    return _("the shipped model") if label_set.shipped else _("no model")


def previous(label_set: LabelSet, encoder: str) -> Head | None:
    """The head that a roll-back returns to."""
    earlier = label_set.heads.filter(adopted=False, adopted_at__isnull=False, encoder=encoder)
    return earlier.defer("weights").order_by("adopted_at").last()


def safe(head: Head, current: Head | None) -> bool:
    """Whether it is known to beat what answers now, or nothing does."""
    if not current and not head.set.shipped:
        return True
    return bool(head.report.get("better")) and head.rival == (current and current.pk)


@transaction.atomic
def adopt(head: Head, encoder: str, *, anyway: bool = False) -> None:
    label_set = hold(head.set)
    if head.state != Head.State.FITTED or head.encoder != encoder:
        raise UserError(_("This model was not fitted on today's encoder. Train again."))
    if set(head.report["labels"]) - set(label_set.labels):
        raise UserError(_("This model has a label that the set no longer has. Train again."))
    current = in_use(label_set)
    if head == current:
        return
    if not (anyway or safe(head, current)):
        raise UserError(_("This model is not known to be better than the one in use."))
    Head.objects.filter(pk=head.pk).update(adopted_at=timezone.now())
    _use(label_set, head)


@transaction.atomic
def roll_back(head: Head, encoder: str) -> None:
    """Naming the head to leave means that a second click does not go back twice."""
    label_set = hold(head.set)
    if Head.objects.filter(pk=head.pk, adopted=True).update(adopted=False, adopted_at=None):
        _use(label_set, previous(label_set, encoder))


def hold(label_set: LabelSet) -> LabelSet:
    return LabelSet.objects.select_for_update(no_key=True).get(pk=label_set.pk)


def relabel(label_set: LabelSet) -> None:
    LabelSet.objects.filter(pk=label_set.pk).update(relabel_below=BigIntegerField.MAX_BIGINT)
    enqueue(ANALYSIS, learn)


def _use(label_set: LabelSet, head: Head | None) -> None:
    label_set.heads.filter(adopted=True).update(adopted=False)
    label_set.scored = []
    if head:
        Head.objects.filter(pk=head.pk).update(adopted=True)
        label_set.scored = rarity.scored(head.report["tested"])
    label_set.save(update_fields=["scored"])
    relabel(label_set)
