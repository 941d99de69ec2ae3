from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class AnalysisConfig(AppConfig):
    name = "apps.analysis"
    verbose_name = _("Analysis")

    def ready(self) -> None:
        from apps.analysis.seed import seed

        post_migrate.connect(seed, sender=self)
