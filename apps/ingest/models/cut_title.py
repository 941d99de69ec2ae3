from django.db import models
from django.utils import timezone

from apps.ingest.models.headline import Headline


class CutTitle(models.Model):
    """A headline whose title came cut off. When mending is given up, the row stays, never due."""

    headline = models.OneToOneField(Headline, models.CASCADE, primary_key=True, related_name="+")
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, default=timezone.now)

    def __str__(self) -> str:
        return str(self.headline)
