"""A random sample of a selection, for figures that need each headline read."""

from typing import NamedTuple

from django.db.models import Func, IntegerField

from apps.dashboard import tallies
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.tallies import Tally

SIZE = 10_000


class Lot(Func):
    """A number that looks random, and is the same for a headline every time: a reload changes nothing."""

    function = "hashint8"
    output_field = IntegerField()
    LOWEST, RANGE = -(2**31), 2**32


class Sample(NamedTuple):
    ids: list[int]
    of: int

    @classmethod
    def draw(cls, selection: HeadlineFilter) -> Sample:
        """All of a selection's headlines, or about SIZE of them."""
        facts, total = selection.facts(), tallies.total(selection).headlines
        if total > SIZE:
            facts = facts.alias(lot=Lot("headline")).filter(lot__lt=Lot.LOWEST + Lot.RANGE * SIZE // total)
        ids = sorted(facts.values_list("headline", flat=True))
        return cls(ids, total if total > SIZE else len(ids))

    def estimate(self, tally: Tally) -> Tally:
        """For the whole selection."""
        return Tally(*(round(count * self.of / len(self.ids)) for count in tally))

    def describe(self) -> Figures:
        return {"headlines": self.of, "sample": len(self.ids) if len(self.ids) < self.of else None}
