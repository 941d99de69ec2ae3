from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, URLResolver
from django.utils.translation import gettext_lazy as _


class StaffSite(admin.AdminSite):
    """Every command and worker loads this class, so it imports its pages late."""

    site_header = site_title = "newsmonitor"
    index_title = _("Overview")
    index_template = "admin/overview.html"
    enable_nav_sidebar = False  # The tabs take its place, and the lists need its width.

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from apps.dashboard.staff.urls import urlpatterns

        return [*urlpatterns, *super().get_urls()]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """In the order of INSTALLED_APPS, which has ours first."""
        labels = [config.label for config in apps.get_app_configs()]
        return sorted(
            super().get_app_list(request, app_label), key=lambda app: labels.index(app["app_label"])
        )

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        from apps.dashboard.staff import overview

        return super().index(request, overview.context(request) | (extra_context or {}))
