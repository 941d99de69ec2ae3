from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save
from django.utils.translation import gettext_lazy as _


class AnalysisConfig(AppConfig):
    name = "apps.analysis"
    verbose_name = _("Analysis")

    def ready(self) -> None:
        from apps.analysis.seed import seed
        from apps.analysis.tasks import wake
        from apps.analysis.taught import place_again
        from apps.ingest.events import work_left

        post_migrate.connect(seed, sender=self)
        work_left.connect(wake)
        post_save.connect(place_again, sender="geo.Place")
        post_delete.connect(place_again, sender="geo.Place")
