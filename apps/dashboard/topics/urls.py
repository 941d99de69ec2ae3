from django.urls import URLPattern, path

from apps.dashboard.views import Page

pages = [
    path("topics/", Page.as_view(template_name="dashboard/base.html"), name="topics"),
]
api: list[URLPattern] = []
staff: list[URLPattern] = []
