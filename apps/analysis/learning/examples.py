"""A set's examples from every origin, split into those to fit on and those to score on.

A text's side follows from its words alone. So its repeats stay on one side, and it stays there as
more examples arrive, which lets an older model and a newer be scored on the same rows.
"""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce, Mod

from apps.analysis.models import Audit, Label, LabelSet
from apps.analysis.models.learning import AddedExample, Origin
from apps.analysis.training.examples import Example
from apps.ingest.models import Membership, Monitor
from apps.ingest.titles import fold

HOLD_OUT_ONE_IN = 5
MOST_OF_A_BRANCH = 5000


class Known(NamedTuple):
    key: int
    text: str
    values: list[str]
    origin: Origin
    headline: int | None
    language: str = "id"


class Split(NamedTuple):
    train: list[Known]
    test: list[Known]


def key(text: str) -> int:
    return int.from_bytes(blake2b(fold(text).encode(), digest_size=7).digest())


def split(label_set: LabelSet) -> Split:
    """Audited headlines are never fitted on, whoever labelled them, and weak examples never scored on."""
    found = {row.key: row for row in _added(label_set)} | {row.key: row for row in _by_staff(label_set)}
    audited = _audited()
    sides = Split([], [])
    for row in found.values():
        if not _held_out(row, audited):
            sides.train.append(row)
        elif not row.origin.weak:
            sides.test.append(row)
    return sides


def staff_examples(slug: str | None = None, *, held_out: bool | None = None) -> list[Example]:
    """Staff's own labels, of one set or of all: those to train on, those to score on, or both."""
    examples: dict[int, Example] = {}
    audited = _audited()
    for label_set in LabelSet.objects.filter(slug=slug) if slug else LabelSet.objects.order_by("slug"):
        for row in _by_staff(label_set):
            if held_out in (None, _held_out(row, audited)):
                subset = "audit" if row.key in audited else "other"
                example = examples.setdefault(
                    row.key, Example(row.text, subset=subset, language=row.language)
                )
                example.labels[label_set.slug] = row.values if label_set.multi else row.values[0]
    return list(examples.values())


def staff_labels(label_set: LabelSet) -> QuerySet[Label]:
    """Of real headlines: the sample's are invented."""
    real = Membership.objects.filter(headline=OuterRef("headline"), monitor__in=Monitor.objects.real())
    return Label.objects.filter(Exists(real), set=label_set, staff_values__isnull=False)


def _held_out(row: Known, audited: set[int]) -> bool:
    return row.key % HOLD_OUT_ONE_IN == 0 or row.key in audited


def _audited() -> set[int]:
    """For any set, since `train` fits one encoder to them all."""
    return set(map(key, Audit.objects.values_list("headline__title", flat=True)))


def _by_staff(label_set: LabelSet) -> Iterator[Known]:
    columns = ("headline", "headline__title", "headline__language", "staff_values")
    for pk, title, language, values in staff_labels(label_set).order_by("headline").values_list(*columns):
        yield Known(key(title), title, values or [], Origin.STAFF, pk, language)


def _added(label_set: LabelSet) -> Iterator[Known]:
    """Weakest and oldest first, so that a later row overrules an earlier one."""
    in_branches: dict[int, set[str]] = defaultdict(set)
    sources = sorted(label_set.sources.all(), key=lambda each: (-Origin.values.index(each.origin), each.pk))
    for source in sources:
        rows = AddedExample.objects.filter(source=source).order_by("pk")
        if source.origin == Origin.TOPIC and source.size > MOST_OF_A_BRANCH:
            rows = rows.alias(turn=Mod("pk", -(-source.size // MOST_OF_A_BRANCH))).filter(turn=0)
        for pk, text, values in rows.values_list("headline", Coalesce("headline__title", "text"), "values"):
            if pk and label_set.multi:  # A headline in two branches has the labels of both.
                in_branches[pk].update(values)
                values = sorted(in_branches[pk])
            yield Known(key(text), text, values, Origin(source.origin), pk)
