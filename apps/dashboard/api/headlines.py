"""The endpoints that give headlines, and correct one."""

from collections.abc import Sequence
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from apps.analysis.corrections import correct
from apps.analysis.models import SENTIMENT
from apps.dashboard import changes, export, listing
from apps.dashboard.api import shapes
from apps.dashboard.api.endpoint import Endpoint, documented
from apps.dashboard.api.options import ExportOptions, PageOptions, cursor
from apps.dashboard.api.throttle import Turn
from apps.dashboard.filters import HeadlineFilter
from apps.ingest.models import Membership

CONTEXT = ("monitor", "basis")


class HeadlinesView(Endpoint):
    @documented("headlines", shapes.Headlines, PageOptions, section="Headlines")
    def get(self, request: Request) -> Response:
        """Labelled headlines, newest first. Without `monitor`, of all real monitors that you may see."""
        options = self.read(PageOptions)
        page = self.changed if "updated_since" in options else self.newest
        return Response(page(self.select(), options))

    def newest(self, selection: HeadlineFilter, options: dict[str, Any]) -> dict[str, Any]:
        limit, fold = options["limit"], "fold" in options
        found = listing.positions(selection, options.get("after"), limit + 1, fold=fold)
        results = listing.describe([position.headline for position in found[:limit]], selection)
        if fold:
            listing.count_copies(selection, results)
        return {"next": self.next(found, limit), "results": results}

    def changed(self, selection: HeadlineFilter, options: dict[str, Any]) -> dict[str, Any]:
        # The first page fixes it: a change that commits late may belong on a page already read.
        synced_at = options.get("synced_at") or changes.settled_until()
        limit, after = options["limit"], options.get("after", changes.Change(options["updated_since"], 0))
        found = changes.changes(selection, after, limit + 1)
        ids = list(dict.fromkeys(change.headline for change in found[:limit]))
        kept = set(selection.facts().filter(headline__in=ids).values_list("headline", flat=True))
        return {
            "next": self.next(found, limit, synced_at),
            "results": listing.describe([pk for pk in ids if pk in kept], selection),
            "removed": [pk for pk in ids if pk not in kept],
            "synced_at": synced_at,
        }

    def next(self, found: Sequence[tuple[Any, int]], limit: int, *more: Any) -> str | None:
        if len(found) <= limit:
            return None
        return replace_query_param(
            self.request.build_absolute_uri(), "cursor", cursor(*found[limit - 1], *more)
        )


class ExportView(Endpoint):
    cost = 100

    @documented("headlines_csv", {(200, "text/csv"): OpenApiTypes.STR}, ExportOptions, section="Headlines")
    def get(self, request: Request) -> StreamingHttpResponse:
        """All that `headlines/` lists, as one file."""
        fold, selection = "fold" in self.read(ExportOptions), self.select()
        monitor = selection.asked.get("monitor")
        name = "-".join(map(str, filter(None, ["headlines", monitor and monitor.slug, *selection.bounds])))
        chunks = export.csv_chunks(selection, fold=fold)
        return StreamingHttpResponse(
            Turn(chunks) if export.is_long(selection) else chunks,
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
        )


class HeadlineView(Endpoint):
    @documented("headline", shapes.Headline, filters=CONTEXT, section="Headlines")
    def get(self, request: Request, id: int) -> Response:
        """One headline. One of the sample's needs `monitor=sample`."""
        return self.show(id, self.holding(id))

    @documented(
        "correct_headline",
        {200: shapes.Headline, 403: shapes.Refusal, 415: shapes.Refusal},
        filters=CONTEXT,
        section="Headlines",
        request=shapes.Correction,
    )
    def patch(self, request: Request, id: int) -> Response:
        """Correct a headline, as in the admin. The counts follow at once."""
        if not request.user.has_perm("ingest.change_headline"):
            self.permission_denied(request)
        selection = self.holding(id)
        correction = shapes.Correction(data=request.data)
        correction.is_valid(raise_exception=True)
        words = correction.validated_data
        if words.get(SENTIMENT):
            words[SENTIMENT] = [words[SENTIMENT]]
        correct([id], request.user, words)  # type: ignore[arg-type]
        return self.show(id, selection)

    def holding(self, pk: int) -> HeadlineFilter:
        selection = self.select()
        if not Membership.objects.filter(
            headline=pk, monitor__in=selection.monitors, off_topic=False
        ).exists():
            raise exceptions.NotFound(_("There is no such headline."))
        return selection

    def show(self, pk: int, selection: HeadlineFilter) -> Response:
        for row in listing.describe([pk], selection):
            return Response(row)
        raise exceptions.NotFound(_("There is no such headline."))
