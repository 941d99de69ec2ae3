from django.db import models

from apps.ingest.models import Headline


class Claim(models.Model):
    """A headline that one open review queue holds, so that no other is handed it."""

    # No constraint: a claim soon lapses, and must never make a merge or a deletion fail.
    headline = models.OneToOneField(Headline, models.DO_NOTHING, primary_key=True, db_constraint=False)
    holder = models.UUIDField(help_text="A browser tab, since people may share an account.")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.headline_id} until {self.until}"
