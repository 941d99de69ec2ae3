from django.urls import URLPattern, path

from apps.dashboard.views import Page

pages = [
    path("labels/", Page.as_view(template_name="dashboard/base.html"), name="labels"),
]
api: list[URLPattern] = []
staff: list[URLPattern] = []
