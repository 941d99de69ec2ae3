"""What the bad news of some days was about: its rising words and its main stories."""

import math
from typing import NamedTuple

from django.db.models import Count as Rows
from django.db.models import Min

from apps.analysis.ngrams import Phrases
from apps.dashboard import listing
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import DAY, Period
from apps.dashboard.signals import series
from apps.dashboard.signals.finding import Signal
from apps.ingest.models import Headline

WORDS = STORIES = 5
MOST_STORIES, MOST_EARLIER = 600, 300
EARLIER = 28 * DAY
# What a word still counts for once a chosen story has it, so that the next says something else.
REPEATED = 0.25


class Evidence(NamedTuple):
    words: list[str]
    headlines: list[listing.Row]


class Story(NamedTuple):
    title: str
    headline: int
    copies: int


def of(selection: HeadlineFilter, signal: Signal) -> Evidence:
    own = selection.but({"monitor": selection.monitors[0].slug, "province": signal.province})
    return gather(own, signal.period)


def gather(selection: HeadlineFilter, period: Period) -> Evidence:
    stories = _stories(selection, period, MOST_STORIES)
    earlier = _stories(selection, Period(period.first - EARLIER, period.first - DAY), MOST_EARLIER)
    now, before = (Phrases([story.title for story in some], longest=3) for some in (stories, earlier))
    copies = {story.headline: story.copies for story in _main(stories, now, before)}
    return Evidence(
        _words(now, before),
        [row | {"copies": copies[row["id"]]} for row in listing.describe(list(copies), selection)],
    )


def _stories(selection: HeadlineFilter, period: Period, limit: int) -> list[Story]:
    """The most copied and then a fair sample, since a story's id is a hash."""
    grouped = (
        series.negative(selection, period).values("story").annotate(copies=Rows("*"), first=Min("headline"))
    )
    copies = dict(grouped.order_by("-copies", "story").values_list("first", "copies")[:limit])
    titles = Headline.objects.filter(pk__in=copies).order_by("pk").values_list("title", "pk")
    return [Story(title, pk, copies[pk]) for title, pk in titles]


def _words(now: Phrases, before: Phrases) -> list[str]:
    """A handful of titles can prove no rise, so phrases that they share and earlier ones lack fill up."""
    fresh = (phrase for phrase in now.frequent(4 * WORDS) if not before.counts[phrase.text])
    words: list[str] = []
    for phrase in [*now.rising(before, 3 * WORDS), *fresh]:
        if set(phrase.text.split()).isdisjoint(" ".join(words).split()):
            words.append(phrase.text)
    return words[:WORDS]


def _main(stories: list[Story], now: Phrases, before: Phrases) -> list[Story]:
    """Those that most outlets carry, and that hold most of the words which are commoner than before."""
    scale = len(now.titles) / max(len(before.titles), 1)
    excess = {word: max(count - 1 - scale * before.counts[word], 0) for word, count in now.counts.items()}
    left = {
        story: sorted(word for word in held if excess[word] and " " not in word)
        for story, held in zip(stories, now.held, strict=True)
    }
    chosen: list[Story] = []
    while left and len(chosen) < STORIES:
        chosen.append(
            max(left, key=lambda one: one.copies * (1 + math.sqrt(sum(map(excess.__getitem__, left[one])))))
        )
        for word in left.pop(chosen[-1]):
            excess[word] *= REPEATED
    return chosen
