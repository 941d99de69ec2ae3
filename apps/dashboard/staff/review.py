"""The review screen, and the calls that it makes. Its address says which queue is meant."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from rest_framework import serializers

from apps.analysis.corrections import MARKED, PROVINCES, Stale, Via, correct, off_topic, revert
from apps.analysis.models import SENTIMENT, Correction, LabelSet
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.staff.access import signed_in
from apps.dashboard.staff.cards import cards, members, province_names
from apps.dashboard.staff.queue import Order, Queue, release
from apps.geo import gazetteer
from apps.ingest.models import Monitor

# For the labels in order. It leaves out the letters that are commands.
KEYS = "1234567890qwertyidfghjklzxcvbnm"
OWN_PARAMETERS = ("monitor", "set", "order", "headline", "q")


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, **options)


def _words() -> serializers.DictField:
    return serializers.DictField(child=serializers.ListField(child=serializers.CharField(), allow_null=True))


class Leave(serializers.Serializer):
    holder = serializers.UUIDField()


class Take(Leave):
    count = serializers.IntegerField(min_value=1, max_value=50)
    first = _id(default=None, allow_null=True)


class Save(serializers.Serializer):
    id = _id()
    changes = _words()
    seen = _words()
    copies = serializers.BooleanField(default=False)


class Undo(serializers.Serializer):
    id = _id()
    batch = serializers.UUIDField()


@require_GET
def screen(request: HttpRequest) -> HttpResponse:
    monitors = Monitor.objects.visible_to(request.user)
    if "headline" in request.GET:
        if not request.GET["headline"].isdecimal() or len(request.GET["headline"]) > 18:
            raise Http404
        holding = [monitor.slug for monitor in monitors.filter(headlines=int(request.GET["headline"]))]
        if not holding:
            raise Http404
        if request.GET.get("monitor") not in holding:
            query = {"monitor": holding[0], "headline": request.GET["headline"]}
            return redirect(reverse("admin:review", query=query))
    try:
        queue = _queue(request)
    except ValidationError as error:
        messages.error(request, _explain(error))
        return redirect("admin:index")

    # The default monitor can change while the screen is open, so its calls name this one.
    query = request.GET.copy()
    query["monitor"] = queue.monitor.slug
    context = {
        "title": _("Review"),
        "queue": queue,
        "monitors": monitors,
        "label_sets": LabelSet.objects.asked_in([queue.monitor]),
        "orders": Order.choices,
        "labels": [(*choice, KEYS[i : i + 1]) for i, choice in enumerate(queue.label_set.choices)],
        "narrowed": [
            (name, value)
            for name, values in request.GET.lists()
            for value in values
            if value and name in HeadlineFilter.base_filters and name not in OWN_PARAMETERS
        ],
        "setup": {
            "urls": {
                call: reverse(f"admin:review_{call}", query=query)
                for call in ("take", "save", "undo", "leave")
            },
            "first": request.GET.get("headline"),
            "set": queue.label_set.slug,
            "multi": queue.label_set.multi,
            "offTopic": {"field": off_topic(queue.monitor.slug), "word": MARKED},
            "provinces": {code: at.name for code, at in gazetteer.provinces().items()},
            "names": province_names(),
        },
    }
    return render(request, "admin/review.html", admin.site.each_context(request) | context)


def call(form: type[serializers.Serializer]) -> Callable[..., Callable[[HttpRequest], HttpResponse]]:
    """Make a view of a function from a request, its queue and its checked JSON to an answer."""

    def decorate(answer: Callable[..., dict[str, Any]]) -> Callable[[HttpRequest], HttpResponse]:
        @require_POST
        @wraps(answer)
        def view(request: HttpRequest) -> HttpResponse:
            try:
                body = form(data=json.loads(request.body))
                body.is_valid(raise_exception=True)
            except (ValueError, serializers.ValidationError) as error:
                return JsonResponse({"error": str(error)}, status=400)
            try:
                queue = _queue(request)
                return JsonResponse(answer(request, queue, **body.validated_data))
            except Stale as error:
                fresh = cards(queue, [body.validated_data["id"]])
                return JsonResponse({"error": _explain(error), "cards": fresh}, status=409)
            except ValidationError as error:
                return JsonResponse({"error": _explain(error)}, status=400)
            except Http404:
                return JsonResponse({"error": _("This headline is no longer here.")}, status=404)

        return view

    return decorate


@call(Take)
def take(request: HttpRequest, queue: Queue, holder: Any, count: int, first: int | None) -> dict[str, Any]:
    opened_on = list(members(queue).filter(pk=first or 0).values_list("pk", flat=True))
    return {"cards": cards(queue, queue.take(holder, count, opened_on))}


@call(Save)
def save(
    request: HttpRequest, queue: Queue, id: int, changes: Any, seen: Any, copies: bool
) -> dict[str, Any]:
    headline = get_object_or_404(members(queue), pk=id)
    if not changes.keys() <= seen.keys() & {queue.label_set.slug, PROVINCES, off_topic(queue.monitor.slug)}:
        raise ValidationError(_("This queue does not ask that."))
    story = members(queue).filter(story=headline.story).values_list("pk", flat=True) if copies else []
    history = correct([id], signed_in(request), changes, via=Via.QUEUE, seen=seen, copies=list(story))
    return {"batch": history[0].batch if history else None, "cards": cards(queue, [id])}


@call(Undo)
def undo(request: HttpRequest, queue: Queue, id: int, batch: Any) -> dict[str, Any]:
    user = signed_in(request)
    revert(Correction.objects.filter(batch=batch, user=user, headline__in=members(queue)), user)
    return {"cards": cards(queue, [id])}


@call(Leave)
def leave(request: HttpRequest, queue: Queue, holder: Any) -> dict[str, Any]:
    release(holder)
    return {}


def _queue(request: HttpRequest) -> Queue:
    order = request.GET.get("order") or Order.DOUBT
    if order not in Order.values:
        raise ValidationError({"order": _("Unknown value: %s.") % order})
    selection = HeadlineFilter(request.GET, user=request.user, one_monitor=True)
    if not selection.monitors:
        raise ValidationError(_("There is no monitor to review."))
    [monitor] = selection.monitors
    asked = {label_set.slug: label_set for label_set in LabelSet.objects.asked_in([monitor])}
    # Another monitor may have been picked while a set that it does not ask was chosen.
    label_set = asked.get(request.GET.get("set", ""), asked[SENTIMENT])
    return Queue(monitor, label_set, order, selection.facts())


def _explain(error: ValidationError) -> str:
    if hasattr(error, "error_dict"):
        return " ".join(f"{name}: {' '.join(faults)}" for name, faults in error.message_dict.items())
    return " ".join(error.messages)
