"""The one way in for what staff say about a headline, from the admin, the review queue or the API."""

from collections.abc import Collection, Mapping

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from apps.analysis.models import Correction, Label, LabelSet, Placement
from apps.analysis.recount import hold, recount
from apps.geo import gazetteer
from apps.ingest.models import Membership

PROVINCES = "provinces"
OFF_TOPIC = "off_topic"

Word = list[str] | None


@transaction.atomic
def correct(ids: Collection[int], user: User | None, changes: Mapping[str, Word]) -> list[Correction]:
    """Record staff's word on some headlines, and recount them at once.

    A field is a label set's slug, PROVINCES (their whole list of codes) or OFF_TOPIC (the slugs of
    the monitors that a headline does not belong in). None hands the field back to the model.
    """
    words = {field: _clean(field, word) for field, word in changes.items()}
    held = hold(ids)
    history = []
    for pk in held:
        for field, after in words.items():
            before = staff_word(pk, field)
            if before != after:
                write_word(pk, field, after)
                history.append(Correction(headline_id=pk, user=user, field=field, before=before, after=after))
    recount(held)
    return Correction.objects.bulk_create(history)


def staff_word(pk: int, field: str) -> Word:
    if field == PROVINCES:
        return Placement.objects.filter(pk=pk).values_list("staff_provinces", flat=True).first()
    if field == OFF_TOPIC:
        marked = Membership.objects.filter(headline=pk, off_topic=True)
        return sorted(marked.values_list("monitor__slug", flat=True)) or None
    return Label.objects.filter(headline=pk, set=field).values_list("staff_values", flat=True).first()


def write_word(pk: int, field: str, word: Word) -> None:
    if field == PROVINCES:
        Placement.objects.update_or_create(pk=pk, defaults={"staff_provinces": word})
    elif field == OFF_TOPIC:
        memberships = Membership.objects.filter(headline=pk)
        memberships.update(off_topic=False)
        memberships.filter(monitor__slug__in=word or []).update(off_topic=True)
    else:
        Label.objects.update_or_create(headline_id=pk, set_id=field, defaults={"staff_values": word})


def _clean(field: str, word: Word) -> Word:
    values = sorted(set(word or []))
    if field == OFF_TOPIC:
        return values or None
    allowed: Collection[str] = gazetteer.provinces()
    if field != PROVINCES:
        label_set = LabelSet.objects.filter(slug=field).first()
        if label_set is None:
            raise ValidationError({field: _("There is no such label set.")})
        if word is not None and not label_set.multi and len(values) != 1:
            raise ValidationError({field: _("Choose exactly one label.")})
        allowed = label_set.labels
    if unknown := [value for value in values if value not in allowed]:
        raise ValidationError({field: _("Unknown value: %s.") % ", ".join(unknown)})
    return None if word is None else values
