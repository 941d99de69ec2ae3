from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.geo.models import Province, Regency
from apps.ingest.models import Headline

UNRESOLVED = models.Q(kind="PLACE", province=None, foreign=False)


class Entity(models.Model):
    """A name in a headline's title."""

    class Kind(models.TextChoices):
        PLACE = "PLACE", _("place")
        PERSON = "PERSON", _("person")
        ORGANISATION = "ORGANISATION", _("organisation")

    headline = models.ForeignKey(Headline, models.CASCADE, related_name="entities", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    name = models.CharField(_("name"), max_length=200, db_collation="C", help_text=_("As it is looked up."))
    province = models.ForeignKey(
        Province, models.PROTECT, null=True, db_index=False, verbose_name=_("province")
    )
    regency = models.ForeignKey(
        Regency, models.PROTECT, null=True, db_index=False, verbose_name=_("regency or city")
    )
    foreign = models.BooleanField(_("foreign"), default=False)

    class Meta:
        verbose_name = _("entity")
        verbose_name_plural = _("entities")
        constraints = [
            models.UniqueConstraint(fields=["headline", "start"], name="entity_once"),
            models.CheckConstraint(condition=models.Q(start__lt=models.F("end")), name="entity_has_length"),
        ]
        indexes = [
            # The headlines to place again when a name is taught, and the admin's search.
            models.Index(fields=["name"], name="entity_name"),
            # The names that are worth teaching.
            models.Index(fields=["name", "headline"], condition=UNRESOLVED, name="entity_unresolved"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def written(self) -> str:
        return self.headline.title[self.start : self.end]


class Placement(models.Model):
    """What is known of a headline's whereabouts as a whole."""

    headline = models.OneToOneField(Headline, models.CASCADE, primary_key=True)
    foreign = models.BooleanField(_("names only foreign places"), default=False)
    staff_provinces = ArrayField(models.CharField(max_length=5), null=True)

    def __str__(self) -> str:
        return ", ".join(self.staff_provinces or [])


class Basis(models.TextChoices):
    NAMED = "named", _("named in the headline")
    STAFF = "staff", _("placed by staff")
    OUTLET = "outlet", _("the outlet's region")

    @property
    def bit(self) -> int:
        """Its flag in the `basis` of a Fact or Count."""
        return 1 << Basis.values.index(self.value)


class ProvinceTag(models.Model):
    """Why a headline is in a province. Derived by `recount` from entities, outlet and staff's word."""

    headline = models.ForeignKey(Headline, models.CASCADE, related_name="tags", db_index=False)
    province = models.ForeignKey(Province, models.PROTECT, db_index=False, verbose_name=_("province"))
    regency = models.ForeignKey(
        Regency, models.PROTECT, null=True, db_index=False, verbose_name=_("regency or city")
    )
    # Whoever replaces entities recounts in the same transaction, before the constraint is checked.
    entity = models.ForeignKey(Entity, models.DO_NOTHING, null=True, verbose_name=_("entity"))
    basis = models.CharField(_("basis"), max_length=6, choices=Basis)
    removed = models.BooleanField(_("removed by staff"), default=False)

    class Meta:
        verbose_name = _("province tag")
        verbose_name_plural = _("province tags")
        constraints = [
            models.UniqueConstraint(fields=["headline", "province"], name="tag_once"),
            models.CheckConstraint(
                condition=models.Q(basis="named", entity__isnull=False)
                | models.Q(basis__in=["staff", "outlet"], entity=None),
                name="tag_named_by_entity",
            ),
        ]
        # The admin's filters for staff's own tags, which are few among many.
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(removed=True) | models.Q(basis="staff"), name="tag_by_staff"
            )
        ]

    def __str__(self) -> str:
        return self.province_id
