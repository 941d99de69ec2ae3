"""Defining label sets. Their examples and models have pages of their own."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.learning import adoption
from apps.analysis.models import SENTIMENT, Label, LabelSet
from apps.analysis.models.learning import AddedExample, Head
from apps.dashboard.sets.forms import LabelSetForm
from apps.dashboard.staff.access import READ_PRIVATE
from apps.dashboard.staff.overview import label_again
from apps.ingest.models import Todo
from newsmonitor.background import ANALYSIS, enqueue


@admin.register(LabelSet)
class LabelSetAdmin(admin.ModelAdmin):
    """A set draws on the headlines of all its monitors, so it takes the right to read private ones."""

    form = LabelSetForm
    list_display = ["question", "answers", "asked_in", "model_in_use"]
    list_display_links = None
    ordering = ["multi", "slug"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[LabelSet]:
        sets = super().get_queryset(request).prefetch_related("monitors")
        return sets if request.user.has_perm(READ_PRIVATE) else sets.none()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and request.user.has_perm(READ_PRIVATE)

    def has_change_permission(self, request: HttpRequest, obj: LabelSet | None = None) -> bool:
        return super().has_change_permission(request) and not (obj and obj.slug == SENTIMENT)

    def has_delete_permission(self, request: HttpRequest, obj: LabelSet | None = None) -> bool:
        return super().has_delete_permission(request) and not (obj and obj.shipped)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Label sets")})

    def get_fields(self, request: HttpRequest, obj: LabelSet | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return ["name", "slug", "answers", "multi", "asked_in"]
        return ["name", "slug", "answers" if obj and obj.shipped else "lines", "multi", "monitors"]

    def get_readonly_fields(self, request: HttpRequest, obj: LabelSet | None = None) -> list[str]:
        return ["slug", "multi", "answers", "asked_in", *["name"] * obj.shipped] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: LabelSet | None = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def save_model(self, request: HttpRequest, obj: LabelSet, form: Any, change: bool) -> None:
        """Not the columns that workers and adoption keep."""
        obj.save(update_fields=["name", "labels", "names"] if change else None, force_insert=not change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        asking = form.instance.monitors.through.objects.filter(labelset=form.instance)
        before = set(asking.values_list("monitor", flat=True))
        super().save_related(request, form, formsets, change)
        if change:  # A new set has no answers to count.
            _recount(before ^ set(asking.values_list("monitor", flat=True)))

    def response_add(
        self, request: HttpRequest, obj: LabelSet, post_url_continue: Any = None
    ) -> HttpResponse:
        response = super().response_add(request, obj, post_url_continue)
        return redirect("admin:set", obj.slug) if "_save" in request.POST else response

    def response_post_save_change(self, request: HttpRequest, obj: LabelSet) -> Any:
        return redirect("admin:set", obj.slug)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        summary = {
            gettext("labels by staff"): Label.objects.filter(
                set__in=objs, staff_values__isnull=False
            ).count(),
            gettext("added examples"): AddedExample.objects.filter(source__set__in=objs).count(),
            gettext("trained models"): Head.objects.filter(set__in=objs).count(),
        }
        return [str(label_set) for label_set in objs], summary, set(), []

    def delete_model(self, request: HttpRequest, obj: LabelSet) -> None:
        _recount(monitor.pk for monitor in obj.monitors.all())
        obj.delete()

    @admin.display(description=_("label set"))
    def question(self, label_set: LabelSet) -> str:
        return format_html(
            '<a href="{}"><b>{}</b></a>', reverse("admin:set", args=[label_set.slug]), label_set
        )

    @admin.display(description=_("labels"))
    def answers(self, label_set: LabelSet) -> str:
        return ", ".join(name for _label, name in label_set.choices)

    @admin.display(description=_("monitors"))
    def asked_in(self, label_set: LabelSet) -> str:
        everywhere = label_set.slug == SENTIMENT
        return gettext("all monitors") if everywhere else ", ".join(map(str, label_set.monitors.all()))

    @admin.display(description=_("model in use"))
    def model_in_use(self, label_set: LabelSet) -> str:
        return adoption.answerer(label_set, adoption.in_use(label_set))


def _recount(monitors: Iterable[int]) -> None:
    for monitor in monitors:
        enqueue(ANALYSIS, label_again, monitor, Todo.RECOUNT.value)
