from django.urls import path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView

from apps.dashboard.api import counts, endpoint, headlines
from apps.dashboard.api.docs import DocsView
from apps.dashboard.api.throttle import Allowance
from apps.dashboard.sets import urls as sets
from apps.dashboard.signals import urls as signals
from apps.dashboard.topics import urls as topics
from apps.dashboard.words import urls as words

app_name = "api"
urlpatterns = [
    path("monitors/", counts.MonitorsView.as_view(), name="monitors"),
    path("map/", counts.MapView.as_view(), name="map"),
    path("timeline/", counts.TimelineView.as_view(), name="timeline"),
    path("peak/", counts.PeakView.as_view(), name="peak"),
    path("regencies/", counts.RegenciesView.as_view(), name="regencies"),
    path("media/", counts.OutletsView.as_view(), name="media"),
    path("headlines/", headlines.HeadlinesView.as_view(), name="headlines"),
    path("headlines.csv", headlines.ExportView.as_view(), name="export"),
    path("headlines/<int:id>/", headlines.HeadlineView.as_view(), name="headline"),
    *sets.api,
    *signals.api,
    *topics.api,
    *words.api,
    path("schema/", SpectacularAPIView.as_view(throttle_classes=[Allowance]), name="schema"),
    path("docs/", DocsView.as_view(url_name="api:schema"), name="docs"),
    path("", RedirectView.as_view(pattern_name="api:docs")),
    re_path(r"^.+/\Z", endpoint.unknown),  # Keep this last.
]
