"""The replies, as the schema describes them.

Views build plain dictionaries, as serializers would take longer than the queries. Tests check each reply.
"""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as fields

from apps.analysis.models import Basis, Sentiment
from apps.dashboard.periods import Completeness, Grain
from apps.geo import gazetteer
from apps.ingest.models import Credibility


class Shape(fields.Serializer[Any]):
    def get_fields(self) -> dict[str, fields.Field[Any, Any, Any, Any]]:
        """A trailing underscore lets a field be called `from`."""
        return {name.rstrip("_"): field for name, field in super().get_fields().items()}


def codes(**options: Any) -> fields.ListField:
    return fields.ListField(child=fields.ChoiceField(list(gazetteer.provinces())), **options)


class Tally(Shape):
    headlines = fields.IntegerField()
    negative = fields.IntegerField()
    neutral = fields.IntegerField()
    positive = fields.IntegerField()


class Counts(Tally):
    negative_share = fields.FloatField(allow_null=True, help_text="Null below `min_headlines`.")
    share_low = fields.FloatField(allow_null=True, help_text="Of the share's 95% Wilson interval.")
    share_high = fields.FloatField(allow_null=True)


class Collected(Shape):
    coverage = fields.ChoiceField(Completeness.values)
    days = fields.IntegerField()
    days_collected = fields.IntegerField()
    whole = fields.BooleanField(help_text="It has ended, and has no gap.")


class OfMonitor(Shape):
    monitor = fields.CharField()
    invented = fields.BooleanField(help_text="These are the sample's invented headlines.")


class Total(Counts):
    change = fields.FloatField(
        allow_null=True,
        help_text="In the negative share since `previous`, if the two can be compared.",
    )


class Province(Total):
    code = fields.CharField()
    name = fields.CharField()
    name_en = fields.CharField()
    population = fields.IntegerField()
    per_million = fields.FloatField(help_text="Headlines for a million people.")


class Previous(Shape):
    from_ = fields.DateField()
    to = fields.DateField()
    comparable = fields.BooleanField(help_text="Both periods are whole.")


class Map(OfMonitor, Collected):
    from_ = fields.DateField(allow_null=True)
    to = fields.DateField(allow_null=True)
    previous = Previous(allow_null=True)
    min_headlines = fields.IntegerField(help_text="The fewest that give a share.")
    pending = fields.IntegerField(help_text="The monitor's headlines of these days that wait for labels.")
    total = Total()
    unplaced = fields.IntegerField(help_text="Headlines in the total and in no province.")
    provinces = Province(many=True)


class Period(Counts, Collected):
    start = fields.DateField()
    end = fields.DateField()


class Timeline(OfMonitor):
    interval = fields.ChoiceField(Grain.values)
    periods = Period(many=True)


class Peak(Shape):
    headlines = fields.IntegerField()
    per_million = fields.FloatField()


class Regency(Counts):
    code = fields.CharField()
    name = fields.CharField()
    province = fields.CharField()


class Regencies(Shape):
    results = Regency(many=True)


class Outlet(Shape):
    id = fields.IntegerField()
    host = fields.CharField(allow_blank=True, help_text="Empty for an outlet known only by name.")
    name = fields.CharField()
    credibility = fields.ChoiceField(Credibility.values)


class CountedOutlet(Outlet, Counts):
    province = fields.CharField(allow_null=True, help_text="Of a regional outlet.")


class Outlets(Shape):
    results = CountedOutlet(many=True)


class LabelSet(Shape):
    slug = fields.CharField()
    name = fields.CharField()
    labels = fields.ListField(child=fields.CharField(), help_text="For the public, only those scored.")
    names = fields.DictField(child=fields.CharField(), help_text="What each label is called.")
    multi = fields.BooleanField(help_text="A headline may have several of its labels, or none.")


class Monitor(Shape):
    slug = fields.CharField()
    name = fields.CharField()
    public = fields.BooleanField()
    invented = fields.BooleanField()
    default = fields.BooleanField(help_text="The one that counts cover when no `monitor` is given.")
    home_province = fields.CharField(allow_null=True)
    language = fields.CharField()
    first_day = fields.DateField(allow_null=True)
    last_day = fields.DateField(allow_null=True)
    opening_week = fields.DateField(allow_null=True, help_text="The Monday of the last whole week with news.")
    updated_at = fields.DateTimeField(allow_null=True)
    collecting = fields.BooleanField(help_text="Its first collection is under way.")
    label_sets = LabelSet(many=True)


class Monitors(Shape):
    results = Monitor(many=True)


class Place(Shape):
    province = fields.CharField()
    regency = fields.CharField(allow_null=True)
    regency_name = fields.CharField(allow_null=True)
    basis = fields.ChoiceField(Basis.values)
    words = fields.CharField(allow_null=True, help_text="The words of the title that placed it.")
    start = fields.IntegerField(allow_null=True, help_text="Of those words, in Unicode code points.")
    end = fields.IntegerField(allow_null=True)


class Headline(Shape):
    id = fields.IntegerField()
    title = fields.CharField()
    url = fields.CharField(allow_null=True)
    published_on = fields.DateField(allow_null=True, help_text="The day in Jakarta.")
    language = fields.CharField()
    media = Outlet(allow_null=True)
    sentiment = fields.ChoiceField(Sentiment.values, allow_null=True, help_text="Null until it is labelled.")
    confidence = fields.FloatField(
        allow_null=True, help_text="The model's; null where staff set the sentiment."
    )
    provinces = codes(help_text="Those that count under `basis`.")
    places = Place(many=True, help_text="Why it is in each province, whatever `basis` is.")
    foreign = fields.BooleanField()
    labels = fields.DictField(child=fields.ListField(child=fields.CharField()), help_text="By label set.")
    checked = fields.BooleanField(help_text="Staff have set or confirmed its sentiment or provinces.")
    story = fields.IntegerField(help_text="Shared by the copies of a wire story.")
    invented = fields.BooleanField()
    copies = fields.IntegerField(
        required=False, help_text="With `fold`: the story's copies, this one included."
    )


class Headlines(Shape):
    next = fields.CharField(allow_null=True, help_text="The URL of the next page.")
    results = Headline(many=True)
    removed = fields.ListField(
        child=fields.IntegerField(),
        required=False,
        help_text="With `updated_since`: ids to drop from a copy.",
    )
    synced_at = fields.DateTimeField(
        required=False, help_text="With `updated_since`: its value for next time."
    )


class Correction(Shape):
    """Null hands a field back to the model."""

    sentiment = fields.ChoiceField(Sentiment.values, required=False, allow_null=True)
    provinces = codes(required=False, allow_null=True, help_text="All of its provinces.")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        words = super().to_internal_value(data)
        if unknown := sorted(data.keys() - words.keys()):
            raise fields.ValidationError(
                {name: [_("Only sentiment and provinces can be set.")] for name in unknown}
            )
        return words


class Refusal(Shape):
    detail = fields.CharField()


BAD_PARAMETERS = {
    "type": "object",
    "description": "What is wrong, by the name of the parameter.",
    "additionalProperties": {"type": "array", "items": {"type": "string"}},
}
