from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.ingest import tasks
from apps.ingest.models import Feed
from apps.ingest.models.feed import SET_ASIDE_AFTER
from newsmonitor.background import COLLECTION, enqueue


class HealthFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, Any]]:
        return [("failing", _("failing")), ("set-aside", _("set aside"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Feed]) -> QuerySet[Feed]:
        if self.value() == "set-aside":
            return queryset.filter(enabled=True, failures__gte=SET_ASIDE_AFTER)
        return queryset.exclude(failure="") if self.value() == "failing" else queryset


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin):
    list_display = ["name", "url", "state", "answered_at", "failure"]
    list_filter = [HealthFilter, "enabled"]
    search_fields = ["name", "url"]
    actions = ["fetch_now"]

    def get_readonly_fields(self, request: HttpRequest, obj: Feed | None = None) -> list[str]:
        return ["state", "tried_at", "answered_at", "failures", "failure"] if obj else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name == "url":
            kwargs["assume_scheme"] = "https"
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.display(description=_("state"), ordering="failures")
    def state(self, feed: Feed) -> str:
        if not feed.enabled:
            return gettext("off")
        if feed.failure:
            return gettext("set aside") if feed.set_aside else gettext("failing")
        return gettext("working") if feed.answered_at else gettext("not fetched yet")

    def save_model(self, request: HttpRequest, obj: Feed, form: forms.ModelForm, change: bool) -> None:
        if {"url", "enabled"} & set(form.changed_data) and obj.enabled:
            obj.answered_at = None  # Its next answer is a new start.
        super().save_model(request, obj, form, change)
        self._fetch_afresh(Feed.objects.filter(pk=obj.pk))

    @admin.action(description=_("Fetch now, even if set aside"), permissions=["change"])
    def fetch_now(self, request: HttpRequest, queryset: QuerySet[Feed]) -> None:
        self._fetch_afresh(queryset)
        self.message_user(request, gettext("The feeds are being fetched."))

    def _fetch_afresh(self, feeds: QuerySet[Feed]) -> None:
        feeds.filter(failures__gte=SET_ASIDE_AFTER).update(answered_at=None)
        feeds.update(tried_at=None, failures=0, etag="", last_modified="")
        enqueue(COLLECTION, tasks.read_feeds)
