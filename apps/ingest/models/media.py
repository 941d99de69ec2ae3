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

    host = models.CharField(_("host"), max_length=253, unique=True)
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

    class Meta:
        verbose_name = _("outlet")
        verbose_name_plural = _("outlets")

    def __str__(self) -> str:
        return self.name
