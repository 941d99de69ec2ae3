"""The headlines of a selection, newest first, a page at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Count as Rows
from django.db.models import Exists, F, Field, FilteredRelation, Func, OuterRef, Q, QuerySet, Value
from django.db.models.lookups import LessThan

from apps.analysis.models import SENTIMENT, Fact, ProvinceTag
from apps.dashboard import tallies
from apps.dashboard.filters import HeadlineFilter
from apps.geo import gazetteer
from apps.ingest.models import Headline

Row = dict[str, Any]
UNINDEXED = {"sentiment", "credibility", "foreign", "placed", "language"}
FEW_DAYS = 200
COLUMNS = (
    *("pk", "title", "url", "published_on", "language", "story"),
    *("placement__foreign", "placement__staff_provinces"),
    *("tone__values", "tone__staff_values", "tone__confidence"),
)
OUTLET = ("id", "host", "name", "credibility")


class Position(NamedTuple):
    day: date | None
    headline: int


class Pair(Func):
    """Compared as a whole, it lets an index scan start in the middle of a day."""

    function = "ROW"
    output_field: Field[Any, Any] = Field()


def positions(selection: HeadlineFilter, after: Position | None, limit: int, *, fold: bool) -> list[Position]:
    """Dated headlines and then undated ones: the index has those at its other end."""
    ordered = _listed(selection, fold).order_by("-day", "-headline").values_list("day", "headline")
    dated, undated = ordered.filter(day__isnull=False), ordered.filter(day=None)
    if after and after.day:
        dated = dated.filter(LessThan(Pair("day", "headline"), Pair(*map(Value, after))))
    elif after:
        dated, undated = dated.none(), undated.filter(headline__lt=after.headline)
    if selection.is_counted and selection.asked.keys() & UNINDEXED:
        # The scan would read every fact in search of a rare value, but the counts know its days.
        first, last = selection.bounds
        days = tallies.days_with_news(selection, (first, after.day if after else last), FEW_DAYS)
        dated = dated.filter(day__in=days) if len(days) < FEW_DAYS else dated
    found = list(dated[:limit])
    found += undated[: limit - len(found)]
    return [Position(*row) for row in found]


def batches(selection: HeadlineFilter, size: int, *, fold: bool) -> Iterator[list[int]]:
    """All the headlines' ids, in the same order."""
    ordered = _listed(selection, fold).order_by(F("day").desc(nulls_last=True), "-headline")
    ids = ordered.values_list("headline", flat=True).iterator(size)
    while batch := list(islice(ids, size)):
        yield batch


def _listed(selection: HeadlineFilter, fold: bool) -> QuerySet[Fact]:
    """Folding leaves, of each story, only the selection's first copy."""
    if not fold:
        return selection.once()
    earlier = selection.facts().filter(story=OuterRef("story"), headline__lt=OuterRef("headline"))
    return selection.once().filter(~Exists(earlier))


def count_copies(selection: HeadlineFilter, rows: Sequence[Row]) -> None:
    facts = selection.facts().filter(story__in=[row["story"] for row in rows])
    copies = dict(facts.values_list("story").annotate(Rows("headline", distinct=True)))
    for row in rows:
        row["copies"] = copies.get(row["story"], 1)


def describe(ids: Sequence[int], selection: HeadlineFilter) -> list[Row]:
    """Headlines as the API and the export give them, in the order of `ids`."""
    labels, tags = _labels(ids, selection), _tags(ids)
    invented = any(monitor.invented for monitor in selection.monitors)
    tone = FilteredRelation("labels", condition=Q(labels__set=SENTIMENT))
    headlines: QuerySet[Any] = Headline.objects.filter(pk__in=ids).annotate(tone=tone)
    rows = {}
    for values in headlines.values_list(*COLUMNS, *(f"media__{name}" for name in OUTLET)):
        pk, title, url, day, language, story, foreign, staff_provinces, *rest = values
        tones, staff_tones, confidence, *outlet = rest
        rows[pk] = {
            "id": pk,
            "title": title,
            "url": url or None,
            "published_on": day and day.isoformat(),
            "language": language,
            "media": outlet[0] and dict(zip(OUTLET, outlet, strict=True)),
            "sentiment": tones and tones[0],
            "confidence": None if staff_tones or confidence is None else round(confidence, 3),
            "provinces": [tag.province for tag in tags[pk] if tag.basis in selection.bases],
            "places": [tag.describe(title) for tag in tags[pk]],
            "foreign": bool(foreign) and not tags[pk],
            "labels": labels[pk],
            "checked": staff_tones is not None or staff_provinces is not None,
            "story": story,
            "invented": invented,
        }
    return [rows[pk] for pk in ids if pk in rows]


class Tag(NamedTuple):
    province: str
    regency: str | None
    basis: str
    start: int | None
    end: int | None

    def describe(self, title: str) -> Row:
        return {
            **self._asdict(),
            "regency_name": self.regency and gazetteer.regencies()[self.regency].name,
            "words": self.end and title[self.start : self.end],
        }


def _tags(ids: Sequence[int]) -> dict[int, list[Tag]]:
    rows = ProvinceTag.objects.filter(headline__in=ids, removed=False).order_by("province_id")
    tags = defaultdict(list)
    for pk, *tag in rows.values_list(
        "headline", "province", "regency", "basis", "entity__start", "entity__end"
    ):
        tags[pk].append(Tag._make(tag))
    return tags


def _labels(ids: Sequence[int], selection: HeadlineFilter) -> dict[int, dict[str, list[str]]]:
    """From the facts, so only of the sets that are asked of a headline in the selection's monitors."""
    facts = Fact.objects.filter(headline__in=ids, monitor__in=selection.monitors)
    pairs = {(pk, label) for pk, labels in facts.values_list("headline", "labels") for label in labels}
    labels: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for pk, label in sorted(pairs):
        slug, _, value = label.partition(":")
        if value in selection.label_sets.get(slug, []):
            labels[pk].setdefault(slug, []).append(value)
    return labels
