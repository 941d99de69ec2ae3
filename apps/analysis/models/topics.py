from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from apps.ingest.models import Monitor

FEWEST = 200  # different titles, below which groups are mostly chance


class Survey(models.Model):
    """The last search for a monitor's topics."""

    monitor = models.OneToOneField(Monitor, models.CASCADE, primary_key=True, related_name="survey")
    encoder = models.CharField(max_length=64)
    mean = models.BinaryField(help_text="Of the headlines' unit vectors, as float32.")
    headlines = models.IntegerField(help_text="How many the monitor had.")
    enough = models.BooleanField(default=True, help_text="Whether it had enough different titles.")
    finished_at = models.DateTimeField(null=True, help_text="Null until every headline has been sorted.")

    def __str__(self) -> str:
        return str(self.monitor)


class TopicQuerySet(models.QuerySet["Topic"]):
    def with_head(self) -> Self:
        """`head` is the topic that one counts as: the one that it was merged into, or itself."""
        return self.annotate(head=Coalesce("merged_into", "pk", output_field=models.BigIntegerField()))

    def with_parts(self) -> list[int]:
        """The values of `Fact.topic` that count as these topics."""
        merged = Topic.objects.with_head().filter(models.Q(head__in=self.with_head().values("head")))
        return list(merged.values_list("pk", flat=True))

    def with_total(self) -> models.QuerySet[Any]:
        """`total` is its size with that of the topics merged into it."""
        return self.annotate(total=models.F("size") + models.Sum("parts__size", default=0))

    def heads(self) -> Self:
        return self.filter(merged_into=None)

    def unhidden(self) -> Self:
        """Merged ones too. Such a one is hidden or not with the topic that it was merged into."""
        return self.filter(models.Q(merged_into=None, hidden=False) | models.Q(merged_into__hidden=False))

    def edited(self) -> Self:
        """Those that staff have named, hidden or merged."""
        heads = Topic.objects.filter(merged_into=models.OuterRef("pk"))
        untouched = models.Q(~models.Exists(heads), staff_name="", hidden=False, merged_into=None)
        return self.exclude(untouched)


class Topic(models.Model):
    """A cluster of a monitor's headlines. `Fact.topic` says which they are."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="topics", verbose_name=_("monitor"))
    found_name = models.TextField(_("name from its words"), blank=True)
    words = ArrayField(models.TextField(), verbose_name=_("words"))
    typical = ArrayField(models.BigIntegerField(), default=list, help_text="Headlines, most typical first.")
    size = models.IntegerField(default=0, help_text="Its headlines at the last survey.")
    centre = models.BinaryField(help_text="The mean of its headlines' unit vectors, as float32.")
    terms = models.JSONField(default=dict, help_text="How strongly each word draws a headline to it.")

    staff_name = models.CharField(
        _("name"), max_length=100, blank=True, help_text=_("Leave it empty to name it by its words.")
    )
    hidden = models.BooleanField(
        _("hidden"), default=False, help_text=_("Its headlines still count, but it is shown nowhere.")
    )
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="parts", verbose_name=_("merged into")
    )

    objects = TopicQuerySet.as_manager()

    class Meta:
        verbose_name = _("topic")
        verbose_name_plural = _("topics")

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.staff_name or self.found_name or ", ".join(self.words[:3]) or f"#{self.pk}"
