from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.ingest import applying, removal, tasks
from apps.ingest.models import Monitor
from apps.ingest.models.monitor import SAMPLE, SEARCH
from newsmonitor.background import COLLECTION, enqueue
from newsmonitor.errors import UserError

PREVIEW = "_preview"


class MonitorForm(forms.ModelForm):
    apply = forms.BooleanField(
        label=_("Apply to stored headlines"),
        required=False,
        help_text=_(
            "Takes in the collected headlines that match, and marks those that no longer match as off-topic. "
            "Nothing is deleted. Without this, keywords count only for news that comes from now on."
        ),
    )

    def clean_slug(self) -> str:
        if self.cleaned_data["slug"] == SAMPLE:
            raise forms.ValidationError(_("This slug is kept for the invented headlines."))
        return self.cleaned_data["slug"]

    def is_valid(self) -> bool:
        """A preview comes back to the form with nothing saved."""
        return super().is_valid() and PREVIEW not in self.data


@admin.register(Monitor)
class MonitorAdmin(admin.ModelAdmin):
    form = MonitorForm
    list_display = ["name", "slug", "public", "home_province", "interval", "collected_at", "failure"]
    list_filter = ["public"]
    search_fields = ["name", "slug", "keywords"]
    actions = ["collect_now", "apply_keywords"]
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 6, "cols": 60})}}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Monitor]:
        return Monitor.objects.visible_to(request.user)

    def get_fieldsets(self, request: HttpRequest, obj: Monitor | None = None) -> Any:
        general = (None, {"fields": ["name", "slug", "public"]})
        if obj and obj.invented:
            return [general]
        editing = obj is None or self.has_change_permission(request, obj)
        state = ["collected_at", "failure"] if obj else []
        mailing = obj is not None and request.user.has_perm("dashboard.add_recipient")
        return [
            general,
            (_("Matching"), {"fields": ["keywords", "exclusions", *["apply"] * editing, "watched_names"]}),
            ("Google News", {"fields": ["edition", "home_province", "interval", *state]}),
            *[(_("E-mail"), {"fields": ["recipient_list"]})] * mailing,
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Monitor | None = None) -> list[str]:
        # Links, integrations and corrections name a monitor by its slug.
        return ["slug", "collected_at", "failure", "recipient_list"] if obj else []

    @admin.display(description=_("recipients"))
    def recipient_list(self, monitor: Monitor) -> str:
        links = [
            *(
                (reverse("admin:dashboard_recipient_change", args=[one.pk]), one)
                for one in monitor.recipients.all()
            ),
            (
                reverse("admin:dashboard_recipient_add", query={"monitor": monitor.pk}),
                gettext("Add a recipient of signals and briefings"),
            ),
        ]
        return format_html_join("", '<div><a href="{}">{}</a></div>', links)

    def get_prepopulated_fields(self, request: HttpRequest, obj: Monitor | None = None) -> Any:
        return {} if obj else {"slug": ["name"]}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        form = context["adminform"].form
        context["can_preview"] = "keywords" in form.fields
        if PREVIEW in request.POST and not any(form.has_error(name) for name in ("keywords", "exclusions")):
            context["preview"] = applying.preview(form.instance) if form.instance.keywords else None
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Monitor, form: forms.ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not obj.keywords:
            return
        if form.cleaned_data.get("apply"):
            self.apply_keywords(request, Monitor.objects.filter(pk=obj.pk))
        if not change or (obj.interval and set(form.changed_data) & set(SEARCH)):
            with suppress(UserError):  # Offline, the schedule starts it when it can.
                tasks.collect_now(obj)
                self.message_user(request, gettext("Collection has started."))

    @admin.action(description=_("Collect now"), permissions=["change"])
    def collect_now(self, request: HttpRequest, queryset: QuerySet[Monitor]) -> None:
        for monitor in queryset:
            try:
                tasks.collect_now(monitor)
                self.message_user(request, gettext("Collecting %(name)s.") % {"name": monitor})
            except UserError as error:
                self.message_user(request, str(error), messages.ERROR)

    @admin.action(description=_("Apply keywords to stored headlines"), permissions=["change"])
    def apply_keywords(self, request: HttpRequest, queryset: QuerySet[Monitor]) -> None:
        for monitor in queryset:
            enqueue(COLLECTION, tasks.apply_keywords, monitor.pk)
        self.message_user(request, gettext("The keywords are being applied to stored headlines."))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Give numbers, where the stock page would load and list every row."""
        lost, kept = removal.losses(Monitor.objects.filter(pk__in=[monitor.pk for monitor in objs]))
        details = [
            gettext("%(count)s headlines that are in no other monitor, with their labels and corrections")
            % {"count": f"{lost:,}"},
            gettext("Counts, topics, signals and the record of collected days"),
            gettext("Not deleted: %(count)s headlines that are also in another monitor")
            % {"count": f"{kept:,}"},
        ]
        counts = {gettext("monitors"): len(objs), gettext("headlines"): lost}
        return [", ".join(map(str, objs)), details], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Monitor) -> None:
        removal.remove(Monitor.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Monitor]) -> None:
        removal.remove(queryset)
