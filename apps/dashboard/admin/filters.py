"""The side filters of the long lists. Each offers only what its user may see, and each has an index."""

import datetime
from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.analysis.models import SENTIMENT, Correction, Fact, Label, LabelSet, ProvinceTag
from apps.geo import gazetteer
from apps.ingest.models import Credibility, Membership, Monitor, Todo

Options = Iterable[tuple[str, Any]]


class ChoiceFilter(admin.SimpleListFilter):
    """Subclasses list their options, and say which rows match one."""

    def __init__(self, request: HttpRequest, params: Any, model: Any, model_admin: Any) -> None:
        self.headline = OuterRef(model_admin.headline_field)
        super().__init__(request, params, model, model_admin)

    def matching(self, value: str) -> Q | Exists:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if (value := self.value()) is None:
            return queryset
        if value not in dict(self.lookup_choices):
            raise IncorrectLookupParameters
        return queryset.filter(self.matching(value))


def fixed(name: str, heading: Any, options: dict[str, tuple[Any, Q]]) -> type[ChoiceFilter]:
    """A filter whose options are known beforehand, each with its wording and its condition."""

    class Fixed(ChoiceFilter):
        title, parameter_name = heading, name

        def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
            return [(value, wording) for value, (wording, _condition) in options.items()]

        def matching(self, value: str) -> Q:
            return options[value][1]

    return Fixed


class MonitorFilter(ChoiceFilter):
    title, parameter_name = _("monitor"), "monitor"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
        self.monitors = {monitor.slug: monitor for monitor in Monitor.objects.visible_to(request.user)}
        return [(slug, monitor.name) for slug, monitor in self.monitors.items()]

    def matching(self, value: str) -> Exists:
        return Exists(Membership.objects.filter(headline=self.headline, monitor=self.monitors[value]))


class LabelFilter(ChoiceFilter):
    title, parameter_name, template = _("label"), "label", "admin/menu_filter.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
        self.monitors = chosen_monitors(request)
        return [
            (f"{label_set.slug}:{label}", f"{label_set}: {name}")
            for label_set in LabelSet.objects.visible_to(request.user)
            for label, name in label_set.choices
        ]

    def matching(self, value: str) -> Exists:
        slug, label = value.split(":")
        if slug == SENTIMENT:
            return Exists(Label.objects.filter(headline=self.headline, set=slug, values__contains=[label]))
        # The model answers every set for every headline. Facts hold only what a monitor asks.
        facts = Fact.objects.filter(monitor__in=list(self.monitors), labels__overlap=[value])
        return Exists(facts.filter(headline=self.headline))


class ProvinceFilter(ChoiceFilter):
    title, parameter_name, template = _("province"), "province", "admin/menu_filter.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
        return province_choices()

    def matching(self, value: str) -> Q | Exists:
        return Q(province=value)


class TaggedFilter(ProvinceFilter):
    def matching(self, value: str) -> Exists:
        return Exists(ProvinceTag.objects.filter(headline=self.headline, province=value, removed=False))


class DayFilter(ChoiceFilter):
    title, parameter_name = _("day"), "days"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
        return [("1", _("today")), ("7", _("past 7 days")), ("30", _("past 30 days")), ("none", _("undated"))]

    def matching(self, value: str) -> Q:
        if value == "none":
            return Q(published_on=None)
        return Q(published_on__gt=timezone.localdate() - datetime.timedelta(int(value)))


class StateFilter(ChoiceFilter):
    title, parameter_name = _("state"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Options:
        self.monitors, self.sets = chosen_monitors(request), LabelSet.objects.visible_to(request.user)
        return [
            ("reviewed", _("labelled by staff")),
            ("overruled", _("staff differ from the model")),
            ("off-topic", _("off-topic")),
            ("pending", _("waiting for analysis")),
            ("failed", Todo.FAILED.label),
        ]

    def matching(self, value: str) -> Q | Exists:
        by_staff = Label.objects.filter(headline=self.headline, set__in=self.sets, staff_values__isnull=False)
        marks = Membership.objects.filter(headline=self.headline, monitor__in=self.monitors, off_topic=True)
        conditions: dict[str, Q | Exists] = {
            "reviewed": Exists(by_staff),
            "overruled": Exists(by_staff.overruled()),
            "off-topic": Exists(marks),
            "pending": Q(todo__gt=Todo.NOTHING),
            "failed": Q(todo__lt=Todo.NOTHING),
        }
        return conditions[value]


CredibilityFilter = fixed(
    "credibility",
    _("credibility"),
    {
        value: (name, Q(media__credibility=value) | (Q(media=None) if value == Credibility.UNKNOWN else Q()))
        for value, name in Credibility.choices
    },
)
ViaFilter = fixed("via", _("origin"), {value: (name, Q(via=value)) for value, name in Correction.Via.choices})


def chosen_monitors(request: HttpRequest) -> QuerySet[Monitor]:
    """The one that the list is filtered by, or all that the user may see."""
    monitors, slug = Monitor.objects.visible_to(request.user), request.GET.get(MonitorFilter.parameter_name)
    return monitors.filter(slug=slug) if slug and "\0" not in slug else monitors


def province_choices() -> list[tuple[str, str]]:
    return sorted(((code, at.name) for code, at in gazetteer.provinces().items()), key=lambda pair: pair[1])
