from django.contrib import admin
from django.urls import include, path

from apps.dashboard.health import health

urlpatterns = [
    path("healthz", health, name="health"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("apps.dashboard.api.urls")),
    path("", include("apps.dashboard.urls")),
]
