"""The replies about words, names and comparisons, as the schema describes them."""

from rest_framework import serializers as fields

from apps.dashboard.api.shapes import Collected, Counts, OfMonitor, Period, Shape, Tally
from apps.dashboard.periods import Grain
from apps.dashboard.words.compare import KINDS


class Days(Collected):
    from_ = fields.DateField(allow_null=True)
    to = fields.DateField(allow_null=True)


class Sampled(Shape):
    headlines = fields.IntegerField()
    sample = fields.IntegerField(
        allow_null=True,
        help_text="If not null, only so many were read, drawn at random, and the counts are estimates.",
    )


class Phrase(Tally):
    phrase = fields.CharField(help_text="As it is usually written. The `phrase` filter gives its headlines.")


class RisingPhrase(Phrase):
    ratio = fields.FloatField(
        allow_null=True, help_text="Its share of headlines over that in the baseline; null if it had none."
    )


class Baseline(Days, Sampled):
    pass


class Words(OfMonitor, Days, Sampled):
    frequent = Phrase(many=True)
    baseline = Baseline(allow_null=True, help_text="The days before `from`: as many, and 28 at least.")
    rising = RisingPhrase(many=True)


class Named(Tally):
    name = fields.CharField(help_text="The `entity` filter gives its headlines.")


class Entities(OfMonitor, Sampled):
    people = Named(many=True)
    organisations = Named(many=True)


class TopicName(Shape):
    id = fields.IntegerField()
    name = fields.CharField()


class NearTopic(TopicName):
    similarity = fields.FloatField(help_text="A cosine.")


class WatchedName(Counts):
    name = fields.CharField()
    spellings = fields.ListField(child=fields.CharField(), help_text="As `phrase`, they give its headlines.")
    periods = Period(many=True)
    topics = NearTopic(many=True)


class WatchedNames(OfMonitor):
    interval = fields.ChoiceField(Grain.values)
    results = WatchedName(many=True)


class Difference(Shape):
    share = fields.FloatField(help_text="This side's negative share less the first side's.")
    low = fields.FloatField(help_text="Of its 95% interval.")
    high = fields.FloatField()


class Compared(Counts):
    difference = Difference(
        allow_null=True,
        help_text="Null for the first side, below `min_headlines`, or if a monitor or period is not whole.",
    )


class Side(OfMonitor, Days, Compared):
    key = fields.CharField(help_text="As in `sides`.")
    name = fields.CharField()
    language = fields.CharField(help_text="Its monitor's.")


class TopicSide(Compared):
    topic = TopicName(allow_null=True, help_text="Null if this side's monitor has no such topic.")


class SharedTopic(Shape):
    name = fields.CharField()
    sides = TopicSide(many=True)


class Comparison(Shape):
    by = fields.ChoiceField(KINDS)
    min_headlines = fields.IntegerField()
    sides = Side(many=True)
    topics = SharedTopic(many=True)
