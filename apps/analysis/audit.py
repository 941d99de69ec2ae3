"""How often the model agrees with staff, on headlines drawn at random.

Corrections alone cannot say: staff mostly see the headlines that the model is least sure of.
"""

import random
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, Max, Min, OuterRef, QuerySet
from django.utils.translation import gettext as _

from apps.analysis.models import Audit, Label, LabelSet
from apps.ingest.models import Headline, Membership, Monitor

ENOUGH = 30
GUESSES = 2000


@dataclass(frozen=True)
class Agreement:
    monitor: Monitor
    label_set: LabelSet
    checked: int
    agreed: int
    share: float
    low: float
    high: float
    columns: list[str]
    rows: list[tuple[str, list[int]]]
    off_topic: int  # drawn, and left out of the rest

    @property
    def enough(self) -> bool:
        return self.checked >= ENOUGH


def agreement(monitor: Monitor, label_set: LabelSet) -> Agreement:
    """Today's model against staff's word today. Several labels agree only if all of them do."""
    from apps.analysis.scoring import confusion, proportion

    answered = _labels(monitor, label_set).filter(drawn(monitor, label_set), staff_values__isnull=False)
    pairs = [
        (set(staff or []), set(model or []))
        for staff, model in answered.values_list("staff_values", "model_values")
    ]
    agreed = sum(staff == model for staff, model in pairs)
    names = [name for _label, name in label_set.choices]
    if label_set.multi:
        columns = [_("both"), _("staff only"), _("model only")]
        parts = [(staff & model, staff - model, model - staff) for staff, model in pairs]
        matrix = [[sum(label in row[i] for row in parts) for i in range(3)] for label in label_set.labels]
    else:
        columns = names
        staff_said, model_said = ([min(pair[side], default="") for pair in pairs] for side in (0, 1))
        matrix = confusion(staff_said, model_said, label_set.labels)
    return Agreement(
        monitor,
        label_set,
        len(pairs),
        agreed,
        *proportion(agreed, len(pairs)),
        columns=columns,
        rows=list(zip(names, matrix, strict=True)),
        off_topic=monitor.memberships.filter(drawn(monitor, label_set), off_topic=True).count(),
    )


def agreements(user: User | AnonymousUser) -> list[Agreement]:
    """One for each audit that has begun, in the monitors that the user may see."""
    begun = Audit.objects.filter(monitor__in=Monitor.objects.visible_to(user)).select_related(
        "monitor", "set"
    )
    begun = begun.filter(set__in=LabelSet.objects.visible_to(user))
    firsts = begun.order_by("monitor_id", "set_id").distinct("monitor_id", "set_id")
    return [agreement(audit.monitor, audit.set) for audit in firsts]


def published(user: User | AnonymousUser) -> list[Agreement]:
    return [found for found in agreements(user) if found.enough and not found.monitor.invented]


def unanswered(monitor: Monitor, label_set: LabelSet) -> QuerySet[Label]:
    return _labels(monitor, label_set).filter(drawn(monitor, label_set), staff_values=None)


def draw(monitor: Monitor, label_set: LabelSet, count: int) -> None:
    """Draw until `count` more headlines wait for an answer, or none is left.

    One that staff have labelled before counts as it stands. Passing it over would leave the hardest
    headlines out, and flatter the model.
    """
    rest = _labels(monitor, label_set).filter(~drawn(monitor, label_set))
    ends = Headline.objects.aggregate(low=Min("pk", default=1), high=Max("pk", default=0))
    ids = range(ends["low"], ends["high"] + 1)
    # Guessing ids is as fair as shuffling the monitor, and quicker if it is large.
    guessed = rest.filter(headline__in=random.sample(ids, min(len(ids), GUESSES)))
    for pool in (guessed, rest):
        picks = []
        for pk, word in pool.order_by("?").values_list("headline", "staff_values")[:GUESSES]:
            if count <= 0:
                break
            picks.append(Audit(monitor=monitor, set=label_set, headline_id=pk))
            count -= word is None
        Audit.objects.bulk_create(picks, ignore_conflicts=True)
        if count <= 0:
            return


def _labels(monitor: Monitor, label_set: LabelSet) -> QuerySet[Label]:
    on_topic = Membership.objects.filter(headline=OuterRef("headline"), monitor=monitor, off_topic=False)
    return Label.objects.filter(Exists(on_topic), set=label_set, model_values__isnull=False)


def drawn(monitor: Monitor, label_set: LabelSet) -> Exists:
    return Exists(Audit.objects.filter(monitor=monitor, set=label_set, headline=OuterRef("headline")))
