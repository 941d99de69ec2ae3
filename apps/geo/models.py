from django.db import models
from django.utils.translation import gettext_lazy as _


class Province(models.Model):
    code = models.CharField(_("code"), primary_key=True, max_length=5, help_text="ISO 3166-2")
    name = models.CharField(_("name"), max_length=40, unique=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("province")
        verbose_name_plural = _("provinces")

    def __str__(self) -> str:
        return self.name


class Regency(models.Model):
    """A regency (kabupaten) or city (kota)."""

    code = models.CharField(_("code"), primary_key=True, max_length=5)
    name = models.CharField(_("name"), max_length=60)
    province = models.ForeignKey(
        Province, models.PROTECT, related_name="regencies", verbose_name=_("province")
    )

    class Meta:
        ordering = ["name"]
        verbose_name = _("regency or city")
        verbose_name_plural = _("regencies and cities")

    def __str__(self) -> str:
        return self.name


class Place(models.Model):
    """A name learnt beyond the gazetteer. One without a province places nothing."""

    class Origin(models.TextChoices):
        STAFF = "staff", _("staff")
        NOMINATIM = "nominatim", "Nominatim"

    name = models.CharField(_("name"), max_length=200, unique=True)
    province = models.ForeignKey(Province, models.PROTECT, null=True, blank=True, verbose_name=_("province"))
    regency = models.ForeignKey(
        Regency, models.PROTECT, null=True, blank=True, verbose_name=_("regency or city")
    )
    origin = models.CharField(_("origin"), max_length=10, choices=Origin, default=Origin.STAFF)

    class Meta:
        verbose_name = _("place")
        verbose_name_plural = _("places")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(regency=None) | models.Q(province__isnull=False),
                name="place_regency_has_province",
            )
        ]

    def __str__(self) -> str:
        return self.name
