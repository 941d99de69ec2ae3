"""What the lists of headlines and their parts share: speed at any size, and who may see or change them."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.forms import BooleanField, ModelForm, modelformset_factory
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.analysis.models import Correction
from apps.dashboard.admin.search import title_search
from apps.dashboard.staff.access import CORRECT, READ, readable
from apps.dashboard.staff.titles import invented
from apps.ingest.models import Monitor

BULK_LIMIT = 10_000
LAST_PAGE = 10_000


class AtLeast(int):
    def __str__(self) -> str:
        return f"{self:d}+"


class UncountedChangeList(ChangeList):
    """Looks one row past the page, where counting all matches would take seconds."""

    def get_results(self, request: HttpRequest) -> None:
        if not 1 <= self.page_num <= LAST_PAGE:
            raise IncorrectLookupParameters
        size, start = self.list_per_page, (self.page_num - 1) * self.list_per_page
        ids = list(self.queryset.values_list("pk", flat=True)[start : start + size + 1])
        if start and not ids:
            raise IncorrectLookupParameters
        rows = self.model_admin.get_queryset(request).filter(pk__in=ids[:size])
        self.result_list = rows.order_by(*self.queryset.query.order_by)
        self.result_count = AtLeast(start + len(ids)) if len(ids) > size else start + len(ids)
        self.paginator = Paginator(range(self.result_count), size)
        self.multi_page = self.result_count > size
        self.show_admin_actions = True
        self.can_show_all = self.show_full_result_count = False
        self.full_result_count = None


class LongListAdmin(admin.ModelAdmin):
    headline_field = "headline"
    # The only lookups that the address may hold. Others could be slow, or ask about private monitors.
    lookups: Sequence[str] = ["headline"]
    # A column to edit and a form with that field, since `list_editable` takes only the model's own.
    row_edit: tuple[str, type[ModelForm]] | None = None

    list_per_page = 50
    list_select_related = ()  # `get_queryset` says what a row needs.
    ordering = ["-pk"]
    show_facets = admin.ShowFacets.NEVER
    sortable_by = []

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rows = readable(super().get_queryset(request), request.user, self.headline_field)
        return rows.annotate(invented=invented(self.headline_field))

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return UncountedChangeList

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        changelist.title = capfirst(str(self.opts.verbose_name_plural))
        if self.row_edit:
            changelist.list_editable = [self.row_edit[0]]
        return changelist

    def get_changelist_formset(self, request: HttpRequest, **kwargs: Any) -> Any:
        if self.row_edit:
            return modelformset_factory(self.model, self.row_edit[1], extra=0, edit_only=True)
        return super().get_changelist_formset(request, **kwargs)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        if not search_term:
            return queryset, False
        monitor = Monitor.objects.filter(slug=request.GET.get("monitor")).first()
        return title_search(queryset, search_term, self.headline_field, monitor), False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in self.lookups or any(
            lookup == getattr(chosen, "parameter_name", None) for chosen in self.list_filter
        )

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.has_perm(READ) or self.has_correct_permission(request)

    def has_correct_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CORRECT)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        try:
            return super().changelist_view(request, extra_context)
        except ValidationError as error:
            return self._refuse(request, error)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as error:
            return self._refuse(request, error)

    def _refuse(self, request: HttpRequest, error: ValidationError) -> HttpResponse:
        self.message_user(request, " ".join(error.messages), messages.ERROR)
        return HttpResponseRedirect(request.get_full_path() if request.method == "POST" else request.path)

    def response_action(self, request: HttpRequest, queryset: QuerySet, *args: Any, **kwargs: Any) -> Any:
        across = BooleanField().to_python(request.POST.get("select_across"))
        if across and queryset[BULK_LIMIT:].exists():
            message = _("Nothing was changed: an action takes %s rows at most. Narrow the list first.")
            raise ValidationError(message % BULK_LIMIT)
        return super().response_action(request, queryset, *args, **kwargs)

    def report(self, request: HttpRequest, history: Sequence[Correction]) -> None:
        if not history:
            self.message_user(request, _("There was nothing to change."), messages.INFO)
            return
        changed = len({correction.headline_id for correction in history})
        text = ngettext("Changed %d headline.", "Changed %d headlines.", changed) % changed
        if replaced := sum(c.before is not None and c.via != Correction.Via.REVERT for c in history):
            note = ngettext("%d earlier correction was replaced.", "%d earlier ones were replaced.", replaced)
            text += " " + note % replaced
        edit = reverse("admin:analysis_correction_changelist", query={"batch": history[0].batch})
        link = format_html('{} <a href="{}">{}</a>', text, edit, _("See or revert"))
        self.message_user(request, link, messages.WARNING if replaced else messages.SUCCESS)
