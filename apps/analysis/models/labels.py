import uuid
from collections.abc import Iterable
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.learning import rarity
from apps.ingest.models import Headline, Monitor

SENTIMENT = "sentiment"
STANCE = "stance"
SHIPPED_SETS = (SENTIMENT, STANCE, "concerns")


class Sentiment(models.TextChoices):
    NEGATIVE = "negative", _("negative")
    NEUTRAL = "neutral", _("neutral")
    POSITIVE = "positive", _("positive")


class LabelSetQuerySet(models.QuerySet["LabelSet"]):
    def asked_in(self, monitors: models.QuerySet[Monitor] | list[Monitor]) -> Self:
        """Sentiment comes first."""
        asked = self.filter(models.Q(slug=SENTIMENT) | models.Q(monitors__in=monitors)).distinct()
        return asked.order_by(models.Case(models.When(slug=SENTIMENT, then=0)), "multi", "name")

    def visible_to(self, user: User | AnonymousUser) -> Self:
        return self.asked_in(Monitor.objects.visible_to(user))

    def shown(self, user: User | AnonymousUser, monitors: Iterable[Monitor]) -> dict[str, list[str]]:
        """The labels that the API may give the user, by set. Sentiment has a column of its own."""
        asked = (
            self.filter(monitors__in=monitors).exclude(slug=SENTIMENT).distinct().order_by("multi", "slug")
        )
        return {each.slug: labels for each in asked if (labels := each.labels_for(user))}


class LabelSet(models.Model):
    """A question asked of headlines. Sentiment is asked in every monitor, the others in those named."""

    slug = models.SlugField(_("slug"), primary_key=True)
    name = models.CharField(_("name"), max_length=100)
    labels = ArrayField(models.SlugField(), verbose_name=_("labels"))
    multi = models.BooleanField(_("several labels to a text"), default=False)
    monitors = models.ManyToManyField(Monitor, related_name="label_sets", verbose_name=_("monitors"))
    names = models.JSONField(default=dict, editable=False, help_text="What each label is called.")
    scored = ArrayField(
        models.SlugField(),
        default=list,
        editable=False,
        help_text="Those that the head in use was scored on.",
    )
    relabel_below = models.BigIntegerField(
        null=True, editable=False, help_text="Headlines under this id may have the answer of an earlier head."
    )

    objects = LabelSetQuerySet.as_manager()

    class Meta:
        verbose_name = _("label set")
        verbose_name_plural = _("label sets")

    def __str__(self) -> str:
        return gettext(self.name)

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each label, with its name in the reader's language where there is one."""
        return [(label, gettext(self.names.get(label, label))) for label in self.labels]

    @property
    def shipped(self) -> bool:
        return self.slug in SHIPPED_SETS

    @property
    def public_labels(self) -> list[str]:
        """A label too rare to score is kept from the public, since nobody can say how often it is right."""
        scored = {*self.scored, *rarity.scored_as_shipped(self.slug)}
        return [label for label in self.labels if label in scored or self.slug == SENTIMENT]

    def labels_for(self, user: User | AnonymousUser) -> list[str]:
        return self.labels if user.is_authenticated else self.public_labels


class LabelQuerySet(models.QuerySet["Label"]):
    def overruled(self) -> Self:
        model = models.F("model_values")
        answered = self.filter(staff_values__isnull=False, model_values__isnull=False)
        return answered.exclude(staff_values__contains=model, staff_values__contained_by=model)


class Label(models.Model):
    """A headline's answer to a label set. The model's and staff's are kept apart, and staff's wins."""

    headline = models.ForeignKey(Headline, models.CASCADE, related_name="labels", db_index=False)
    set = models.ForeignKey(LabelSet, models.CASCADE, related_name="answers", db_index=False)
    model_values = ArrayField(models.SlugField(), null=True)
    confidence = models.FloatField(_("confidence"), null=True)
    version = models.CharField(_("model version"), max_length=64, blank=True)
    staff_values = ArrayField(models.SlugField(), null=True)
    values = models.GeneratedField(
        expression=Coalesce("staff_values", "model_values"),
        output_field=ArrayField(models.SlugField(), null=True),
        db_persist=True,
    )

    objects = LabelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["headline", "set"], name="label_once"),
            models.CheckConstraint(condition=models.Q(confidence__range=(0, 1)), name="label_confidence"),
        ]
        indexes = [
            # The review queue, least confident first.
            models.Index(
                fields=["set", "confidence"], condition=models.Q(staff_values=None), name="label_doubtful"
            ),
            # What staff have labelled: few rows among many.
            models.Index(
                fields=["set", "headline"],
                condition=models.Q(staff_values__isnull=False),
                name="label_by_staff",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.set_id}: {', '.join(self.values or [])}"


class Embedding(models.Model):
    """The encoder's unit vector for a headline, times 127, as int8."""

    headline = models.OneToOneField(Headline, models.CASCADE, primary_key=True)
    encoder = models.CharField(max_length=64)
    vector = models.BinaryField()
    scores = models.BinaryField(
        null=True, help_text="The model's own, as float32, so that changing heads needs no second pass."
    )

    def __str__(self) -> str:
        return self.encoder


class Correction(models.Model):
    """One change by staff. `before` and `after` are staff's own word, or null where the model's stands."""

    class Via(models.TextChoices):
        ADMIN = "admin", _("form")
        BULK = "bulk", _("bulk action")
        QUEUE = "queue", _("review queue")
        API = "api", "API"
        REVERT = "revert", _("revert")

    headline = models.ForeignKey(
        Headline, models.CASCADE, related_name="corrections", verbose_name=_("headline")
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, verbose_name=_("user"))
    field = models.CharField(_("field"), max_length=80)
    before = models.JSONField(_("before"), null=True)
    after = models.JSONField(_("after"), null=True)
    at = models.DateTimeField(_("time"), auto_now_add=True)
    via = models.CharField(_("made by"), max_length=6, choices=Via, default=Via.ADMIN)
    batch = models.UUIDField(
        _("edit"), default=uuid.uuid4, db_index=True, help_text="Shared by changes that were made at once."
    )

    class Meta:
        verbose_name = _("correction")
        verbose_name_plural = _("corrections")

    def __str__(self) -> str:
        return f"{self.field}: {self.before} → {self.after}"


class Audit(models.Model):
    """A headline drawn at random to score the model on. Never fit a model on staff's answer to it."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="+", db_index=False)
    set = models.ForeignKey(LabelSet, models.CASCADE, related_name="+", db_index=False)
    headline = models.ForeignKey(Headline, models.CASCADE, related_name="audits")

    class Meta:
        verbose_name = _("audited headline")
        verbose_name_plural = _("audited headlines")
        constraints = [models.UniqueConstraint(fields=["monitor", "set", "headline"], name="audit_once")]

    def __str__(self) -> str:
        return f"{self.set_id}: {self.headline_id}"
