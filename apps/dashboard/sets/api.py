"""The endpoint for label sets, with the shape of its reply."""

from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from apps.dashboard.api.endpoint import Endpoint, documented
from apps.dashboard.api.shapes import Collected, OfMonitor, Shape
from apps.dashboard.periods import Grain
from apps.dashboard.sets.figures import label_figures
from apps.dashboard.words.api import NameOptions


class LabelOptions(NameOptions):
    of = fields.CharField(
        required=False,
        help_text="A set or `set:label`, as in `monitors/`. By default, the monitor's first set.",
    )


class Share(Shape):
    share = fields.FloatField(allow_null=True, help_text="That has the label. Null below `min_headlines`.")
    share_low = fields.FloatField(allow_null=True, help_text="Of the share's 95% Wilson interval.")
    share_high = fields.FloatField(allow_null=True)


class CountedLabel(Share):
    value = fields.CharField()
    name = fields.CharField()
    headlines = fields.IntegerField(help_text="Those with this label.")
    negative = fields.IntegerField()
    neutral = fields.IntegerField()
    positive = fields.IntegerField()
    stance = fields.DictField(
        child=fields.IntegerField(),
        allow_null=True,
        help_text="Its headlines by stance, if the set takes several labels and the monitor asks stance.",
    )


class Part(Share):
    headlines = fields.IntegerField()
    labelled = fields.IntegerField(help_text="Those with the `chosen` label.")


class LabelledProvince(Part):
    code = fields.CharField()


class LabelledPeriod(Part, Collected):
    start = fields.DateField()
    end = fields.DateField()


class Labels(OfMonitor, Collected):
    from_ = fields.DateField(allow_null=True)
    to = fields.DateField(allow_null=True)
    min_headlines = fields.IntegerField(help_text="The fewest that give a share.")
    set = fields.CharField()
    chosen = fields.CharField(help_text="The label that `provinces` and `periods` count.")
    headlines = fields.IntegerField(help_text="All in the selection, with any label or none.")
    withheld = fields.IntegerField(help_text="How many of the set's labels are too rare to score.")
    settled = fields.BooleanField(help_text="False while workers are still labelling the monitor.")
    labels = CountedLabel(many=True)
    provinces = LabelledProvince(many=True)
    interval = fields.ChoiceField(Grain.values)
    periods = LabelledPeriod(many=True)


class LabelsView(Endpoint):
    cost = 5

    @documented("labels", Labels, LabelOptions)
    def get(self, request: Request) -> Response:
        """The share of each label of a set, and of one label by province and period.

        `label` narrows the headlines by the other sets, and is ignored for this one.
        """
        return Response(label_figures(self.select(one_monitor=True), **self.read(LabelOptions)))
