"""The headlines of a selection, newest first, a page at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Count as Rows
from django.db.models import Exists, F, Field, Func, OuterRef, QuerySet, Value
from django.db.models.lookups import LessThan

from apps.analysis.models import SENTIMENT, Fact, Label, ProvinceTag
from apps.dashboard import tallies
from apps.dashboard.filters import HeadlineFilter
from apps.geo import gazetteer
from apps.ingest.models import Headline

Row = dict[str, Any]
UNINDEXED = {"sentiment", "credibility", "foreign", "placed", "language"}
FEW_DAYS = 200
OUTLET = ("id", "host", "name", "credibility")


class Position(NamedTuple):
    day: date | None
    headline: int


class Pair(Func):
    """Compared as a whole, it lets an index scan start in the middle of a day."""

    function = "ROW"
    output_field: "Field[Any, Any]" = Field()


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
    labels, tags = _labels(ids, selection.label_sets), _tags(ids)
    invented = any(monitor.invented for monitor in selection.monitors)
    columns = Headline.objects.filter(pk__in=ids).values_list(
        *("pk", "title", "url", "published_on", "language", "story", "placement__foreign"),
        *("placement__staff_provinces", *(f"media__{name}" for name in OUTLET)),
    )
    rows = {}
    for pk, title, url, day, language, story, foreign, staff_provinces, *outlet in columns:
        tone, confidence, checked = labels[pk].pop(SENTIMENT, (None, None, False))
        rows[pk] = {
            "id": pk,
            "title": title,
            "url": url or None,
            "published_on": day and day.isoformat(),
            "language": language,
            "media": outlet[0] and dict(zip(OUTLET, outlet, strict=True)),
            "sentiment": tone and tone[0],
            "confidence": None if checked or confidence is None else round(confidence, 3),
            "provinces": [tag.province for tag in tags[pk] if tag.basis in selection.bases],
            "places": [tag.describe(title) for tag in tags[pk]],
            "foreign": bool(foreign) and not tags[pk],
            "labels": {slug: values for slug, (values, _confidence, _checked) in labels[pk].items()},
            "checked": checked or staff_provinces is not None,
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


def _labels(ids: Sequence[int], sets: list[str]) -> dict[int, dict[str, tuple[Any, float | None, bool]]]:
    rows = Label.objects.filter(headline__in=ids, set__in=[SENTIMENT, *sets], values__isnull=False)
    labels: dict[int, dict[str, tuple[Any, float | None, bool]]] = defaultdict(dict)
    for pk, slug, values, confidence, staff in rows.values_list(
        "headline", "set", "values", "confidence", "staff_values"
    ):
        labels[pk][slug] = (values, confidence, staff is not None)
    return labels
