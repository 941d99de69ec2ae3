"""Names learnt beyond the gazetteer: which to ask about, and making past headlines follow the answer."""

from collections.abc import Iterator

from django.db.models import Count, F, Min
from django.db.models.functions import Substr

from apps.analysis.models import Entity
from apps.geo.models import Place
from apps.ingest.models import Headline, Membership, Monitor, Todo


def left_over_names() -> Iterator[str]:
    """The commonest unresolved place names, as spelt. Texts from users' files never leave the machine."""
    real = Membership.objects.filter(monitor__in=Monitor.objects.real(), headline__file_only=False)
    unresolved = Entity.objects.filter(
        kind=Entity.Kind.PLACE, province=None, foreign=False, headline__in=real.values("headline")
    ).exclude(name__in=Place.objects.values("name"))
    spelling = Min(Substr("headline__title", F("start") + 1, F("end") - F("start")))
    names = unresolved.values("name").annotate(spelling=spelling, n=Count("pk")).order_by("-n", "name")
    for row in names:
        yield row["spelling"]


def place_again(instance: Place, **kwargs: object) -> None:
    if instance.origin == Place.Origin.NOMINATIM and instance.province_id is None:
        return  # A look-up that found nothing changes nothing.
    # A worker may be labelling one now, with the names as they were; its entities are not stored yet.
    in_hand = Headline.objects.pending().filter(title__icontains=str(instance).split()[0])
    named = Entity.objects.filter(name=instance.name)
    ids = [*in_hand.values_list("pk", flat=True), *named.values_list("headline", flat=True)]
    Headline.objects.filter(pk__in=ids).mark(Todo.LABEL)
