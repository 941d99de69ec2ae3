"""What `topics/` and the searches by meaning reply."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

from django.db.models import Count as Rows
from django.db.models import DateField, Func, QuerySet
from django.utils.translation import gettext as _

from apps.analysis.models import Fact
from apps.analysis.models.topics import FEWEST, Survey
from apps.analysis.topics import catalogue, meaning
from apps.analysis.topics.catalogue import Entry
from apps.dashboard import figures, listing, monitors, tallies
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Grain
from apps.dashboard.tallies import Tally
from apps.ingest.models import Monitor

TYPICAL = 3
NEAREST_TOPICS = 5
MOST_DAYS = {Grain.DAY: 62, Grain.WEEK: 550}


class Start(Func):
    """The first day of a day's week or month. Django's Trunc would go through time zones, row by row."""

    template = "date_trunc('%(grain)s', %(expressions)s::timestamp)::date"
    output_field: DateField[Any, Any] = DateField()


def topic_figures(selection: HeadlineFilter, grain: Grain | None = None, limit: int | None = None) -> Figures:
    (monitor,) = selection.monitors
    grain = grain or _grain(selection)
    periods, entries = figures.calendar(selection, grain), catalogue.shown(monitor)
    counted_as = {part: entry for entry in entries for part in entry.parts}
    facts = selection.facts().filter(topic__in=counted_as)

    courses: dict[Entry, dict[date | None, Tally]] = defaultdict(lambda: defaultdict(Tally))
    dated = facts.annotate(start=Start("day", grain=Grain(grain).value))
    for (part, start), tally in tallies.tally_by(selection, dated, "topic", "start"):
        course = courses[counted_as[part]]
        course[start] = tallies.add([course[start], tally])
    # One that was asked for is listed even when empty, so that a client can still name it.
    asked = {counted_as.get(int(pk)) for pk in selection.asked.get("topic", [])}
    totals = {one: tallies.add(courses[one].values()) for one in entries if one in courses or one in asked}
    listed = sorted(totals, key=lambda entry: (-totals[entry].headlines, entry.id))[:limit]
    provinces, typical = _provinces(selection, facts, counted_as), _typical(listed)
    tree = catalogue.tree(listed)
    return {
        **figures.of_monitor(selection),
        **_state(monitor, entries),
        "headlines": tallies.total(selection).headlines,
        "in_topics": sum(tally.headlines for tally in totals.values()),
        "interval": grain,
        "periods": [{"start": first, "end": last, **state} for (first, last), state in periods.items()],
        "results": [
            {
                **_named(entry),
                **figures.shares(totals[entry]),
                "typical": typical[entry],
                "provinces": [{"code": code, "headlines": n} for code, n in provinces[entry].most_common()],
                "course": [courses[entry].get(period.first, Tally()).headlines for period in periods],
            }
            for entry in listed
        ],
        "tree": tree and tree.describe(),
    }


def search_figures(
    selection: HeadlineFilter, facts: QuerySet[Fact], query: meaning.Query | None, limit: int
) -> Figures:
    if not query:
        return {"topics": [], "results": []}
    topics: list[Figures] = []
    for monitor in selection.monitors:
        fits = meaning.fitting_topics(monitor, query)
        for entry in catalogue.shown(monitor) if fits else []:
            if fit := max(fits.get(part, 0) for part in entry.parts):
                topics.append(_named(entry) | {"monitor": monitor.slug, "fit": round(fit, 3)})
    cosines = meaning.closest_headlines(facts, query, limit)
    rows = listing.describe(list(cosines), selection)
    return {
        "topics": sorted(topics, key=lambda topic: -topic["fit"])[:NEAREST_TOPICS],
        "results": [row | {"likeness": round(cosines[row["id"]], 3)} for row in rows],
    }


def _named(entry: Entry) -> Figures:
    return {"id": entry.id, "name": entry.name, "named": entry.named, "words": entry.words}


def _state(monitor: Monitor, entries: list[Entry]) -> Figures:
    last = Survey.objects.filter(monitor=monitor).first()
    found_at = last and last.finished_at
    if entries:
        return {
            "state": "ready" if found_at or not last else "running",
            "message": None,
            "found_at": found_at,
        }
    enough = Fact.objects.filter(monitor=monitor)[FEWEST - 1 :].exists()
    if not enough or (last and not last.enough and last.headlines >= FEWEST):
        state = "too_few"
        message = _("There are too few headlines for topics: it takes %d different ones.") % FEWEST
    elif last and last.enough and found_at:
        state, message = "none", _("No group of these headlines is alike enough to be a topic.")
    else:
        state, message = "waiting", _("The topics have not been found yet. That takes a few minutes.")
    return {"state": state, "message": message, "found_at": found_at}


def _grain(selection: HeadlineFilter) -> Grain:
    first, last = selection.bounds
    span = monitors.span(selection.monitors[0])
    days = ((last or span.last) - (first or span.first)).days if span else 0
    return next((grain for grain, most in MOST_DAYS.items() if span and days < most), Grain.MONTH)


def _provinces(
    selection: HeadlineFilter, facts: QuerySet[Fact], counted_as: Mapping[int, Entry]
) -> dict[Entry, Counter[str]]:
    column, places = tallies.place_column(selection)
    wanted = set(places)
    provinces: dict[Entry, Counter[str]] = defaultdict(Counter)
    groups = facts.filter(selection.tagged).values_list("topic", column).annotate(Rows("sentiment"))
    for part, held, count in sorted(groups):
        for code in sorted({tallies.province_of(place) for place in wanted.intersection(held)}):
            provinces[counted_as[part]][code] += count
    return provinces


def _typical(entries: list[Entry]) -> dict[Entry, list[Figures]]:
    """Whatever the filter, as the words are. One that has left its topic since the survey is passed over."""
    facts = Fact.objects.filter(headline__in=[pk for entry in entries for pk in entry.typical])
    columns = ("topic", "headline", "headline__title", "headline__url", "headline__language")
    rows = {
        (topic, pk): {"id": pk, "title": title, "url": url or None, "language": language}
        for topic, pk, title, url, language in facts.values_list(*columns)
    }
    return {
        entry: [rows[part, pk] for pk in entry.typical for part in entry.parts if (part, pk) in rows][
            :TYPICAL
        ]
        for entry in entries
    }
