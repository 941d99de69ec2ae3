from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

SET_ASIDE_AFTER = 10


class FeedQuerySet(models.QuerySet["Feed"]):
    def set_aside(self) -> Self:
        return self.filter(enabled=True, failures__gte=SET_ASIDE_AFTER)


class Feed(models.Model):
    """An outlet's RSS or Atom feed, fetched once for all monitors."""

    name = models.CharField(_("outlet"), max_length=200)
    url = models.URLField("URL", max_length=2000, unique=True, validators=[URLValidator(["http", "https"])])
    language = models.CharField(_("language"), max_length=3, default="id", help_text=_("Such as id or en."))
    enabled = models.BooleanField(_("enabled"), default=True)

    etag = models.TextField(editable=False)
    last_modified = models.TextField(editable=False)
    tried_at = models.DateTimeField(_("last tried"), null=True, editable=False)
    answered_at = models.DateTimeField(_("last answered"), null=True, editable=False)
    starts = ArrayField(
        models.DateField(),
        default=list,
        editable=False,
        help_text="Days on which it began to give news, or began again.",
    )
    failures = models.PositiveIntegerField(_("failures in a row"), default=0, editable=False)
    failure = models.TextField(_("last failure"), blank=True, editable=False)

    objects = FeedQuerySet.as_manager()

    class Meta:
        ordering = ["name", "url"]
        verbose_name = _("feed")
        verbose_name_plural = _("feeds")

    def __str__(self) -> str:
        return self.name

    @property
    def set_aside(self) -> bool:
        return self.failures >= SET_ASIDE_AFTER
