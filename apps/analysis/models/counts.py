"""What the dashboard reads. Only `recount` writes here."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from apps.analysis.models.labels import Sentiment
from apps.ingest.models import Credibility, Headline, Media, Monitor

NATION = "ID"


class Countable(models.Model):
    """The columns that facts and counts share, so that one filter serves both."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(null=True)
    province = models.CharField(max_length=5, db_collation="C", help_text="A province's code, or NATION.")
    sentiment = models.CharField(max_length=8, db_collation="C", choices=Sentiment)
    credibility = models.CharField(max_length=14, db_collation="C", choices=Credibility)
    basis = models.SmallIntegerField(help_text="A tag's Basis.bit; for the nation, those of all tags.")
    foreign = models.BooleanField()

    class Meta:
        abstract = True


class Fact(Countable):
    """A labelled headline in a monitor: one row for the nation, and one for each of its provinces."""

    # Counts would go wrong if a headline took its facts with it unseen: delete through `forget`.
    headline = models.ForeignKey(Headline, models.DO_NOTHING, related_name="facts")
    media = models.ForeignKey(
        Media, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    story = models.BigIntegerField()
    regencies = ArrayField(models.CharField(max_length=5))
    labels = ArrayField(models.TextField(), help_text="set:label, for the monitor's other label sets.")
    updated_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["monitor", "province", "day", "headline"], name="fact_listing")]

    def __str__(self) -> str:
        return f"{self.headline_id} in {self.province}"


class Count(Countable):
    """How many facts fall on `day`, or in the month that starts on it."""

    class Grain(models.TextChoices):
        DAY = "day"
        MONTH = "month"

    grain = models.CharField(max_length=5, db_collation="C", choices=Grain)
    n = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[
                    "monitor",
                    "grain",
                    "day",
                    "province",
                    "sentiment",
                    "credibility",
                    "basis",
                    "foreign",
                ],
                nulls_distinct=False,
                name="count_once",
            )
        ]

    def __str__(self) -> str:
        return f"{self.province} {self.day}: {self.n}"
