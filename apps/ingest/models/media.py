from django.db import models
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext_lazy as _

from apps.geo.models import Province


class Credibility(models.TextChoices):
    FACTUAL = "factual", _("verified and factual")
    ADMINISTRATIVE = "administrative", _("verified administratively")
    UNVERIFIED = "unverified", _("unverified")
    GOVERNMENT = "government", _("government")
    UNKNOWN = "unknown", _("unknown")


class Media(models.Model):
    """An outlet."""

    host = models.CharField(
        _("host"), max_length=253, blank=True, help_text=_("Empty for an outlet known only by name.")
    )
    name = models.CharField(_("name"), max_length=200)
    listed_level = models.CharField(
        _("level by Dewan Pers"), max_length=14, choices=Credibility, default=Credibility.UNKNOWN
    )
    staff_level = models.CharField(_("level by staff"), max_length=14, choices=Credibility, blank=True)
    credibility = models.GeneratedField(
        expression=Coalesce(NullIf("staff_level", models.Value("")), "listed_level"),
        output_field=models.CharField(max_length=14, choices=Credibility),
        db_persist=True,
        verbose_name=_("credibility"),
    )
    province = models.ForeignKey(
        Province,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("province"),
        help_text=_("For a regional outlet only."),
    )
    invented = models.BooleanField(_("invented"), default=False, db_default=False, editable=False)

    class Meta:
        verbose_name = _("outlet")
        verbose_name_plural = _("outlets")
        constraints = [
            models.UniqueConstraint(
                fields=["host", "invented"], condition=~models.Q(host=""), name="media_host_once"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Listing(models.Model):
    """An entry of the Dewan Pers list. It outlives the outlet's own row, which staff may delete."""

    key = models.CharField(
        primary_key=True, max_length=253, help_text="A host, or a folded name, which has no dot."
    )
    level = models.CharField(max_length=14, choices=Credibility)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(level__in=["factual", "administrative"]), name="listing_is_verified"
            )
        ]

    def __str__(self) -> str:
        return self.key


class Milestone(models.Model):
    """When something last happened, for events that leave no other lasting trace."""

    class Event(models.TextChoices):
        COMPLETE_LIST = "complete-list", "a complete Dewan Pers list was loaded"
        SAMPLE = "sample", "the sample was loaded"

    event = models.CharField(primary_key=True, max_length=20, choices=Event)
    at = models.DateTimeField(auto_now=True)
    rows = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.get_event_display()
