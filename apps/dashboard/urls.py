from django.urls import path

from apps.dashboard import views
from apps.dashboard.sets import urls as sets
from apps.dashboard.signals import urls as signals
from apps.dashboard.topics import urls as topics
from apps.dashboard.words import urls as words

urlpatterns = [
    path("", views.Page.as_view(template_name="dashboard/map.html"), name="map"),
    *sets.pages,
    *signals.pages,
    *topics.pages,
    *words.pages,
    path("method/", views.Method.as_view(), name="method"),
    path("embed/", views.Embed.as_view(), name="embed"),
    path("messages.js", views.Messages.as_view(), name="messages"),
]
