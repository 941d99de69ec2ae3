"""The one filter. Map, timeline, lists, exports and the review queue all select headlines through it."""

from collections.abc import Collection, Mapping
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Any

import django_filters
from django import forms
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.lookups import GreaterThan
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from apps.analysis import wordsearch
from apps.analysis.models import Basis, Count, Fact, LabelSet, Sentiment
from apps.analysis.models.topics import Topic
from apps.dashboard.fields import DayField, TruthField, ValuesField
from apps.dashboard.monitors import default_monitor
from apps.dashboard.words import conditions
from apps.geo import gazetteer
from apps.ingest.hosts import outlet_host
from apps.ingest.models import Credibility, Media, Monitor

DEFAULT_BASES = [Basis.NAMED.value, Basis.STAFF.value]
# The parameters that Count's columns can answer. Any other, a new one too, is answered from Fact.
COUNTED = {
    *("monitor", "from", "to", "province", "sentiment", "credibility"),
    *("basis", "foreign", "placed", "language", "label"),
}


class ValuesFilter(django_filters.Filter):
    field_class = ValuesField


class DayFilter(django_filters.Filter):
    field_class = DayField


class TruthFilter(django_filters.Filter):
    field_class = TruthField


class IntegerFilter(django_filters.Filter):
    field_class = forms.IntegerField


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]


class FilterForm(forms.Form):
    user: User | AnonymousUser

    def clean_monitor(self) -> Monitor | None:
        if not (slug := self.cleaned_data["monitor"]):
            return None
        try:
            return Monitor.objects.visible_to(self.user).get(slug=slug)
        except Monitor.DoesNotExist:
            raise forms.ValidationError(_("There is no such monitor.")) from None

    def clean_label(self) -> list[str]:
        if labels := self.cleaned_data["label"]:
            sets = LabelSet.objects.shown(self.user, Monitor.objects.visible_to(self.user))
            known = {f"{slug}:{label}" for slug, shown in sets.items() for label in shown}
            ValuesField(allowed=lambda: known).validate(labels)
        return labels

    def clean_topic(self) -> list[str]:
        if ids := self.cleaned_data["topic"]:
            # A hidden topic, or a private monitor's, gets the same answer as one that does not exist.
            topics = Topic.objects.unhidden().filter(monitor__in=Monitor.objects.visible_to(self.user))
            known = {str(pk) for pk in topics.filter(pk__in=_ids(ids)).values_list("pk", flat=True)}
            ValuesField(allowed=lambda: known).validate(ids)
        return ids

    def clean_q(self) -> str:
        text = self.cleaned_data["q"]
        if text and not wordsearch.tsquery(text):
            raise forms.ValidationError(_("Give at least one letter or digit."))
        return text

    def clean(self) -> None:
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and last < first:
            self.add_error("to", _("The last day is before the first."))


