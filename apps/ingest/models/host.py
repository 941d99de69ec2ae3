from django.db import models


class Host(models.Model):
    """When a server may next be asked for something, by any worker."""

    name = models.TextField(primary_key=True)
    free_at = models.DateTimeField()
    strikes = models.PositiveIntegerField(default=0, help_text="Failures in a row.")

    def __str__(self) -> str:
        return self.name
