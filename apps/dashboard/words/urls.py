from django.urls import URLPattern, path

from apps.dashboard.views import Page

pages = [
    path("words/", Page.as_view(template_name="dashboard/base.html"), name="words"),
    path("compare/", Page.as_view(template_name="dashboard/base.html"), name="compare"),
]
api: list[URLPattern] = []
staff: list[URLPattern] = []
