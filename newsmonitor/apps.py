from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class NewsmonitorConfig(AppConfig):
    name = "newsmonitor"

    def ready(self) -> None:
        from django_q.conf import Conf

        from newsmonitor.housekeeping import seed

        # Signed with SECRET_KEY, one machine's tasks would be dropped by another that has its own. The
        # signature guards nothing here: whoever can write to the queue can write an unsigned schedule.
        Conf.SECRET_KEY = "newsmonitor tasks"

        # An app with no models is sent no post_migrate of its own.
        post_migrate.connect(seed, sender=apps.get_app_config("django_q"))
