"""The parameters and replies of the endpoints for topics and for search by meaning."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as fields

from apps.analysis.ngrams import tokens
from apps.dashboard.api import shapes
from apps.dashboard.api.options import RankingOptions
from apps.dashboard.periods import Grain


class TopicOptions(RankingOptions):
    interval = fields.ChoiceField(
        Grain.values, required=False, help_text="Of `course`. By default, as suits the length of the period."
    )


class SimilarOptions(fields.Serializer[Any]):
    limit = fields.IntegerField(min_value=1, max_value=100, default=20, help_text="Headlines to give.")


class SearchOptions(SimilarOptions):
    about = fields.CharField(max_length=200, help_text="A few words or a sentence, in Indonesian or English.")

    def validate_about(self, text: str) -> str:
        if not tokens(text):
            raise fields.ValidationError(_("Give at least one letter or digit."))
        return text


class NamedTopic(shapes.Shape):
    id = fields.IntegerField(help_text="For the `topic` filter.")
    name = fields.CharField()
    named = fields.BooleanField(help_text="Staff gave it its name.")
    words = fields.ListField(child=fields.CharField(), help_text="Most telling first.")


class TypicalHeadline(shapes.Shape):
    id = fields.IntegerField()
    title = fields.CharField()
    url = fields.CharField(allow_null=True)
    language = fields.CharField()


class TopicProvince(shapes.Shape):
    code = fields.CharField()
    headlines = fields.IntegerField()


class Topic(NamedTopic, shapes.Counts):
    typical = TypicalHeadline(many=True, help_text="Of the whole topic, whatever the filter.")
    provinces = TopicProvince(many=True, help_text="Largest first.")
    course = fields.ListField(child=fields.IntegerField(), help_text="Its headlines in each of `periods`.")


class TopicPeriod(shapes.Collected):
    start = fields.DateField()
    end = fields.DateField()


@extend_schema_field({"$ref": "#/components/schemas/Branch"})
class BranchField(fields.JSONField):
    """A serializer cannot hold itself."""


class Branch(shapes.Shape):
    topics = fields.ListField(
        child=fields.IntegerField(), help_text="Its leaves' ids, for the `topic` filter."
    )
    height = fields.FloatField(help_text="Ward's distance between its children.")
    children = fields.ListField(child=BranchField(), help_text="Two, or none for a leaf.")


class Topics(shapes.OfMonitor):
    state = fields.ChoiceField(["ready", "running", "waiting", "too_few", "none"])
    message = fields.CharField(allow_null=True, help_text="Why the monitor has no topics.")
    found_at = fields.DateTimeField(
        allow_null=True, help_text="Headlines since then have joined these topics."
    )
    headlines = fields.IntegerField(help_text="In the selection.")
    in_topics = fields.IntegerField(help_text="The others fit no topic, or a hidden one.")
    interval = fields.ChoiceField(Grain.values)
    periods = TopicPeriod(many=True)
    results = Topic(many=True)
    tree = Branch(allow_null=True, help_text="The Ward tree of `results`.")


class FittingTopic(NamedTopic):
    monitor = fields.CharField()
    fit = fields.FloatField(help_text="By meaning and by words. Higher is closer.")


class CloseHeadline(shapes.Headline):
    likeness = fields.FloatField(help_text="The cosine between its vector and the query's.")


class Closest(shapes.Shape):
    topics = FittingTopic(many=True, help_text="Of the selection's monitors, whatever the other filters.")
    results = CloseHeadline(many=True, help_text="Closest first, one of each story.")
