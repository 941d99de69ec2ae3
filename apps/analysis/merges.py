"""Finishing the merges that ingest began, on finding that two headlines are one article."""

from django.db import transaction

from apps.analysis.corrections import PROVINCES, staff_word, write_word
from apps.analysis.models import Correction, Label
from apps.analysis.recount import forget, hold, recount
from apps.ingest.models import Headline


def merge_repeats(limit: int) -> int:
    repeats = Headline.objects.filter(merged_into__isnull=False).values_list("pk", "merged_into")
    return sum(_merge(repeat, survivor) for repeat, survivor in repeats[:limit])


@transaction.atomic
def _merge(repeat: int, survivor: int) -> bool:
    """Where staff spoke on both, their later word stands."""
    hold([repeat, survivor])
    if not Headline.objects.filter(pk=repeat, merged_into=survivor).exists():
        return False  # Another worker was first.
    history = Correction.objects.filter(headline__in=[repeat, survivor])
    last_corrected = dict(history.order_by("pk").values_list("field", "headline"))
    for field in [PROVINCES, *Label.objects.filter(headline=repeat).values_list("set", flat=True)]:
        word = staff_word(repeat, field)
        if word is not None and (last_corrected.get(field) == repeat or staff_word(survivor, field) is None):
            write_word(survivor, field, word)
    history.update(headline=survivor)
    Headline.objects.filter(merged_into=repeat).update(merged_into=survivor)
    forget([repeat])
    recount([survivor])
    return True
