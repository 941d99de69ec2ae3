"""The parameters and replies of `signals/` and `briefing/`, as the schema describes them."""

from typing import Any

from django.conf import settings
from rest_framework import serializers as fields

from apps.dashboard.api import shapes
from apps.dashboard.api.shapes import Shape
from apps.dashboard.models.signals import SignalState

MOST_DETAILED = 100


class LanguageOptions(fields.Serializer[Any]):
    lang = fields.ChoiceField(
        list(dict(settings.LANGUAGES)),
        required=False,
        help_text="Of the sentences. It outranks Accept-Language.",
    )


class SignalOptions(LanguageOptions):
    status = fields.ChoiceField(
        ["open", "all", *SignalState.Status.values],
        default="open",
        help_text="`open` is all but the dismissed.",
    )
    details = fields.ChoiceField(
        ["true", "false"],
        default="true",
        help_text="False gives every signal at once, without words and headlines.",
    )
    limit = fields.IntegerField(min_value=1, max_value=MOST_DETAILED, default=25, help_text="Signals a page.")
    offset = fields.IntegerField(min_value=0, default=0, help_text="Follow `next` rather than set this.")


class Verdict(Shape):
    status = fields.ChoiceField(SignalState.Status.values)


class SignalDay(Shape):
    day = fields.DateField()
    observed = fields.IntegerField()
    expected = fields.FloatField()


class Signal(Verdict):
    id = fields.CharField(help_text="Its place and first day. Late news can move that day.")
    province = fields.CharField(allow_null=True, help_text="Null for the nation.")
    start = fields.DateField()
    end = fields.DateField()
    observed = fields.IntegerField(help_text="Negative stories. Wire copy counts once.")
    expected = fields.FloatField()
    p_value = fields.FloatField(help_text="Of its most unusual day.")
    days = SignalDay(many=True)
    summary = fields.CharField()
    before = fields.ListField(
        child=fields.IntegerField(allow_null=True),
        required=False,
        help_text="Negative stories on each of the 28 days before it. Null is a gap.",
    )
    words = fields.ListField(child=fields.CharField(), required=False, help_text="Its rising words.")
    headlines = shapes.Headline(many=True, required=False, help_text="Its main stories.")


class Testing(Shape):
    tested = fields.IntegerField(help_text="Days.")
    not_collected = fields.IntegerField()
    short_history = fields.IntegerField(help_text="Days with under four weeks of history.")
    after_change = fields.IntegerField(help_text="Days too near a change of sources or keywords.")
    history = fields.IntegerField(
        help_text="Collected days in the eight weeks before the last collected one."
    )


class Signals(shapes.OfMonitor):
    count = fields.IntegerField()
    next = fields.CharField(allow_null=True, help_text="The URL of the next page.")
    days = Testing()
    message = fields.CharField(allow_null=True, help_text="Why some days were not tested.")
    results = Signal(many=True)


class BriefingItem(Shape):
    text = fields.CharField()
    note = fields.CharField(allow_blank=True)
    url = fields.CharField(allow_null=True)


class BriefingSection(Shape):
    heading = fields.CharField()
    sentences = fields.ListField(child=fields.CharField())
    items = BriefingItem(many=True)


class Briefing(shapes.OfMonitor):
    from_ = fields.DateField()
    to = fields.DateField()
    province = fields.CharField(allow_null=True)
    total = shapes.Total()
    title = fields.CharField()
    subtitle = fields.CharField()
    sections = BriefingSection(many=True)
    footer = fields.CharField()
    url = fields.CharField()
    text = fields.CharField(help_text="All of it as plain text, with WhatsApp's asterisks for bold.")
    recipients = fields.IntegerField(
        required=False, help_text="For staff who may send it: how many would get it."
    )


class Sent(Shape):
    recipients = fields.IntegerField()
