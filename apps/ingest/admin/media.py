from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from apps.ingest import hosts, links, listings, outlets
from apps.ingest.models import Credibility, Headline, Media


class MediaForm(forms.ModelForm):
    def clean_host(self) -> str:
        typed = self.cleaned_data["host"]
        host = hosts.outlet_host(links.parse(typed).host or typed)
        if typed and not host:
            raise forms.ValidationError(_("Enter a host such as kompas.com."))
        if host and Media.objects.filter(host=host, invented=False).exists():
            raise forms.ValidationError(_("There is already an outlet for %s.") % host)
        return host


def _set_level(level: str, description: Any) -> Callable[..., None]:
    @admin.action(description=description, permissions=["change"])
    def action(model_admin: admin.ModelAdmin, request: HttpRequest, selected: QuerySet[Media]) -> None:
        with outlets.sole_writer():
            changing = list(selected.exclude(staff_level=level))
            Media.objects.filter(pk__in=[media.pk for media in changing]).update(staff_level=level)
            outlets.recount(changing)
        model_admin.message_user(request, _("Outlets changed: %d.") % len(changing))

    action.__name__ = f"set_{level or 'listed'}"
    return action


@admin.register(Media)
class MediaAdmin(admin.ModelAdmin):
    form = MediaForm
    fields = ["name", "host", "listed_level", "staff_level", "province"]
    list_display = ["name", "site", "credibility", "staff_level", "province", "headlines"]
    list_editable = ["staff_level", "province"]
    list_filter = [
        "credibility",
        "staff_level",
        ("host", admin.EmptyFieldListFilter),
        "invented",
        "province",
    ]
    list_select_related = ["province"]
    list_per_page = 50
    ordering = ["invented", "name"]
    search_fields = ["name", "host"]
    actions = [
        *(_set_level(level.value, format_lazy(_("Set level: {}"), level.label)) for level in Credibility),
        _set_level("", _("Follow Dewan Pers again")),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Media]:
        rows = super().get_queryset(request)
        if request.user.has_perm("ingest.view_monitor"):
            return rows
        return rows.filter(Exists(Headline.objects.visible_to(request.user).filter(media=OuterRef("pk"))))

    def get_readonly_fields(self, request: HttpRequest, obj: Media | None = None) -> list[str]:
        return ["listed_level", "host"] if obj else ["listed_level"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "province":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        field = db_field.formfield(**kwargs)
        field.choices = list(field.choices)  # Or each row of the list would fetch them again.
        return field

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if complete := listings.last_complete():
            state = _("Dewan Pers list of %s") % date_format(timezone.localdate(complete.at))
        else:
            state = str(_("No complete Dewan Pers list has been loaded, so unlisted outlets are unknown."))
        return super().changelist_view(request, {"subtitle": state, **(extra_context or {})})

    @admin.display(description=_("host"), ordering="host")
    def site(self, media: Media) -> str:
        return f"{media.host} ({_('invented')})" if media.invented else media.host

    @admin.display(description=_("headlines"))
    def headlines(self, media: Media) -> str:
        url = reverse("admin:ingest_headline_changelist", query={"media": media.pk})
        return format_html('<a href="{}">{}</a>', url, _("Show"))

    def save_model(self, request: HttpRequest, obj: Media, form: forms.ModelForm, change: bool) -> None:
        with outlets.sole_writer():
            regraded = ["listed_level"] if outlets.grade([] if obj.invented else [obj]) else []
            obj.save(update_fields=[*form.changed_data, *regraded] if change else None)
            if regraded or set(form.changed_data) - {"name"}:
                outlets.recount([obj])

    def delete_model(self, request: HttpRequest, obj: Media) -> None:
        self.delete_queryset(request, Media.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Media]) -> None:
        with outlets.sole_writer():
            outlets.recount(queryset)
            queryset.delete()
