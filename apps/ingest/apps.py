from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class IngestConfig(AppConfig):
    name = "apps.ingest"
    verbose_name = _("Collection")

    def ready(self) -> None:
        from apps.ingest.seed import seed

        post_migrate.connect(seed, sender=self)
