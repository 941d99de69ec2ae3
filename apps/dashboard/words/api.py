"""The endpoints for words, names and comparisons."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.analysis.ngrams import LONGEST
from apps.dashboard.api.endpoint import FILTERS, Endpoint, documented
from apps.dashboard.fields import DayField
from apps.dashboard.periods import Grain
from apps.dashboard.words import compare, shapes
from apps.dashboard.words.entities import entity_figures
from apps.dashboard.words.phrases import word_figures
from apps.dashboard.words.watched import name_figures

SECTION = "Words and names"


class ListOptions(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20, help_text="The most in a list.")


class WordOptions(ListOptions):
    size = serializers.IntegerField(
        min_value=1,
        max_value=LONGEST,
        required=False,
        help_text="Words in a phrase. Without it sizes are mixed, and fragments are left out.",
    )


class NameOptions(serializers.Serializer[Any]):
    interval = serializers.ChoiceField(Grain.values, default=Grain.WEEK.value, help_text="Of `periods`.")
    course_from = serializers.DateField(
        required=False,
        validators=DayField.default_validators,
        help_text="Begin `periods` on this day, if it is before `from`.",
    )


class CompareOptions(ListOptions):
    by = serializers.ChoiceField(compare.KINDS, help_text="The filter that each side replaces.")
    sides = serializers.ListField(
        child=serializers.CharField(),
        help_text="Two to four values of it, repeated or with commas. A period is 2021-04-12/2021-04-18.",
    )

    def validate_sides(self, given: list[str]) -> list[str]:
        keys = list(dict.fromkeys(filter(None, map(str.strip, ",".join(given).split(",")))))
        if not compare.FEWEST_SIDES <= len(keys) <= compare.MOST_SIDES:
            raise serializers.ValidationError(_("Give two to four different values."))
        return keys


class Reader(Endpoint):
    cost = 20  # Each of these does the work of many maps.


class WordsView(Reader):
    @documented("words", shapes.Words, WordOptions, section=SECTION)
    def get(self, request: Request) -> Response:
        """Phrases of one to four words: the most frequent and, given `from`, those that have risen."""
        options = self.read(WordOptions)
        return Response(word_figures(self.select(one_monitor=True), options.get("size"), options["limit"]))


class EntitiesView(Reader):
    @documented("entities", shapes.Entities, ListOptions, section=SECTION)
    def get(self, request: Request) -> Response:
        """The people and organisations that the headlines name most."""
        return Response(entity_figures(self.select(one_monitor=True), **self.read(ListOptions)))


class NamesView(Reader):
    @documented(
        "names",
        shapes.WatchedNames,
        NameOptions,
        section=SECTION,
        filters=[f for f in FILTERS if f != "phrase"],
    )
    def get(self, request: Request) -> Response:
        """The monitor's names to watch, each with its counts, course and nearest topics, largest first."""
        options, selection = self.read(NameOptions), self.select(one_monitor=True)
        if "phrase" in selection.asked:
            raise serializers.ValidationError({"phrase": [_("Each name is a phrase already. Use q.")]})
        return Response(name_figures(selection, options["interval"], options.get("course_from")))


class CompareView(Reader):
    @documented("compare", shapes.Comparison, CompareOptions)
    def get(self, request: Request) -> Response:
        """Sentiment side by side, overall and by shared topic. The other filters apply to every side."""
        return Response(compare.compare_figures(self.select(one_monitor=True), **self.read(CompareOptions)))
