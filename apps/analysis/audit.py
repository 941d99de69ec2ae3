"""How often the model agrees with staff, on headlines drawn at random.

Corrections alone cannot say: staff mostly see the headlines that the model is least sure of.
"""

import random
from collections import Counter
from collections.abc import Collection, Sequence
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


def agreement(monitor: Monitor, label_set: LabelSet, shown: Collection[str] | None = None) -> Agreement:
    """Today's model against staff's word today. Several labels agree only if all of them do.

    The matrix has only the `shown` labels. What the head in use was fitted on before it was drawn is
    left out, since the head would be repeating staff's word.
    """
    from apps.analysis.learning.examples import key
    from apps.analysis.scoring import proportion

    answered = _labels(monitor, label_set).filter(drawn(monitor, label_set), staff_values__isnull=False)
    fitted_on = set(label_set.heads.filter(adopted=True).values_list("fitted_on", flat=True).first() or [])
    pairs = [
        (staff or [], model or [])
        for title, staff, model in answered.values_list("headline__title", "staff_values", "model_values")
        if key(title) not in fitted_on
    ]
    agreed = sum(set(staff) == set(model) for staff, model in pairs)
    names = {label: name for label, name in label_set.choices if shown is None or label in shown}
    return Agreement(
        monitor,
        label_set,
        len(pairs),
        agreed,
        *proportion(agreed, len(pairs)),
        columns=columns(list(names.values()), multi=label_set.multi),
        rows=list(zip(names.values(), matrix(pairs, list(names), multi=label_set.multi), strict=True)),
        off_topic=monitor.memberships.filter(drawn(monitor, label_set), off_topic=True).count(),
    )


def matrix(
    pairs: Sequence[tuple[list[str], list[str]]], labels: Sequence[str], *, multi: bool
) -> list[list[int]]:
    """A row for each label, from pairs of staff's answer and the model's."""
    from apps.analysis.scoring import confusion

    if not multi:
        return confusion([staff[0] for staff, _model in pairs], [model[0] for _staff, model in pairs], labels)
    cases = [Counter((label in staff, label in model) for staff, model in pairs) for label in labels]
    return [[seen[True, True], seen[True, False], seen[False, True]] for seen in cases]


def columns(names: list[str], *, multi: bool) -> list[str]:
    return [_("both"), _("staff only"), _("model only")] if multi else names


def agreements(user: User | AnonymousUser) -> list[Agreement]:
    """One for each audit that has begun, in the monitors that the user may see."""
    begun = Audit.objects.filter(monitor__in=Monitor.objects.visible_to(user)).select_related(
        "monitor", "set"
    )
    begun = begun.filter(set__in=LabelSet.objects.visible_to(user))
    firsts = begun.order_by("monitor_id", "set_id").distinct("monitor_id", "set_id")
    return [
        agreement(audit.monitor, audit.set, shown)
        for audit in firsts
        if (shown := audit.set.labels_for(user))
    ]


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
