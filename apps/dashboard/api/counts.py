"""The endpoints that count."""

from rest_framework.request import Request
from rest_framework.response import Response

from apps.dashboard import figures, monitors
from apps.dashboard.api import shapes
from apps.dashboard.api.endpoint import Endpoint, documented
from apps.dashboard.api.options import IntervalOptions, RankingOptions


class MonitorsView(Endpoint):
    @documented("monitors", shapes.Monitors, filters=(), section="Monitors")
    def get(self, request: Request) -> Response:
        """The subjects that you may see."""
        return Response({"results": monitors.overview(request.user)})


class MapView(Endpoint):
    @documented("map", shapes.Map)
    def get(self, request: Request) -> Response:
        """Counts for all 38 provinces. A headline in two provinces counts in both, and once in the total."""
        return Response(figures.map_figures(self.select(one_monitor=True)))


class TimelineView(Endpoint):
    @documented("timeline", shapes.Timeline, IntervalOptions)
    def get(self, request: Request) -> Response:
        """Counts for every day, week or month. `coverage` tells a gap from a time without news."""
        grain = self.read(IntervalOptions)["interval"]
        return Response(figures.timeline_figures(self.select(one_monitor=True), grain))


class PeakView(Endpoint):
    @documented("peak", shapes.Peak, IntervalOptions)
    def get(self, request: Request) -> Response:
        """The most that any province has in any one day, week or month: the top of a legend for them all."""
        grain = self.read(IntervalOptions)["interval"]
        return Response(figures.peak_figures(self.select(one_monitor=True), grain))


class RegenciesView(Endpoint):
    @documented("regencies", shapes.Regencies, RankingOptions)
    def get(self, request: Request) -> Response:
        """Counts for the regencies and cities that the headlines name, largest first."""
        limit = self.read(RankingOptions).get("limit")
        return Response({"results": figures.regency_figures(self.select(one_monitor=True))[:limit]})


class OutletsView(Endpoint):
    @documented("media", shapes.Outlets, RankingOptions)
    def get(self, request: Request) -> Response:
        """The outlets of the headlines that `headlines/` lists, with their counts, largest first."""
        limit = self.read(RankingOptions).get("limit")
        return Response({"results": figures.outlet_figures(self.select(), limit)})
