"""The people and organisations that a selection's headlines name most."""

from collections import Counter, defaultdict

from apps.analysis.models import SENTIMENT, Entity, Label
from apps.dashboard import figures
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally
from apps.dashboard.words.conditions import NAMED
from apps.dashboard.words.sampling import Sample

SPELLINGS_READ = 9


def entity_figures(selection: HeadlineFilter, limit: int) -> Figures:
    sample = Sample.draw(selection)
    mentions = Entity.objects.filter(headline__in=sample.ids, kind__in=NAMED).exclude(name="")
    # By name, the first mention in each headline; and how often the model took the name for each kind.
    found: dict[str, dict[int, int]] = defaultdict(dict)
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for pk, headline, name, kind in mentions.order_by("pk").values_list("pk", "headline", "name", "kind"):
        found[name].setdefault(headline, pk)
        kinds[name][kind] += 1
    ranked = sorted(found, key=lambda name: (-len(found[name]), name))
    people, organisations = (
        [name for name in ranked if kinds[name].most_common(1)[0][0] == kind][:limit] for kind in NAMED
    )

    chosen = {name: found[name] for name in [*people, *organisations]}
    labels = Label.objects.filter(set=SENTIMENT, headline__in={pk for some in chosen.values() for pk in some})
    sentiments = dict(labels.values_list("headline", "values__0"))
    written = _spellings([pk for some in chosen.values() for pk in list(some.values())[:SPELLINGS_READ]])

    def describe(name: str) -> Figures:
        tally = Tally.of(sentiments[headline] for headline in chosen[name] if headline in sentiments)
        return {"name": written.get(name, name), **figures.counts(sample.estimate(tally))}

    return {
        **figures.of_monitor(selection),
        **sample.describe(),
        "people": [describe(name) for name in people],
        "organisations": [describe(name) for name in organisations],
    }


def _spellings(mentions: list[int]) -> dict[str, str]:
    """The commonest way in which these write each name."""
    rows = Entity.objects.filter(pk__in=mentions).order_by("pk")
    seen = Counter(
        (name, title[start:end])
        for name, title, start, end in rows.values_list("name", "headline__title", "start", "end")
    )
    return dict(pair for pair, _count in reversed(seen.most_common()))
