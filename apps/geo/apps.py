from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class GeoConfig(AppConfig):
    name = "apps.geo"
    verbose_name = _("Places")

    def ready(self) -> None:
        from apps.geo.seed import seed

        post_migrate.connect(seed, sender=self)
