from django.urls import URLPattern, path

from apps.dashboard.signals import api as views
from apps.dashboard.views import Page

pages = [
    path("signals/", Page.as_view(template_name="dashboard/signals.html"), name="signals"),
    path("briefing/", Page.as_view(template_name="dashboard/briefing.html"), name="briefing"),
]
api = [
    path("signals/", views.SignalsView.as_view(), name="signals"),
    path("signals.atom", views.AtomView.as_view(), name="signals_atom"),
    path("signals/<slug:id>/", views.SignalView.as_view(), name="signal"),
    path("briefing/", views.BriefingView.as_view(), name="briefing"),
]
staff: list[URLPattern] = []
