"""What the dashboard reads. Only `recount` writes here, but for `Fact.topic`."""

from collections.abc import Collection
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from apps.analysis.models.labels import Sentiment
from apps.analysis.models.topics import Topic
from apps.ingest.models import Credibility, Headline, Media, Monitor

NATION = "ID"


class BitsField(models.TextField):
    def db_type(self, connection: Any) -> str:
        return "varbit"


class Countable(models.Model):
    """The columns that facts and counts share, so that one filter serves both."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(null=True)
    basis = models.SmallIntegerField(help_text="The Basis.bit of each of the tags.")
    foreign = models.BooleanField()
    credibility = models.CharField(max_length=14, db_collation="C", choices=Credibility)
    language = models.CharField(max_length=3, db_collation="C")

    class Meta:
        abstract = True


class Fact(Countable):
    """A labelled headline in a monitor, with all that it can be filtered by."""

    # Counts would go wrong if a headline took its facts with it unseen: delete through `forget`.
    headline = models.ForeignKey(Headline, models.DO_NOTHING, related_name="facts")
    media = models.ForeignKey(
        Media, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    story = models.BigIntegerField()
    sentiment = models.CharField(max_length=8, db_collation="C", choices=Sentiment)
    tags = ArrayField(models.TextField(db_collation="C"), help_text="province:basis")
    regencies = ArrayField(models.TextField(db_collation="C"))
    labels = ArrayField(models.TextField(db_collation="C"), help_text="set:label, but for sentiment.")
    words = SearchVectorField()
    # A topic that a survey has dropped may linger here until the survey ends. It counts as none.
    topic = models.ForeignKey(
        Topic, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    sketch = BitsField(null=True, help_text="Of its vector, for search by meaning.")
    updated_at = models.DateTimeField()

    class Meta:
        indexes = [
            # Lists, newest first: of one monitor, and of all.
            models.Index(fields=["monitor", "day", "headline"], name="fact_listing"),
            models.Index(fields=["day", "headline"], name="fact_listing_all"),
            models.Index(fields=["media", "day"], name="fact_outlet"),
            models.Index(fields=["story", "headline"], name="fact_story"),
            models.Index(
                fields=["topic", "day", "headline"],
                condition=models.Q(topic__isnull=False),
                name="fact_topic",
            ),
            # These hold all that provinces' counts and signals read, to spare them the wide rows.
            models.Index(
                fields=["monitor", "day"],
                include=["tags", "sentiment", "media"],
                condition=models.Q(basis__gt=0),
                name="fact_placed",
            ),
            models.Index(
                fields=["monitor", "day", "story"],
                include=["basis", "tags"],
                condition=models.Q(sentiment=Sentiment.NEGATIVE.value),
                name="fact_negative",
            ),
            # What changed, for mirrors.
            models.Index(fields=["monitor", "updated_at", "headline"], name="fact_changes"),
            # Every search reads the list of entries not yet merged in, so it is kept short.
            GinIndex(
                fields=["words", "tags", "regencies", "labels"], gin_pending_list_limit=512, name="fact_terms"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.headline_id} in {self.monitor_id}"


class Departure(models.Model):
    """A headline that was counted in a monitor and no longer is, so that mirrors can drop it."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="+", db_index=False)
    headline_id = models.BigIntegerField()
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["headline_id", "monitor"], name="departure_once")]
        indexes = [models.Index(fields=["monitor", "updated_at"], name="departure_changes")]

    def __str__(self) -> str:
        return f"{self.headline_id} left {self.monitor_id}"


class CountQuerySet(models.QuerySet["Count"]):
    def of(self, label: str = "", credibility: Collection[str] = ("",)) -> Self:
        """Rows that hold no fact twice for one grain and province."""
        return self.filter(label=label, credibility__in=credibility)


class Count(Countable):
    """How many facts fall on `day`, or in the week or month that starts on it.

    A row with an empty `credibility` sums up the others, so most questions read a fifth as many.
    """

    class Grain(models.TextChoices):
        DAY = "day"
        WEEK = "week"
        MONTH = "month"

    label = models.TextField(db_collation="C", blank=True, help_text="set:label, or empty for all facts.")
    grain = models.CharField(max_length=5, db_collation="C", choices=Grain)
    province = models.CharField(max_length=5, db_collation="C", help_text="A province's code, or NATION.")
    negative = models.IntegerField()
    neutral = models.IntegerField()
    positive = models.IntegerField()

    objects = CountQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[
                    *("monitor", "label", "credibility", "grain", "province", "day"),
                    *("basis", "foreign", "language"),
                ],
                nulls_distinct=False,
                name="count_once",
            )
        ]

    def __str__(self) -> str:
        return f"{self.province} {self.day}"
