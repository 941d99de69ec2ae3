"""Giving headlines the answers of the head in use, or those of the shipped model again."""

from collections.abc import Collection
from datetime import datetime
from functools import lru_cache

from django.db import transaction

from apps.analysis.learning import inputs
from apps.analysis.learning.head import LightHead
from apps.analysis.model import Model
from apps.analysis.models import SENTIMENT, Label, LabelSet
from apps.analysis.models.learning import HEAD_VERSION, Head
from apps.analysis.recount import hold, recount
from apps.ingest.models import Headline, Membership, Todo

BATCH = 1000


def answer_all(model: Model, ids: Collection[int], read_again: Collection[int]) -> None:
    """The caller holds these headlines' row locks, and recounts them afterwards."""
    # A title may have been mended, so what a head said of it before no longer counts as up to date.
    Label.objects.filter(headline__in=read_again, version__startswith=HEAD_VERSION).update(
        version=HEAD_VERSION
    )
    for label_set in LabelSet.objects.filter(heads__state=Head.State.FITTED).distinct():
        _answer(model, label_set, ids)


@transaction.atomic
def relabel_batch(model: Model) -> bool:
    """Take one set a step further, newest headlines first. False when there was nothing to do."""
    behind = LabelSet.objects.exclude(relabel_below=None).select_for_update(no_key=True, skip_locked=True)
    if not (label_set := behind.order_by("-relabel_below").first()):
        return False
    # The next ids of each monitor come off an index, however few of all headlines are in it.
    rest = Headline.objects.filter(pk__lt=label_set.relabel_below)
    if label_set.slug != SENTIMENT:
        rest = rest.filter(memberships__monitor__in=list(label_set.monitors.all()))
    ids = list(rest.order_by("-pk").values_list("pk", flat=True)[:BATCH])
    if changed := _answer(model, label_set, hold(ids)):
        recount(changed)
    LabelSet.objects.filter(pk=label_set.pk).update(relabel_below=ids[-1] if len(ids) == BATCH else None)
    return True


def load(head: Head) -> LightHead:
    return _load(head.pk, head.created_at)


@lru_cache(8)
def _load(pk: int, created_at: datetime) -> LightHead:
    """The time is in the key because an id can come back with a restored backup."""
    return LightHead.from_bytes(bytes(Head.objects.values_list("weights", flat=True).get(pk=pk)))


def _answer(model: Model, label_set: LabelSet, ids: Collection[int]) -> list[int]:
    """Returns the headlines whose counts have to follow."""
    own = inputs.shipped_set(model, label_set.slug)
    heads = label_set.heads.filter(state=Head.State.FITTED).defer("weights", "fitted_on", "report")
    head = heads.filter(adopted=True).first()
    # A set that nothing answers yet takes only the confidence of its newest head, to order the queue by.
    draft = not head and not own
    head = heads.order_by("pk").last() if draft else head
    if head and head.encoder != inputs.encoder_of(model):
        if not draft:
            return []  # Its successor is on the way.
        head = None
    version = f"{head.version}{'-draft' * draft}" if head else model.version if own else ""

    old = {label.headline_id: label for label in Label.objects.filter(set=label_set, headline__in=ids)}
    asked = Headline.objects.filter(pk__in=ids, merged_into=None).exclude(todo__in=[Todo.LABEL, Todo.FAILED])
    if label_set.slug != SENTIMENT:
        members = Membership.objects.filter(headline__in=ids, monitor__label_sets=label_set)
        asked = asked.filter(pk__in=members.values("headline"))
    titles = {pk: title for pk, title in asked.values_list("pk", "title") if _due(old.get(pk), head, version)}
    new = [Label(headline_id=pk, set=label_set, version=version) for pk in titles]
    if new and (head or own):
        read = inputs.read(model, label_set.slug, list(titles.values()), list(titles))
        answers = load(head).predict(read) if head else inputs.shipped_answers(own, read)  # type: ignore[arg-type]
        for label, answer in zip(new, answers, strict=True):
            label.model_values, label.confidence = None if draft else answer.values, answer.confidence
    Label.objects.bulk_create(
        new,
        update_conflicts=True,
        unique_fields=["headline", "set"],
        update_fields=["model_values", "confidence", "version"],
    )
    before = {pk: label.model_values for pk, label in old.items()}
    return [label.headline_id for label in new if label.model_values != before.get(label.headline_id)]


def _due(label: Label | None, head: Head | None, version: str) -> bool:
    if not head:
        return bool(label and label.version.startswith(HEAD_VERSION))
    # An answer with no confidence is VADER's, which somebody chose over the model's.
    by_vader = label and label.model_values is not None and label.confidence is None
    return not label or not (by_vader or label.version == version)
