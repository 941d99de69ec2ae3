"""What the review screen is told of each headline."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.analysis.corrections import PROVINCES, off_topic, staff_words
from apps.analysis.models import Entity, Label
from apps.dashboard.staff.queue import Order, Queue
from apps.dashboard.staff.titles import pieces
from apps.geo import gazetteer
from apps.ingest.models import Headline


def members(queue: Queue) -> QuerySet[Headline]:
    return Headline.objects.filter(memberships__monitor=queue.monitor)


def cards(queue: Queue, ids: Sequence[int]) -> list[dict[str, Any]]:
    labels = Prefetch("labels", Label.objects.filter(set=queue.label_set))
    found = members(queue).select_related("media").prefetch_related("entities", "tags", labels).in_bulk(ids)
    stories = {headline.story for headline in found.values()}
    copies = Counter(members(queue).filter(story__in=stories).values_list("story", flat=True))
    fields = [queue.label_set.slug, PROVINCES, off_topic(queue.monitor.slug)]
    words = {field: staff_words(found, field) for field in fields}
    return [
        {
            **_card(found[pk], blind=queue.order == Order.AUDIT),
            "copies": copies[found[pk].story] - 1,
            "words": {field: words[field].get(pk) for field in fields},
        }
        for pk in ids
        if pk in found
    ]


def _card(headline: Headline, *, blind: bool) -> dict[str, Any]:
    # An audit hides the model's answer, because people tend to agree with what they are shown.
    label = None if blind else next(iter(headline.labels.all()), None)
    return {
        "id": headline.pk,
        "story": str(headline.story),  # JavaScript's numbers are too short for it.
        "title": [
            {"text": text, "kind": entity and entity.kind.lower(), "note": entity and _note(entity)}
            for text, entity in pieces(headline.title, headline.entities.all())
        ],
        "url": headline.url if headline.url.startswith(("http://", "https://")) else "",
        "form": reverse("admin:ingest_headline_change", args=[headline.pk]),
        "outlet": headline.media and headline.media.name,
        "day": headline.published_on and date_format(headline.published_on, "j M Y"),
        "model": label and label.model_values,
        "confidence": label and label.confidence,
        "tags": [{"code": t.province_id, "basis": t.basis} for t in headline.tags.all() if not t.removed],
    }


def _note(entity: Entity) -> str:
    if entity.province_id:
        return gazetteer.provinces()[entity.province_id].name
    return _("foreign") if entity.foreign else entity.get_kind_display()


def province_names() -> list[tuple[str, str]]:
    """What can be typed for a province, with its code: its own names first, then those of places in it."""
    names = [
        (name, at.code)
        for at in gazetteer.provinces().values()
        for name in (at.name, at.name_en, at.code.removeprefix("ID-"))
    ]
    names += [
        (name, gazetteer.locations(at)[0].province) for name, at in gazetteer.read("written/aliases.csv")
    ]
    return names + [(regency.plain_name, regency.province) for regency in gazetteer.regencies().values()]
