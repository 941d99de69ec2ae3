from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from apps.analysis.models import Fact
from apps.analysis.models.topics import Topic, TopicQuerySet
from apps.analysis.topics import merging
from apps.analysis.topics.tasks import survey_monitor
from apps.dashboard.staff.titles import linked
from apps.ingest.models import Monitor
from newsmonitor.background import ANALYSIS, enqueue
from newsmonitor.errors import UserError


class MonitorFilter(admin.SimpleListFilter):
    title, parameter_name = _("monitor"), "monitor"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Monitor.objects.visible_to(request.user).values_list("slug", "name"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Topic]) -> QuerySet[Topic]:
        return queryset.filter(monitor__slug=slug.replace("\0", "")) if (slug := self.value()) else queryset


@admin.register(Topic)
class TopicAdmin(admin.ModelAdmin):
    """Surveys make and drop topics. Staff name, hide and merge them."""

    list_display = ["found", "staff_name", "hidden", "total", "all_words", "merged", "monitor"]
    list_editable = ["staff_name", "hidden"]
    list_filter = [MonitorFilter, "hidden"]
    list_per_page = 200
    show_facets = admin.ShowFacets.NEVER
    search_fields = ["staff_name", "found_name", "words"]
    readonly_fields = ["found", "all_words", "monitor", "total", "merged", "typical_titles"]
    fields = ["staff_name", "hidden", *readonly_fields]
    actions = ["merge", "separate", "hide", "show", "find_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Topic]:
        visible = Topic.objects.filter(monitor__in=Monitor.objects.visible_to(request.user))
        return visible.heads().with_total().prefetch_related("parts", "monitor").order_by("monitor", "-total")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def view_on_site(self, topic: Topic) -> str | None:
        query = {"monitor": topic.monitor.slug, "topic": None if topic.hidden else topic.pk}
        return reverse("topics", query={name: value for name, value in query.items() if value})

    def formfield_for_dbfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        # Or saving an old page would undo what colleagues have changed since.
        return super().formfield_for_dbfield(*args, show_hidden_initial=True, **kwargs)

    def save_model(self, request: HttpRequest, obj: Topic, form: Any, change: bool) -> None:
        """Only what was changed, since a survey may have rewritten the rest."""
        Topic.objects.filter(pk=obj.pk).update(**{name: getattr(obj, name) for name in form.changed_data})

    @admin.display(description=_("topic"), ordering="found_name")
    def found(self, topic: Topic) -> str:
        return topic.found_name or topic.name

    @admin.display(description=_("headlines"), ordering="total")
    def total(self, topic: Any) -> int:
        return topic.total

    @admin.display(description=_("words"))
    def all_words(self, topic: Topic) -> str:
        return ", ".join(topic.words)

    @admin.display(description=_("merged with"))
    def merged(self, topic: Topic) -> str:
        return "; ".join(part.name for part in topic.parts.all())

    @admin.display(description=_("typical headlines"))
    def typical_titles(self, topic: Topic) -> str:
        facts = Fact.objects.filter(topic=topic, headline__in=topic.typical).select_related("headline")
        titles = [linked(fact.headline, invented=topic.monitor.invented) for fact in facts]
        return format_html_join("", "<div>{}</div>", zip(titles))

    @admin.action(description=_("Merge these topics"), permissions=["change"])
    def merge(self, request: HttpRequest, topics: TopicQuerySet) -> None:
        try:
            head = merging.merge(_plain(topics))
        except UserError as error:
            self.message_user(request, str(error), messages.ERROR)
        else:
            self.log_change(request, head, [{"changed": {"fields": ["merged with"]}}])
            self.message_user(request, _("They are now one topic: %s.") % head.name)

    @admin.action(description=_("Undo the merges of these topics"), permissions=["change"])
    def separate(self, request: HttpRequest, topics: TopicQuerySet) -> None:
        self.message_user(request, _("Topics that stand alone again: %d.") % merging.separate(_plain(topics)))

    @admin.action(description=_("Hide these topics"), permissions=["change"])
    def hide(self, request: HttpRequest, topics: TopicQuerySet) -> None:
        self.message_user(request, _("Topics hidden: %d.") % _plain(topics).update(hidden=True))

    @admin.action(description=_("Show these topics"), permissions=["change"])
    def show(self, request: HttpRequest, topics: TopicQuerySet) -> None:
        self.message_user(request, _("Topics shown: %d.") % _plain(topics).update(hidden=False))

    @admin.action(description=_("Find their monitors' topics again"), permissions=["change"])
    def find_again(self, request: HttpRequest, topics: TopicQuerySet) -> None:
        for monitor in {topic.monitor_id for topic in topics}:
            enqueue(ANALYSIS, survey_monitor, monitor)
        self.message_user(
            request, _("The workers will find them shortly. Names, merges and hidden topics stay.")
        )


def _plain(topics: TopicQuerySet) -> TopicQuerySet:
    """Without the list's sums, under which rows cannot be locked or updated."""
    return Topic.objects.filter(pk__in=[topic.pk for topic in topics])