class HeadlineFilter(django_filters.FilterSet):
    """A selection of headlines. Check `is_valid()`; then `qs` holds their facts, one for each monitor.

    Without `monitor` it covers every real monitor that the user may see or, with `one_monitor`,
    that of `topic`, or else the one that the page opens on.
    """

    monitor = django_filters.CharFilter(
        method="later", help_text="A monitor's slug. By default, counts cover the one that the page opens on."
    )
    from_ = DayFilter("day", "gte", help_text="The first day, in Jakarta time.")
    to = DayFilter("day", "lte", help_text="The last day, which is included.")
    province = ValuesFilter(method="later", allowed=gazetteer.provinces, help_text="ISO 3166-2 codes.")
    regency = ValuesFilter(
        method="later", allowed=gazetteer.regencies, help_text="Codes of regencies or cities, such as 32.73."
    )
    basis = ValuesFilter(
        method="later",
        allowed=lambda: Basis.values,
        help_text="Which province tags count: by default named and staff. It leaves the total alone.",
    )
    placed = TruthFilter(method="by_placed", help_text="Whether a headline has a tag that counts.")
    foreign = TruthFilter(help_text="Whether a headline names only foreign places.")
    sentiment = ValuesFilter(lookup_expr="in", allowed=lambda: Sentiment.values)
    credibility = ValuesFilter(lookup_expr="in", allowed=lambda: Credibility.values)
    media = ValuesFilter(method="by_media", help_text="Outlets, by id, host or name, as in `media/`.")
    language = ValuesFilter(lookup_expr="in", help_text="ISO 639 codes, such as id or en.")
    label = ValuesFilter(
        method="by_label",
        help_text="`set:label`, such as stance:anti. Any label of a set, in every set given.",
    )
    topic = ValuesFilter(
        method="by_topic", help_text="Ids from `topics/`. Several make a branch of the tree."
    )
    phrase = ValuesFilter(
        method="by_phrase",
        help_text="Titles with the words of any of these in a row, as `words/` and `names/` count them.",
    )
    entity = ValuesFilter(
        method="by_entity",
        help_text="Titles that name any of these people or organisations, as in `entities/`.",
    )
    story = IntegerFilter(help_text="A headline's `story`, for all its copies.")
    q = django_filters.CharFilter(
        method="by_words",
        max_length=200,
        help_text="Words of the title, or their beginnings. In quotes, only whole words match.",
    )

    base_filters: dict[str, django_filters.Filter]

    class Meta:
        form = FilterForm

    def __init__(
        self, data: Mapping[str, Any], *, user: User | AnonymousUser, one_monitor: bool = False
    ) -> None:
        # Each filter is copied and given a form field, which for all of them takes as long as a query.
        self.base_filters = {name: self.base_filters[name] for name in self.base_filters if name in data}
        super().__init__(data, Fact.objects.all())
        self.is_bound = True
        self.form.user = self.user = user
        self.one_monitor = one_monitor

    @classmethod
    def get_filters(cls) -> dict[str, django_filters.Filter]:
        return {name.rstrip("_"): declared for name, declared in super().get_filters().items()}

    def but(self, changes: Mapping[str, Any]) -> HeadlineFilter:
        """The same selection with some parameters replaced, or with None removed. A list repeats one."""
        given = dict(self.data.lists()) if isinstance(self.data, MultiValueDict) else dict(self.data)
        data = {
            name: value if isinstance(value, list) else [value]
            for name, value in (given | dict(changes)).items()
            if value is not None
        }
        return HeadlineFilter(MultiValueDict(data), user=self.user, one_monitor=self.one_monitor)

    @cached_property
    def asked(self) -> dict[str, Any]:
        """The parameters that were given, cleaned."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        return {name: value for name, value in self.form.cleaned_data.items() if value not in (None, "", [])}

    @cached_property
    def monitors(self) -> list[Monitor]:
        if "monitor" in self.asked:
            return [self.asked["monitor"]]
        if self.one_monitor and "topic" in self.asked:
            return list(Monitor.objects.real().filter(topics=self.asked["topic"][0]))
        if self.one_monitor:
            return list(filter(None, [default_monitor(self.user)]))
        return list(Monitor.objects.visible_to(self.user).real())

    @cached_property
    def label_sets(self) -> dict[str, list[str]]:
        """The labels that the user may see, of the sets that its monitors ask."""
        return LabelSet.objects.shown(self.user, self.monitors)

    @property
    def bounds(self) -> tuple[date | None, date | None]:
        return self.asked.get("from"), self.asked.get("to")

    @property
    def sentiments(self) -> list[str]:
        return self.asked.get("sentiment", Sentiment.values)

    @property
    def bases(self) -> list[str]:
        return self.asked.get("basis", DEFAULT_BASES)

    @property
    def has_place(self) -> bool:
        return "province" in self.asked or "regency" in self.asked

    @cached_property
    def provinces(self) -> list[str]:
        """Those that the selection counts in."""
        codes = self.asked.get("province", list(gazetteer.provinces()))
        if "regency" in self.asked:
            holding = {gazetteer.regencies()[code].province for code in self.asked["regency"]}
            return [code for code in codes if code in holding]
        return codes

    @cached_property
    def regencies(self) -> list[str]:
        """Those that the selection counts in. Only a name in the title gives a regency."""
        known, provinces = gazetteer.regencies(), set(self.provinces)
        codes = self.asked.get("regency", known) if Basis.NAMED in self.bases else []
        return [code for code in codes if known[code].province in provinces]

    @cached_property
    def tags(self) -> list[str]:
        """The values of `Fact.tags` that count."""
        return [f"{code}:{basis}" for code in self.provinces for basis in self.bases]

    @property
    def tagged(self) -> GreaterThan:
        """The condition on facts and counts with a tag that counts."""
        return GreaterThan(F("basis").bitand(sum(Basis(basis).bit for basis in self.bases)), 0)

    @property
    def is_counted(self) -> bool:
        """Whether `counts()` can stand in for the facts."""
        return self.asked.keys() <= COUNTED and len(self.asked.get("label", [])) <= 1

    def filter_queryset(self, queryset: QuerySet[Fact]) -> QuerySet[Fact]:
        return self.facts()

    def facts(self, *, without: Collection[str] = ()) -> QuerySet[Fact]:
        facts = self._narrow(Fact.objects.all(), without)
        if "regency" in self.asked:
            return facts.filter(regencies__overlap=self.regencies)
        # Any tag makes `basis` positive. Saying so lets PostgreSQL use the index of placed facts.
        return facts.filter(basis__gt=0, tags__overlap=self.tags) if "province" in self.asked else facts

    def once(self) -> QuerySet[Fact]:
        """One fact for each headline, however many of the monitors it is in."""
        facts = self.facts()
        if len(self.monitors) > 1:
            # Of a headline's facts, only the labels and the topic differ.
            others = self._narrow(Fact.objects.all(), without=self.asked.keys() - {"label", "topic"})
            return facts.filter(~Exists(others.filter(headline=OuterRef("headline"), pk__lt=OuterRef("pk"))))
        return facts

    def counts(self) -> QuerySet[Count]:
        """The caller picks their grain, days, provinces and sentiments."""
        counts = Count.objects.of(self.asked.get("label", [""])[0], self.asked.get("credibility", [""]))
        return self._narrow(counts, without={"from", "to", "sentiment", "label", "credibility"})

    def _narrow(self, rows: QuerySet[Any], without: Collection[str]) -> QuerySet[Any]:
        rows = rows.filter(monitor__in=self.monitors)
        for name, value in self.asked.items():
            if name not in without:
                rows = self.filters[name].filter(rows, value)
        return rows

    def later(self, rows: QuerySet[Any], name: str, value: object) -> QuerySet[Any]:
        """For the parameters that only make sense together, which `facts` applies."""
        return rows

    def by_placed(self, rows: QuerySet[Any], name: str, placed: bool) -> QuerySet[Any]:
        return rows.filter(Q(self.tagged) if placed else ~Q(self.tagged))

    def by_media(self, facts: QuerySet[Fact], name: str, outlets: list[str]) -> QuerySet[Fact]:
        # An unknown outlet is no error, or strangers could probe for those of private monitors.
        hosts = {*outlets, *filter(None, map(outlet_host, outlets))}
        found = Media.objects.filter(Q(pk__in=_ids(outlets)) | Q(host__in=hosts) | Q(name__in=outlets))
        return facts.filter(media__in=list(found.values_list("pk", flat=True)))

    def by_label(self, facts: QuerySet[Fact], name: str, labels: list[str]) -> QuerySet[Fact]:
        for _set, either in groupby(labels, key=lambda label: label.partition(":")[0]):
            facts = facts.filter(labels__overlap=list(either))
        return facts

    def by_topic(self, facts: QuerySet[Fact], name: str, ids: list[str]) -> QuerySet[Fact]:
        return facts.filter(topic__in=Topic.objects.filter(pk__in=ids).with_parts())

    def by_phrase(self, facts: QuerySet[Fact], name: str, phrases: list[str]) -> QuerySet[Fact]:
        return facts.filter(conditions.holds(phrases))

    def by_entity(self, facts: QuerySet[Fact], name: str, names: list[str]) -> QuerySet[Fact]:
        return facts.filter(conditions.names(names))

    def by_words(self, facts: QuerySet[Fact], name: str, text: str) -> QuerySet[Fact]:
        return facts.filter(wordsearch.Matches("words", Value(wordsearch.tsquery(text))))
