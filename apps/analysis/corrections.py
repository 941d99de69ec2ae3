"""The one way in for what staff say about a headline, from the admin, the review queue or the API.

Staff's *word* on a field is a list of values, or None where the model's answer stands. A field is a
label set's slug, PROVINCES (the headline's whole list of codes) or `off_topic(monitor)`.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from apps.analysis.models import Basis, Correction, Label, LabelSet, Placement, ProvinceTag
from apps.analysis.recount import hold, recount
from apps.geo import gazetteer
from apps.ingest.models import Membership, Monitor

PROVINCES = "provinces"
OFF_TOPIC = "off_topic:"
MARKED = ["yes"]  # The only word that an off-topic field takes.

Word = list[str] | None
Via = Correction.Via


class Stale(ValidationError):
    """Somebody else has corrected the same field in the meantime."""


def off_topic(slug: str) -> str:
    """Each monitor's mark is a field of its own, so that setting or reverting one leaves the others."""
    return OFF_TOPIC + slug


@transaction.atomic
def correct(
    ids: Collection[int],
    user: User | None,
    changes: Mapping[str, Word],
    *,
    via: Via = Via.API,
    seen: Mapping[str, Word] | None = None,
    copies: Collection[int] = (),
) -> list[Correction]:
    """Record staff's word on some headlines, and recount them at once.

    `seen` is staff's word as the editor last saw it; if it has changed since, nothing is saved.
    `copies` get the same word, but for those that staff have told something else.
    """
    words = {field: _clean(field, word) for field, word in changes.items()}
    seen, originals = seen or {}, set(ids)
    held = hold([*ids, *copies])
    wanted: dict[str, dict[int, Word]] = defaultdict(dict)
    for field, word in words.items():
        for pk, now in staff_words(held, field).items():
            if pk in originals and now not in (seen.get(field, now), word):
                raise _stale(pk, field)
            if pk in originals or now in (None, seen.get(field)):
                wanted[field][pk] = word
    return _record(wanted, user, via)


@transaction.atomic
def retag(tags: Collection[tuple[int, str]], user: User, *, remove: bool, via: Via) -> list[Correction]:
    """Add or remove (headline, province) pairs, and leave each headline's other provinces as they are."""
    _clean(PROVINCES, [code for _pk, code in tags])
    held = hold({pk for pk, _code in tags})
    codes: dict[int, set[str]] = {pk: set() for pk in held}
    # An outlet's region is a guess, which must not turn into staff's word unasked.
    standing = ProvinceTag.objects.filter(headline__in=held, removed=False).exclude(basis=Basis.OUTLET)
    for pk, code in standing.values_list("headline", "province"):
        codes[pk].add(code)
    for pk, code in tags:
        if pk in codes:
            (codes[pk].discard if remove else codes[pk].add)(code)
    return _record({PROVINCES: {pk: sorted(word) for pk, word in codes.items()}}, user, via)


@transaction.atomic
def revert(corrections: Iterable[Correction], user: User) -> list[Correction]:
    """Put back what these corrections replaced: all of them, or none if one has been changed since."""
    by_field = defaultdict(list)
    for correction in sorted(corrections, key=lambda correction: -correction.pk):
        by_field[correction.field].append(correction)
    hold({correction.headline_id for some in by_field.values() for correction in some})
    wanted = {}
    for field, newest_first in by_field.items():
        words = staff_words({correction.headline_id for correction in newest_first}, field)
        for correction in newest_first:
            pk = correction.headline_id
            if pk not in words or words[pk] != correction.after:
                raise _stale(pk, field)
            words[pk] = correction.before
        for word in {tuple(word) for word in words.values() if word}:
            _clean(field, list(word))  # A label may have left its set since.
        wanted[field] = words
    return _record(wanted, user, Via.REVERT)


def staff_words(ids: Collection[int], field: str) -> dict[int, Word]:
    """By headline. An off-topic field exists only for those in its monitor."""
    if field.startswith(OFF_TOPIC):
        members = Membership.objects.filter(headline__in=ids, monitor__slug=field.removeprefix(OFF_TOPIC))
        return {pk: MARKED if marked else None for pk, marked in members.values_list("headline", "off_topic")}
    if field == PROVINCES:
        said = dict(Placement.objects.filter(pk__in=ids).values_list("headline", "staff_provinces"))
    else:
        said = dict(Label.objects.filter(headline__in=ids, set=field).values_list("headline", "staff_values"))
    return {pk: said.get(pk) for pk in ids}


def staff_word(pk: int, field: str) -> Word:
    return staff_words([pk], field).get(pk)


def write_word(pk: int, field: str, word: Word) -> None:
    """Without history or recount, for a caller that moves both."""
    _write(field, {pk: word})


def _write(field: str, words: Mapping[int, Word]) -> None:
    if field.startswith(OFF_TOPIC):
        members = Membership.objects.filter(monitor__slug=field.removeprefix(OFF_TOPIC))
        for marked in {bool(word) for word in words.values()}:
            ids = [pk for pk, word in words.items() if bool(word) == marked]
            # Applying keywords changes only rows in which the two agree, so it leaves staff's word.
            members.filter(headline__in=ids).update(off_topic=marked, unmatched=not marked)
    elif field == PROVINCES:
        Placement.objects.bulk_create(
            [Placement(headline_id=pk, staff_provinces=word) for pk, word in words.items()],
            update_conflicts=True,
            unique_fields=["headline"],
            update_fields=["staff_provinces"],
        )
    else:
        Label.objects.bulk_create(
            [Label(headline_id=pk, set_id=field, staff_values=word) for pk, word in words.items()],
            update_conflicts=True,
            unique_fields=["headline", "set"],
            update_fields=["staff_values"],
        )


def _record(wanted: Mapping[str, Mapping[int, Word]], user: User | None, via: Via) -> list[Correction]:
    """Write the words that differ from those standing. The caller holds the headlines."""
    edit = {"user": user, "via": via, "batch": uuid.uuid4()}
    history: list[Correction] = []
    for field, words in wanted.items():
        before = staff_words(words, field)
        changed = {pk: word for pk, word in words.items() if word != before[pk]}
        _write(field, changed)
        history += (
            Correction(headline_id=pk, field=field, before=before[pk], after=word, **edit)
            for pk, word in changed.items()
        )
    Correction.objects.bulk_create(history)
    # Last, because other writers wait for the rows of counts that this locks.
    recount({correction.headline_id for correction in history})
    return history


def _stale(pk: int, field: str) -> Stale:
    last = Correction.objects.filter(headline=pk, field=field).order_by("pk").last()
    message = _("Nothing was saved: %(user)s has changed headline %(id)s in the meantime.")
    return Stale(message % {"user": (last and last.user) or _("somebody"), "id": pk})


def _clean(field: str, word: Word) -> Word:
    values = sorted(set(word or []))
    allowed: Collection[str]
    if field == PROVINCES:
        allowed = gazetteer.provinces()
    elif field.startswith(OFF_TOPIC):
        if not Monitor.objects.filter(slug=field.removeprefix(OFF_TOPIC)).exists():
            raise ValidationError({field: _("There is no such monitor.")})
        allowed, word = MARKED, word or None
    elif label_set := LabelSet.objects.filter(slug=field).first():
        if word is not None and not label_set.multi and len(values) != 1:
            raise ValidationError({field: _("Choose exactly one label.")})
        allowed = label_set.labels
    else:
        raise ValidationError({field: _("There is no such label set.")})
    if unknown := [value for value in values if value not in allowed]:
        raise ValidationError({field: _("Unknown value: %s.") % ", ".join(unknown)})
    return None if word is None else values
