from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.corrections import OFF_TOPIC, PROVINCES, Word, revert
from apps.analysis.models import Correction, LabelSet
from apps.dashboard.admin import filters
from apps.dashboard.admin.long_lists import LongListAdmin
from apps.dashboard.staff.access import READ_PRIVATE, signed_in
from apps.dashboard.staff.titles import linked
from apps.geo import gazetteer
from apps.ingest.models import Monitor


class AuthorFilter(filters.ChoiceFilter):
    title, parameter_name, template = _("user"), "author", "admin/menu_filter.html"

    def lookups(self, request: HttpRequest, model_admin: Any) -> filters.Options:
        authors = User.objects.filter(Exists(model_admin.get_queryset(request).filter(user=OuterRef("pk"))))
        return [(str(pk), name) for pk, name in authors.order_by("username").values_list("pk", "username")]

    def matching(self, value: str) -> Q:
        return Q(user=value)


@admin.register(Correction)
class CorrectionAdmin(LongListAdmin):
    lookups = ["headline", "batch"]
    list_display = ["at", "user", "of_headline", "question", "old", "new", "edit"]
    list_display_links = None
    list_filter = [AuthorFilter, filters.ViaFilter, filters.MonitorFilter]
    search_fields = ["headline__title"]
    fields = readonly_fields = ("at", "user", "of_headline", "question", "old", "new", "edit")
    actions = ["revert"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Correction]:
        sets = LabelSet.objects.visible_to(request.user)
        mark = Concat(Value(OFF_TOPIC), "slug", output_field=TextField())
        marks = Monitor.objects.visible_to(request.user).annotate(field=mark)
        rows = super().get_queryset(request).prefetch_related("headline", "user")
        if not request.user.has_perm(READ_PRIVATE):
            rows = rows.filter(Q(field=PROVINCES) | Q(field__in=sets) | Q(field__in=marks.values("field")))
        return rows.annotate(
            set_name=Subquery(LabelSet.objects.filter(slug=OuterRef("field")).values("name")),
            monitor_name=Subquery(marks.filter(field=OuterRef("field")).values("name")),
        )

    @admin.action(description=_("Revert these corrections"), permissions=["correct"])
    def revert(self, request: HttpRequest, rows: QuerySet[Correction]) -> None:
        self.report(request, revert(rows.prefetch_related(None), signed_in(request)))

    @admin.display(description=_("headline"))
    def of_headline(self, correction: Any) -> str:
        return linked(correction.headline, invented=correction.invented)

    @admin.display(description=_("field"))
    def question(self, correction: Any) -> str:
        if correction.field == PROVINCES:
            return gettext("Provinces")
        if correction.monitor_name:
            return gettext("Off-topic for %s") % correction.monitor_name
        return gettext(correction.set_name or correction.field)

    @admin.display(description=_("before"))
    def old(self, correction: Correction) -> str:
        return _wording(correction.field, correction.before)

    @admin.display(description=_("after"))
    def new(self, correction: Correction) -> str:
        return _wording(correction.field, correction.after)

    @admin.display(description=_("made by"))
    def edit(self, correction: Correction) -> str:
        url = reverse("admin:analysis_correction_changelist", query={"batch": correction.batch})
        title = _("All that was changed at the same time")
        return format_html('<a href="{}" title="{}">{}</a>', url, title, correction.get_via_display())


def _wording(field: str, word: Word) -> str:
    if field.startswith(OFF_TOPIC):
        return gettext("yes") if word else gettext("no")
    if word is None:
        return format_html('<span class="quiet">{}</span>', _("left to the model"))
    names = [gazetteer.provinces()[code].name for code in word] if field == PROVINCES else map(gettext, word)
    return ", ".join(names) or gettext("none")
