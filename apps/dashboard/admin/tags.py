from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.analysis.corrections import Via, retag
from apps.analysis.models import Basis, ProvinceTag
from apps.dashboard.admin import filters
from apps.dashboard.admin.long_lists import LongListAdmin
from apps.dashboard.staff.access import signed_in
from apps.dashboard.staff.titles import linked

BasisFilter = filters.fixed(
    "basis",
    _("basis"),
    {
        **{value: (name, Q(basis=value)) for value, name in Basis.choices},
        "removed": (_("removed by staff"), Q(removed=True)),
    },
)


@admin.register(ProvinceTag)
class ProvinceTagAdmin(LongListAdmin):
    """Tags are derived, so an edit here is saved as a correction of the headline's provinces."""

    list_display = ["province", "regency", "basis", "removed", "in_headline"]
    list_display_links = None  # A tag that staff added is gone once they remove it.
    list_editable = ["removed"]
    list_filter = [filters.MonitorFilter, filters.ProvinceFilter, BasisFilter]
    search_fields = ["headline__title"]
    fields = ["in_headline", "province", "regency", "basis", "removed"]
    readonly_fields = ["in_headline", "province", "regency", "basis"]
    actions = ["remove", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ProvinceTag]:
        return super().get_queryset(request).prefetch_related("headline", "entity", "province", "regency")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_correct_permission(request)

    def formfield_for_dbfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        # Or saving an old page would undo what colleagues have ticked since.
        return super().formfield_for_dbfield(*args, show_hidden_initial=True, **kwargs)

    def save_model(self, request: HttpRequest, obj: ProvinceTag, form: Any, change: bool) -> None:
        if form.has_changed():
            retag([(obj.headline_id, obj.province_id)], signed_in(request), remove=obj.removed, via=Via.ADMIN)

    @admin.action(description=_("Remove these tags"), permissions=["change"])
    def remove(self, request: HttpRequest, rows: QuerySet[ProvinceTag]) -> None:
        self.report(request, retag(_pairs(rows), signed_in(request), remove=True, via=Via.BULK))

    @admin.action(description=_("Restore or confirm these tags"), permissions=["change"])
    def restore(self, request: HttpRequest, rows: QuerySet[ProvinceTag]) -> None:
        self.report(request, retag(_pairs(rows), signed_in(request), remove=False, via=Via.BULK))

    @admin.display(description=_("headline"))
    def in_headline(self, tag: Any) -> str:
        return linked(tag.headline, [tag.entity] if tag.entity else [], invented=tag.invented)


def _pairs(tags: QuerySet[ProvinceTag]) -> list[tuple[int, str]]:
    return list(tags.values_list("headline", "province"))
