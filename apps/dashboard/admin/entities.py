from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from apps.analysis.models import Entity
from apps.analysis.models.places import UNRESOLVED
from apps.dashboard.admin import filters
from apps.dashboard.admin.long_lists import LongListAdmin
from apps.dashboard.staff.access import TEACH
from apps.dashboard.staff.teaching import locate, teach
from apps.dashboard.staff.titles import linked
from apps.geo.gazetteer import Location, fold

KindFilter = filters.fixed(
    "kind",
    _("kind"),
    {
        **{value: (name, Q(kind=value)) for value, name in Entity.Kind.choices},
        "foreign": (_("foreign place"), Q(foreign=True)),
        "unresolved": (_("unresolved place"), UNRESOLVED),
    },
)


class LessonForm(forms.ModelForm):
    lesson = forms.CharField(
        required=False,
        widget=forms.TextInput(dict.fromkeys(["placeholder", "aria-label"], _("Province, regency or city"))),
    )

    class Meta:
        model = Entity
        fields: list[str] = []

    def clean_lesson(self) -> Location | None:
        if not self.cleaned_data["lesson"]:
            return None
        if self.instance.kind == Entity.Kind.PERSON:
            raise forms.ValidationError(
                _("A person's name places no headline. Correct the headline instead.")
            )
        return locate(self.cleaned_data["lesson"])


@admin.register(Entity)
class EntityAdmin(LongListAdmin):
    """The next analysis replaces these rows, so staff change them by teaching the name."""

    lookups = ["headline", "name"]
    list_display = ["written", "kind", "where", "in_headline"]
    list_display_links = None
    row_edit = ("lesson", LessonForm)
    list_filter = [KindFilter, filters.MonitorFilter, filters.ProvinceFilter]
    search_fields = ["name"]
    search_help_text = _("The start of a name.")
    fields = readonly_fields = ("written", "kind", "where", "in_headline")
    actions = ["not_a_place"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entity]:
        return super().get_queryset(request).prefetch_related("headline", "province", "regency")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return queryset.filter(name__startswith=fold(search_term)) if search_term else queryset, False

    def get_list_display(self, request: HttpRequest) -> Any:
        return [*self.list_display, "lesson"] if self.has_change_permission(request) else self.list_display

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(TEACH) and self.has_view_permission(request)

    def save_model(self, request: HttpRequest, obj: Entity, form: Any, change: bool) -> None:
        if location := form.cleaned_data.get("lesson"):
            teach(request, obj.written, location)

    @admin.action(description=_("Teach that these names are no places"), permissions=["change"])
    def not_a_place(self, request: HttpRequest, rows: QuerySet[Entity]) -> None:
        names = {entity.name: entity.written for entity in rows}
        for written in names.values():
            teach(request, written, None)
        message = ngettext("Taught %d name.", "Taught %d names.", len(names))
        self.message_user(request, message % len(names))

    @admin.display(description=_("name"))
    def written(self, entity: Entity) -> str:
        return entity.written

    @admin.display(description=_("place"))
    def where(self, entity: Entity) -> Any:
        if entity.foreign:
            return _("foreign")
        return ", ".join(str(area) for area in (entity.regency, entity.province) if area) or None

    @admin.display(description=_("headline"))
    def in_headline(self, entity: Any) -> str:
        return linked(entity.headline, [entity], invented=entity.invented)

    @admin.display(description=_("teach that this name is always in"))
    def lesson(self, entity: Entity) -> None:
        """The list shows the form's field in its place."""
