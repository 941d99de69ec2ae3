from django.contrib.admin import apps


class StaffConfig(apps.AdminConfig):
    default_site = "apps.dashboard.staff.site.StaffSite"
