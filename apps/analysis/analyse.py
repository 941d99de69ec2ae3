"""Working off what ingest has left to do: label, place and count.

A batch is locked, labelled and written in one transaction. So any number of workers can share a
backlog, a dead worker's batch is free again at once, and a correction waits its turn.
"""

import logging
import time
from collections.abc import Collection, Iterator

from django.db import transaction

from apps.analysis.answers import save_answers
from apps.analysis.labeller import Labelled, Labeller
from apps.analysis.merges import merge_repeats
from apps.analysis.models.learning import Head
from apps.analysis.recount import forget, recount
from apps.geo.models import Place
from apps.geo.resolver import Resolver
from apps.ingest.models import Headline, Membership, Todo
from apps.ingest.models.headline import HeadlineQuerySet
from newsmonitor.errors import UserError
from newsmonitor.progress import Advance, silent

BATCH = 500
logger = logging.getLogger(__name__)


def analyse(labeller: Labeller | None = None, advance: Advance = silent) -> None:
    """Return once nothing is pending, what other workers hold included."""
    labeller = labeller or Labeller()
    while Headline.objects.pending().exists():
        if done := analyse_batch(labeller):
            advance(done)
        else:
            time.sleep(0.1)


def analyse_batch(labeller: Labeller) -> int:
    """Finish some pending headlines that nobody else holds, and say how many."""
    merged = merge_repeats(BATCH)
    with transaction.atomic():
        # Newest first, so that today's news does not wait behind an archive.
        free = _originals().pending().order_by("-pk").select_for_update(no_key=True, skip_locked=True)
        rows = list(free.values_list("pk", "title", "todo")[:BATCH])
        ids = {pk for pk, _, _ in rows}
        kept = set(Membership.objects.filter(headline__in=ids).values_list("headline", flat=True))
        if orphans := ids - kept:  # Their only monitor has been deleted.
            forget(orphans)
        if kept:
            _finish(
                labeller, kept, {pk: title for pk, title, todo in rows if todo == Todo.LABEL and pk in kept}
            )
    return merged + len(rows)


def relabel_all(labeller: Labeller, advance: Advance = silent) -> None:
    """Nothing is marked as pending for this, or workers would take a share with their own engine."""
    last = 0
    while True:
        with transaction.atomic():
            rest = _originals().filter(pk__gt=last).order_by("pk").select_for_update(no_key=True)
            titles = dict(rest.values_list("pk", "title")[:BATCH])
            if not titles:
                return
            _finish(labeller, titles.keys(), titles)
        last = max(titles)
        advance(len(titles))


def _originals() -> HeadlineQuerySet:
    return Headline.objects.filter(merged_into=None)


def _finish(labeller: Labeller, ids: Collection[int], to_label: dict[int, str]) -> None:
    results = {}
    if to_label:
        labeller.resolver = Resolver(Place.objects.taught())
        languages = dict(Headline.objects.filter(pk__in=to_label).values_list("pk", "language"))
        results = dict(_label(labeller, to_label, languages))
        save_answers(results, labeller)
    Headline.objects.filter(pk__in=ids).exclude(todo=Todo.NOTHING).update(todo=Todo.NOTHING)
    Headline.objects.filter(pk__in=to_label.keys() - results.keys()).update(todo=Todo.FAILED)
    if Head.objects.exists():  # Without one, a worker never loads scikit-learn.
        from apps.analysis.learning.applying import answer_all

        answer_all(labeller.model, ids, results.keys())
    recount(ids)


def _label(
    labeller: Labeller, titles: dict[int, str], languages: dict[int, str]
) -> Iterator[tuple[int, Labelled]]:
    """Leaves out a title that cannot be labelled, so that it holds no other back."""
    try:
        results = labeller.label(list(titles.values()), [languages[pk] for pk in titles])
        yield from zip(titles, results, strict=True)
    except UserError:
        raise  # The model is at fault, not the title.
    except Exception:
        if len(titles) == 1:
            logger.exception("Headline %s could not be labelled.", *titles)
        else:
            for pk, title in titles.items():
                yield from _label(labeller, {pk: title}, languages)
