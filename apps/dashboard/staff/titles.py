"""A title as staff see it: its names marked, and flagged if it is invented."""

from collections.abc import Iterable, Iterator

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from apps.analysis.models import Entity
from apps.ingest.models import Headline, Membership
from apps.ingest.models.monitor import SAMPLE


def invented(headline_field: str) -> Exists:
    return Exists(Membership.objects.filter(headline=OuterRef(headline_field), monitor__slug=SAMPLE))


def pieces(title: str, entities: Iterable[Entity]) -> Iterator[tuple[str, Entity | None]]:
    at = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        yield title[at : entity.start], None
        yield title[entity.start : entity.end], entity
        at = entity.end
    yield title[at:], None


def marked(title: str, entities: Iterable[Entity] = (), *, invented: bool) -> SafeString:
    parts = [
        format_html('<mark class="{}">{}</mark>', entity.kind.lower(), text) if entity else text
        for text, entity in pieces(title, entities)
    ]
    if invented:
        parts.append(format_html(' <span class="badge invented">{}</span>', _("invented")))
    return format_html_join("", "{}", zip(parts))


def linked(headline: Headline, entities: Iterable[Entity] = (), *, invented: bool) -> SafeString:
    url = reverse("admin:ingest_headline_change", args=[headline.pk])
    return format_html('<a href="{}">{}</a>', url, marked(headline.title, entities, invented=invented))
