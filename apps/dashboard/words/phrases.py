"""A selection's frequent and rising phrases."""

from datetime import date, timedelta

from apps.analysis import ngrams
from apps.analysis.models import SENTIMENT, Label
from apps.dashboard import figures
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally
from apps.dashboard.words.sampling import Sample

# A small monitor's one week is too little to say what is usual.
SHORTEST_BASELINE = timedelta(28)
FIRST_DAY = date(1900, 1, 1)  # That the filter takes.


class Reading:
    """A sample's titles, with their phrases and sentiments."""

    def __init__(self, selection: HeadlineFilter, longest: int) -> None:
        self.sample = Sample.draw(selection)
        labels = Label.objects.filter(set=SENTIMENT, headline__in=self.sample.ids).order_by("headline")
        rows = list(labels.values_list("headline__title", "values__0"))
        self.sentiments = [sentiment for _title, sentiment in rows]
        self.phrases = ngrams.Phrases([title for title, _sentiment in rows], longest)

    def describe(self, found: list[ngrams.Phrase]) -> list[Figures]:
        holders = self.phrases.holders(phrase.text for phrase in found)
        return [
            {
                "phrase": self.phrases.written(text, holders[text]),
                **figures.counts(self.sample.estimate(Tally.of(self.sentiments[n] for n in holders[text]))),
            }
            for text, _titles, _before in found
        ]


def word_figures(selection: HeadlineFilter, size: int | None, limit: int) -> Figures:
    period, now = figures.period_figures(selection), Reading(selection, size or ngrams.LONGEST)
    frequent = now.describe(now.phrases.frequent(limit, size))
    reply = figures.of_monitor(selection) | period | now.sample.describe()
    reply |= {"frequent": sorted(frequent, key=lambda row: -row["headlines"]), "baseline": None, "rising": []}
    first, last = selection.bounds[0], period["to"]
    if not (first and last and first > FIRST_DAY):
        return reply

    start = first - max(SHORTEST_BASELINE, last - first + timedelta(1))
    earlier = selection.but({"from": max(start, FIRST_DAY), "to": first - timedelta(1)})
    then = Reading(earlier, size or ngrams.LONGEST)
    rising = now.phrases.rising(then.phrases, limit, size)
    for row, (_text, titles, before) in zip(now.describe(rising), rising, strict=True):
        expected = before * len(now.sentiments) / len(then.sentiments)
        reply["rising"].append(row | {"ratio": round(titles / expected, 2) if before else None})
    return reply | {"baseline": figures.period_figures(earlier) | then.sample.describe()}
