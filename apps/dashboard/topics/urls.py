from django.urls import URLPattern, path

from apps.dashboard.topics.api import SearchView, SimilarView, TopicsView
from apps.dashboard.views import Page

pages = [
    path("topics/", Page.as_view(template_name="dashboard/topics.html"), name="topics"),
]
api = [
    path("topics/", TopicsView.as_view(), name="topics"),
    path("search/", SearchView.as_view(), name="search"),
    path("headlines/<int:id>/similar/", SimilarView.as_view(), name="similar"),
]
staff: list[URLPattern] = []
