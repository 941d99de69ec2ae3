from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.models.labels import LabelSet
from apps.ingest.models import Headline

HEAD_VERSION = "head-"


class Origin(models.TextChoices):
    """Where an example came from. Of two that disagree, the one listed first stands."""

    STAFF = "staff", _("staff")
    FILE = "file", _("file")
    WEAK_FILE = "weak_file", _("file, weak")
    TOPIC = "topic", _("topic branch, weak")

    @property
    def weak(self) -> bool:
        """No person read the text, so a model may learn from the label but is never scored on it."""
        return self in (Origin.WEAK_FILE, Origin.TOPIC)


class ExampleSource(models.Model):
    """A file or a branch of topics that gave a set some examples. Staff's own are in Label."""

    set = models.ForeignKey(LabelSet, models.CASCADE, related_name="sources")
    origin = models.CharField(max_length=9, choices=Origin)
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("source of examples")
        verbose_name_plural = _("sources of examples")

    def __str__(self) -> str:
        return self.name


class AddedExample(models.Model):
    """A file's text, or a branch's headline, with its labels."""

    source = models.ForeignKey(ExampleSource, models.CASCADE, related_name="examples")
    text = models.TextField(blank=True)
    headline = models.ForeignKey(Headline, models.CASCADE, null=True, related_name="+")
    values = ArrayField(models.SlugField())

    def __str__(self) -> str:
        return ", ".join(self.values)


class Head(models.Model):
    """A light head for a label set. At most one is in use; without one, the shipped model answers."""

    class State(models.TextChoices):
        WAITING = "waiting"
        FITTED = "fitted"
        FAILED = "failed"

    set = models.ForeignKey(LabelSet, models.CASCADE, related_name="heads")
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    problem = models.TextField(blank=True)
    encoder = models.CharField(max_length=64, blank=True, help_text="It works on no other's output.")
    weights = models.BinaryField(help_text="Plain arrays in NumPy's format.")
    fitted_on = ArrayField(models.BigIntegerField(), default=list, help_text="Keys of examples, not weak.")
    report = models.JSONField(default=dict)
    rival = models.BigIntegerField(null=True, help_text="The head that was in use when it was scored.")
    renews = models.BooleanField(default=False, help_text="Fitted unasked, because the encoder changed.")
    adopted = models.BooleanField(default=False)
    adopted_at = models.DateTimeField(null=True, help_text="Kept when replaced, and cleared by a roll-back.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=10, default="en", help_text="Of whoever asked, for `problem`.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("trained model")
        verbose_name_plural = _("trained models")
        constraints = [
            models.UniqueConstraint(fields=["set"], condition=models.Q(adopted=True), name="one_head_in_use"),
            models.UniqueConstraint(
                fields=["set"], condition=models.Q(state="waiting"), name="one_head_waits"
            ),
        ]

    def __str__(self) -> str:
        return gettext("Model %d") % self.pk

    @property
    def version(self) -> str:
        return f"{HEAD_VERSION}{self.pk}"
