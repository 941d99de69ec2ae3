"""The endpoints of signals and the briefing."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from apps.dashboard.api.endpoint import Endpoint, documented
from apps.dashboard.api.shapes import Refusal
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.models.signals import Recipient
from apps.dashboard.signals import atom, briefing, evidence, finding, mailing, outbox, shapes, wording
from apps.dashboard.signals.finding import Signal, Status
from apps.dashboard.staff.access import signed_in
from apps.dashboard.views import InChosenLanguage

JUDGE, SEND = "dashboard.change_signalstate", "dashboard.add_letter"
SECTION = "Signals"
OPEN = [Status.NEW, Status.ACKNOWLEDGED]


class WordedEndpoint(InChosenLanguage, Endpoint):
    cost = 10


class SignalsView(WordedEndpoint):
    @documented("signals", shapes.Signals, shapes.SignalOptions, section=SECTION)
    def get(self, request: Request) -> Response:
        """Days with unusually many negative stories, latest first. `from`, `to` and `province` choose among
        signals; the other filters choose the headlines that are counted."""
        options, selection = self.read(shapes.SignalOptions), self.select(one_monitor=True)
        groups: dict[str, Collection[str]] = {"open": OPEN, "all": Status.values}
        wanted = groups.get(options["status"], [options["status"]])
        found, testing = finding.find(selection)
        signals = [signal for signal in found if signal.status in wanted]
        results, following = [_counts(signal) for signal in signals], None
        if options["details"] == "true":
            end = options["offset"] + options["limit"]
            results = [_detailed(selection, signal) for signal in signals[options["offset"] : end]]
            if end < len(signals):
                following = replace_query_param(request.build_absolute_uri(), "offset", end)
        return Response(
            {
                **_monitor(selection),
                "count": len(signals),
                "next": following,
                "days": testing._asdict(),
                "message": " ".join(wording.untested(testing)) or None,
                "results": results,
            }
        )


class SignalView(WordedEndpoint):
    @documented(
        "judge_signal",
        {200: shapes.Signal, 403: Refusal, 415: Refusal},
        section=SECTION,
        request=shapes.Verdict,
    )
    def patch(self, request: Request, id: str) -> Response:
        """Acknowledge a signal, dismiss it, or make it new again. Give the filter that it was found under."""
        if not request.user.has_perm(JUDGE):
            self.permission_denied(request)
        verdict = shapes.Verdict(data=request.data)
        verdict.is_valid(raise_exception=True)
        selection = self.select(one_monitor=True)
        for signal in finding.find(selection).signals:
            if signal.id == id:
                finding.mark(
                    selection.monitors[0], signal, verdict.validated_data["status"], signed_in(request)
                )
                return Response(_detailed(selection, signal))
        raise exceptions.NotFound(
            _("There is no such signal. Late news or a correction may have changed it.")
        )


class AtomView(WordedEndpoint):
    @documented(
        "signals_atom",
        {(200, "application/atom+xml"): OpenApiTypes.STR},
        shapes.LanguageOptions,
        section=SECTION,
    )
    def get(self, request: Request) -> HttpResponse:
        """The latest signals that are not dismissed, for a feed reader."""
        self.read(shapes.LanguageOptions)
        selection = self.select(one_monitor=True)
        signals, testing = finding.find(selection)
        feed = atom.feed(selection, [one for one in signals if one.status in OPEN], wording.untested(testing))
        return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


class BriefingView(WordedEndpoint):
    @documented("briefing", shapes.Briefing, shapes.LanguageOptions, section=SECTION)
    def get(self, request: Request) -> Response:
        """The week of `from` or `to`, or the last with news, for the nation or one province."""
        self.read(shapes.LanguageOptions)
        selection = self.select(one_monitor=True)
        week, province, total, document = briefing.write(selection)
        reply = {
            **_monitor(selection),
            "from": week.first,
            "to": week.last,
            "province": province,
            "total": total,
        }
        if request.user.has_perm(SEND):
            reply["recipients"] = _recipients(selection).count()
        return Response(reply | document._asdict() | {"text": document.text()})

    @documented(
        "send_briefing",
        {202: shapes.Sent, 403: Refusal},
        filters=["monitor", "from", "to", "province"],
        section=SECTION,
        request=None,
    )
    def post(self, request: Request) -> Response:
        """E-mail that week's briefing now to the monitor's recipients for that place, in their languages."""
        if not request.user.has_perm(SEND):
            self.permission_denied(request)
        selection = self.select(one_monitor=True)
        if narrowed := briefing.narrowing(selection):
            raise exceptions.ValidationError({narrowed[0]: [_("Only the whole briefing can be e-mailed.")]})
        week, recipients = briefing.week_of(selection), _recipients(selection)
        if reason := outbox.obstacle() or (not recipients and _("Nobody gets the briefing for this place.")):
            raise exceptions.ValidationError({"non_field_errors": [reason]})
        return Response({"recipients": mailing.send_briefing(recipients, week)}, status=202)


def _recipients(selection: HeadlineFilter) -> QuerySet[Recipient]:
    return selection.monitors[0].recipients.filter(briefing=True, province=briefing.province_of(selection))


def _monitor(selection: HeadlineFilter) -> dict[str, Any]:
    return {"monitor": selection.monitors[0].slug, "invented": selection.monitors[0].invented}


def _counts(signal: Signal) -> dict[str, Any]:
    return {
        "id": signal.id,
        "province": signal.province,
        "start": signal.period.first,
        "end": signal.period.last,
        "observed": signal.observed,
        "expected": round(signal.expected, 2),
        "p_value": float(f"{signal.chance:.2g}"),
        "status": signal.status,
        "days": [day._asdict() | {"expected": round(day.expected, 2)} for day in signal.days],
        "summary": wording.summary(signal),
    }


def _detailed(selection: HeadlineFilter, signal: Signal) -> dict[str, Any]:
    return _counts(signal) | {"before": signal.before} | evidence.of(selection, signal)._asdict()
