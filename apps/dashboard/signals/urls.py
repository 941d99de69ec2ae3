from django.urls import URLPattern, path

from apps.dashboard.views import Page

pages = [
    path("signals/", Page.as_view(template_name="dashboard/base.html"), name="signals"),
    path("briefing/", Page.as_view(template_name="dashboard/base.html"), name="briefing"),
]
api: list[URLPattern] = []
staff: list[URLPattern] = []
