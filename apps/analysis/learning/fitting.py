"""A worker's part: fitting the heads that were asked for, and those that a new encoder calls for."""

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from apps.analysis.learning import adoption, trial
from apps.analysis.learning.inputs import encoder_of
from apps.analysis.model import Model
from apps.analysis.models import LabelSet
from apps.analysis.models.learning import Head
from newsmonitor.errors import UserError
from newsmonitor.locks import lock

KEPT = 5  # heads of a set that were never adopted


def fit_waiting(model: Model) -> None:
    """One that died halfway still waits, and is fitted by the next call."""
    encoder = encoder_of(model)
    for slug in Head.objects.filter(adopted=True).exclude(encoder=encoder).values_list("set", flat=True):
        Head.objects.get_or_create(set_id=slug, state=Head.State.WAITING, defaults={"renews": True})
    waiting = Head.objects.filter(state=Head.State.WAITING).select_related("set").order_by("pk")
    for pk in list(waiting.values_list("pk", flat=True)):
        with lock(f"head {pk}", wait=False) as taken:
            if taken and (head := waiting.filter(pk=pk).first()):
                with translation.override(head.language):
                    _fit(model, head)


def _fit(model: Model, head: Head) -> None:
    encoder, current = encoder_of(model), adoption.in_use(head.set)
    outdated = current if current and current.encoder != encoder else None
    head.state = Head.State.FAILED
    try:
        trial.run(model, head, None if outdated else current)
        head.state = Head.State.FITTED
    except UserError as error:
        head.problem = str(error)
    except Exception:
        head.problem = _("Training broke off. The overview lists the failed task with its cause.")
        raise
    finally:
        _finish(head, outdated, encoder)


@transaction.atomic
def _finish(head: Head, outdated: Head | None, encoder: str) -> None:
    try:
        label_set = adoption.hold(head.set)
    except LabelSet.DoesNotExist:
        return
    head.save()
    fitted = head.state == Head.State.FITTED
    if outdated and outdated == adoption.in_use(label_set):
        # It cannot run any more. Its successor has to beat the new shipped model, if that has the set.
        if fitted and adoption.safe(head, None) and set(head.report["labels"]) <= set(label_set.labels):
            adoption.adopt(head, encoder, anyway=True)
        else:
            adoption.roll_back(outdated, encoder)
    elif fitted and not label_set.shipped and not adoption.in_use(label_set):
        adoption.relabel(label_set)  # For the order of the queue.
    spare = label_set.heads.filter(adopted_at=None, state=head.state).order_by("-pk")
    Head.objects.filter(pk__in=spare.values("pk")[KEPT:]).delete()
