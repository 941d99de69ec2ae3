"""Bulk actions on headlines. Those for labels and monitors are made for each request."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin import Action, ActionLocation
from django.contrib.admin.helpers import ActionForm
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.corrections import MARKED, PROVINCES, Via, Word, correct, off_topic, retag
from apps.analysis.models import LabelSet
from apps.dashboard.admin.filters import chosen_monitors, province_choices
from apps.dashboard.admin.long_lists import LongListAdmin
from apps.dashboard.staff.access import signed_in
from apps.ingest.models import Headline, Todo


class ProvinceActionForm(ActionForm):
    province = forms.ChoiceField(
        label=_("Province:"), required=False, choices=lambda: [("", "---------"), *province_choices()]
    )


def word_actions(request: HttpRequest) -> Iterator[Action]:
    for label_set in LabelSet.objects.visible_to(request.user):
        for label, name in [] if label_set.multi else label_set.choices:
            yield _saying(label_set.slug, [label], f"{label_set}: {name}")
        yield _saying(label_set.slug, None, gettext("%s: leave to the model") % label_set)
    yield _saying(PROVINCES, None, gettext("Provinces: leave to the model"))
    for monitor in chosen_monitors(request):
        yield _saying(off_topic(monitor.slug), MARKED, gettext("Off-topic for %s") % monitor)
        yield _saying(off_topic(monitor.slug), None, gettext("On topic for %s") % monitor)


def _saying(field: str, word: Word, description: str) -> Action:
    def action(model_admin: LongListAdmin, request: HttpRequest, rows: QuerySet[Headline]) -> None:
        model_admin.report(request, correct(_ids(rows), signed_in(request), {field: word}, via=Via.BULK))

    text = description.replace("%", "%%")  # The admin takes it for a format string.
    return Action(action, f"{field}={''.join(word or [])}", text, text, [ActionLocation.CHANGE_LIST])


@admin.action(description=_("Provinces: add the chosen one"), permissions=["change"])
def add_province(model_admin: Any, request: HttpRequest, rows: QuerySet[Headline]) -> None:
    model_admin.report(request, retag(_tags(request, rows), signed_in(request), remove=False, via=Via.BULK))


@admin.action(description=_("Provinces: remove the chosen one"), permissions=["change"])
def remove_province(model_admin: Any, request: HttpRequest, rows: QuerySet[Headline]) -> None:
    tags = _tags(request, rows.filter(tags__province=request.POST.get("province")))
    model_admin.report(request, retag(tags, signed_in(request), remove=True, via=Via.BULK))


@admin.action(description=_("Label again with the model"), permissions=["change"])
def label_again(model_admin: Any, request: HttpRequest, rows: QuerySet[Headline]) -> None:
    count = Headline.objects.filter(pk__in=_ids(rows)).mark(Todo.LABEL)
    message = ngettext("%d headline will be labelled again.", "%d headlines will be labelled again.", count)
    model_admin.message_user(request, message % count)


def _tags(request: HttpRequest, rows: QuerySet[Headline]) -> list[tuple[int, str]]:
    if not (code := request.POST.get("province")):
        raise ValidationError(gettext("Choose a province beside the action."))
    return [(pk, code) for pk in _ids(rows)]


def _ids(rows: QuerySet[Headline]) -> list[int]:
    return list(rows.values_list("pk", flat=True))
