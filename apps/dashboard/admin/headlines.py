from typing import Any

from django.contrib import admin
from django.contrib.admin import Action, ActionLocation
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.corrections import PROVINCES, off_topic
from apps.analysis.models import SENTIMENT, Correction, Label, LabelSet
from apps.analysis.recount import forget
from apps.dashboard.admin import filters, headline_actions
from apps.dashboard.admin.headline_forms import HeadlineForm, RowForm, WordsForm
from apps.dashboard.admin.long_lists import LongListAdmin
from apps.dashboard.staff.access import signed_in
from apps.dashboard.staff.titles import marked
from apps.geo import gazetteer
from apps.ingest.models import Headline, Membership, Monitor

ABOUT = ["text", "article", "published_on", "outlet", "in_monitors", "model_answers", "placed_in"]


@admin.register(Headline)
class HeadlineAdmin(LongListAdmin):
    headline_field = "pk"
    lookups = ["media", "story", "published_on"]

    list_display = ["text", "published_on", "outlet", SENTIMENT, "confidence", "placed_in", "in_monitors"]
    list_filter = [
        filters.MonitorFilter,
        filters.LabelFilter,
        filters.TaggedFilter,
        filters.StateFilter,
        filters.DayFilter,
        filters.CredibilityFilter,
    ]
    row_edit = (SENTIMENT, RowForm)
    search_fields = ["title"]
    sortable_by = ["published_on"]
    action_form = headline_actions.ProvinceActionForm
    actions = [headline_actions.add_province, headline_actions.remove_province, headline_actions.label_again]
    readonly_fields = ABOUT

    def get_queryset(self, request: HttpRequest) -> QuerySet[Headline]:
        members = Membership.objects.filter(monitor__in=Monitor.objects.visible_to(request.user))
        labels = Label.objects.filter(set__in=LabelSet.objects.visible_to(request.user))
        return (
            super()
            .get_queryset(request)
            .select_related("media")
            .prefetch_related(
                "tags",
                "entities",
                Prefetch("labels", labels.select_related("set").order_by("pk")),
                Prefetch("memberships", members.select_related("monitor").order_by("monitor")),
            )
        )

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_correct_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("ingest.delete_headline")

    # The list

    def get_actions(
        self, request: HttpRequest, action_location: ActionLocation = ActionLocation.CHANGE_LIST
    ) -> dict[str, Action]:
        actions = super().get_actions(request, action_location)
        if action_location == ActionLocation.CHANGE_LIST and self.has_change_permission(request):
            words = {action.name: action for action in headline_actions.word_actions(request)}
            return words | dict(sorted(actions.items(), key=lambda item: item[0] == "delete_selected"))
        return actions

    # The form

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        members = list(obj.memberships.all())
        label_sets = list(LabelSet.objects.asked_in([member.monitor for member in members]))
        return type("HeadlineForm", (HeadlineForm,), {"label_sets": label_sets, "memberships": members})

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if not self.has_change_permission(request):
            return [(None, {"fields": ABOUT})]
        form = self.get_form(request, obj)
        words = [label_set.slug for label_set in form.label_sets]
        words += [PROVINCES, *(off_topic(member.monitor.slug) for member in form.memberships)]
        return [(None, {"fields": ABOUT}), (_("Corrections"), {"fields": words})]

    def save_model(self, request: HttpRequest, obj: Headline, form: WordsForm, change: bool) -> None:
        form.record(signed_in(request))

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        history = reverse("admin:analysis_correction_changelist", query={"headline": object_id})
        return HttpResponseRedirect(history)

    # Deleting

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        corrections = Correction.objects.filter(headline__in=[headline.pk for headline in objs]).count()
        summary = {gettext("headlines"): len(objs), gettext("corrections"): corrections}
        return [self.text(headline) for headline in objs], summary, set(), []

    def delete_model(self, request: HttpRequest, obj: Headline) -> None:
        forget([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Headline]) -> None:
        forget(list(queryset.values_list("pk", flat=True)))

    # Cells

    @admin.display(description=_("headline"))
    def text(self, headline: Any) -> str:
        return marked(headline.title, headline.entities.all(), invented=headline.invented)

    @admin.display(description=_("article"))
    def article(self, headline: Headline) -> str:
        if not headline.url.startswith(("http://", "https://")):
            return headline.url
        return format_html('<a href="{0}" target="_blank" rel="noreferrer">{0}</a>', headline.url)

    @admin.display(description=_("outlet"))
    def outlet(self, headline: Headline) -> str | None:
        if headline.media is None:
            return None
        url = reverse("admin:ingest_headline_changelist", query={"media": headline.media_id})
        return format_html('<a href="{}">{}</a>', url, headline.media)

    @admin.display(description=_("sentiment"))
    def sentiment(self, headline: Headline) -> str | None:
        label = _sentiment(headline)
        return gettext(label.values[0]) if label and label.values else None

    @admin.display(description=_("confidence"))
    def confidence(self, headline: Headline) -> str | None:
        label = _sentiment(headline)
        return f"{label.confidence:.0%}" if label and label.confidence is not None else None

    @admin.display(description=_("labels"))
    def model_answers(self, headline: Headline) -> str:
        asked = LabelSet.objects.asked_in([member.monitor for member in headline.memberships.all()])
        labels = {label.set_id: label for label in headline.labels.all()}
        lines = [(label_set, _answers(labels[label_set.pk])) for label_set in asked if label_set.pk in labels]
        return format_html_join("", "<div>{}: {}</div>", lines) or headline.get_todo_display()

    @admin.display(description=_("provinces"))
    def placed_in(self, headline: Headline) -> str:
        return format_html_join(
            " ",
            '<span class="badge {}" title="{}">{}</span>',
            (
                (
                    "removed" if tag.removed else tag.basis,
                    _("removed by staff") if tag.removed else tag.get_basis_display(),
                    gazetteer.provinces()[tag.province_id].name,
                )
                for tag in headline.tags.all()
            ),
        )

    @admin.display(description=_("monitors"))
    def in_monitors(self, headline: Headline) -> str:
        return format_html_join(
            " ",
            '<span class="badge {}" title="{}">{}</span>',
            (
                ("removed", _("off-topic"), member.monitor) if member.off_topic else ("", "", member.monitor)
                for member in headline.memberships.all()
            ),
        )


def _sentiment(headline: Headline) -> Label | None:
    return next((label for label in headline.labels.all() if label.set_id == SENTIMENT), None)


def _answers(label: Label) -> str:
    said = []
    if label.staff_values is not None:
        said.append(gettext("staff say %s") % _names(label.staff_values))
    if label.model_values is not None and label.confidence is None:
        said.append(gettext("the model says %s") % _names(label.model_values))
    elif label.model_values is not None:
        answer = {"labels": _names(label.model_values), "sure": f"{label.confidence:.0%}"}
        said.append(gettext("the model says %(labels)s (%(sure)s)") % answer)
    return "; ".join(said)


def _names(labels: list[str]) -> str:
    return ", ".join(map(gettext, labels)) or gettext("none")
