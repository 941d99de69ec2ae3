from django.urls import path

from apps.dashboard import views

urlpatterns = [
    path("", views.Page.as_view(template_name="dashboard/map.html"), name="map"),
    path("method/", views.Method.as_view(), name="method"),
    path("embed/", views.Embed.as_view(), name="embed"),
    path("messages.js", views.Messages.as_view(), name="messages"),
]
