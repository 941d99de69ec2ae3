from django.urls import URLPattern, path

from apps.dashboard.views import Page
from apps.dashboard.words.api import CompareView, EntitiesView, NamesView, WordsView

pages = [
    path("words/", Page.as_view(template_name="dashboard/words.html"), name="words"),
    path("compare/", Page.as_view(template_name="dashboard/compare.html"), name="compare"),
]
api = [
    path("words/", WordsView.as_view(), name="words"),
    path("entities/", EntitiesView.as_view(), name="entities"),
    path("names/", NamesView.as_view(), name="names"),
    path("compare/", CompareView.as_view(), name="compare"),
]
staff: list[URLPattern] = []
