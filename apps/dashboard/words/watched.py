"""A monitor's names to watch: how much each is in the news, in what tone, when, and near which topics."""

from datetime import date

from apps.analysis import ngrams
from apps.analysis.models import Embedding
from apps.analysis.models.topics import Survey
from apps.analysis.topics import catalogue, vectors
from apps.dashboard import figures, tallies
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Grain
from apps.dashboard.words.sampling import Lot
from apps.ingest.models import Monitor

MOST_NAMES = 50
MOST_SPELLINGS = 10
NEAREST = 3
VECTORS_READ = 300


def watched(monitor: Monitor) -> list[list[str]]:
    """Each name's spellings, of which the first is shown."""
    names: dict[tuple[str, ...], list[str]] = {}
    for line in monitor.watched_names.splitlines():
        if spellings := [part.strip(' \t"') for part in line.split(",") if ngrams.tokens(part)]:
            names.setdefault(tuple(ngrams.tokens(spellings[0])), spellings[:MOST_SPELLINGS])
    return list(names.values())[:MOST_NAMES]


def name_figures(selection: HeadlineFilter, grain: Grain, course_from: date | None) -> Figures:
    (monitor,), (first, _last) = selection.monitors, selection.bounds
    wider = (
        selection.but({"from": course_from}) if course_from and first and course_from < first else selection
    )
    periods, topics = figures.calendar(wider, grain), catalogue.shown(monitor)
    rows = []
    for spellings in watched(monitor):
        days = tallies.by_day(wider.but({"phrase": spellings}))
        total = tallies.add(tally for day, tally in days.items() if not first or (day and day >= first))
        near = _nearest(selection.but({"phrase": spellings}), topics) if topics and total.headlines else []
        rows.append(
            {
                "name": spellings[0],
                "spellings": spellings,
                **figures.shares(total),
                "periods": figures.course(periods, tallies.in_periods(days, grain)),
                "topics": near,
            }
        )
    rows.sort(key=lambda row: -row["headlines"])
    return figures.of_monitor(selection) | {"interval": grain, "results": rows}


def _nearest(named: HeadlineFilter, topics: list[catalogue.Entry]) -> list[Figures]:
    """By the cosine between a topic's centre and that of the name's headlines."""
    some = named.facts().order_by(Lot("headline")).values("headline")[:VECTORS_READ]
    encoder = Survey.objects.filter(monitor__in=named.monitors).values("encoder")
    stored = Embedding.objects.filter(headline__in=some, encoder__in=encoder).values_list("vector", flat=True)
    if not stored:
        return []
    nearest = catalogue.nearest(topics, vectors.stack(stored).mean(axis=0), NEAREST)
    return [{"id": topic.id, "name": topic.name, "similarity": round(cosine, 3)} for topic, cosine in nearest]
