from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.geo.gazetteer import Location
from apps.geo.spelling import fold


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


class PlaceQuerySet(models.QuerySet["Place"]):
    def taught(self) -> dict[str, Location | None]:
        """What `Resolver` takes. A miss of Nominatim's is left out: it does not mean "no place"."""
        answers = self.exclude(origin=Place.Origin.NOMINATIM, province=None)
        return {
            name: Location(province, regency) if province else None
            for name, province, regency in answers.values_list("name", "province", "regency")
        }


class Place(models.Model):
    """A name learnt beyond the gazetteer. One without a province places nothing."""

    class Origin(models.TextChoices):
        STAFF = "staff", _("staff")
        NOMINATIM = "nominatim", "Nominatim"

    spelling = models.CharField(
        _("name"),
        max_length=100,
        default="",
        help_text=_("As headlines write it. Case and spaces do not matter."),
    )
    name = models.CharField(_("looked up as"), max_length=200, unique=True, editable=False)
    province = models.ForeignKey(
        Province,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("province"),
        help_text=_("Leave empty if this name should place no headline."),
    )
    regency = models.ForeignKey(
        Regency, models.PROTECT, null=True, blank=True, verbose_name=_("regency or city")
    )
    origin = models.CharField(_("origin"), max_length=10, choices=Origin, default=Origin.STAFF)

    objects = PlaceQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = _("place")
        verbose_name_plural = _("places")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(regency=None) | models.Q(province__isnull=False),
                name="place_regency_has_province",
            )
        ]

    def __str__(self) -> str:
        return self.spelling or self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name = self.name or fold(self.spelling)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.regency:
            self.province = self.province or self.regency.province
            if self.province != self.regency.province:
                message = _("%(regency)s is in %(province)s.")
                raise ValidationError(
                    {"regency": message % {"regency": self.regency, "province": self.regency.province}}
                )
        if self.spelling and not self.name:
            key = fold(self.spelling)
            if not 0 < len(key) <= 200:
                raise ValidationError({"spelling": _("This is not a name that a headline could hold.")})
            if known := Place.objects.filter(name=key).first():
                raise ValidationError({"spelling": _("Already listed as “%s”. Change that one.") % known})


class NominatimPause(models.Model):
    """One row: when Nominatim may be asked again, by any worker and after any restart."""

    until = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.until)
