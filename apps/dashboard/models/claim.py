from django.db import models

from apps.ingest.models import Headline


class Claim(models.Model):
    """A headline that one open review queue holds, so that no other is handed it."""

    headline = models.OneToOneField(Headline, models.CASCADE, primary_key=True)
    holder = models.UUIDField(help_text="A browser tab, since people may share an account.")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.headline_id} until {self.until}"
