from django.contrib import admin
from django.utils.translation import gettext_lazy as _


class StaffSite(admin.AdminSite):
    site_header = site_title = "newsmonitor"
    index_title = _("Overview")
