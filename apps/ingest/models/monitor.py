from typing import Any, Self

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.geo.models import Province
from apps.ingest.keywords import Matcher, parse
from apps.ingest.models.feed import Feed
from newsmonitor.errors import UserError

SAMPLE = "sample"
# The fields that decide which news a monitor gets.
SEARCH = ("keywords", "exclusions", "edition", "home_province")


def validate_keywords(text: str) -> None:
    try:
        if not parse(text):
            raise ValidationError(_("There is no word here."))
    except UserError as error:
        raise ValidationError(str(error)) from error


class MonitorQuerySet(models.QuerySet["Monitor"]):
    def visible_to(self, user: User | AnonymousUser) -> Self:
        return self if user.has_perm("ingest.view_monitor") else self.filter(public=True)

    def real(self) -> Self:
        return self.exclude(slug=SAMPLE)

    def collecting(self) -> Self:
        """Those that take news from Google and the feeds, and not only from files."""
        return self.real().exclude(keywords="")


class Monitor(models.Model):
    """A subject to follow."""

    name = models.CharField(_("name"), max_length=100)
    slug = models.SlugField(_("slug"), unique=True)
    public = models.BooleanField(_("public"), default=False, help_text=_("Anyone can see its headlines."))
    keywords = models.TextField(
        _("keywords"),
        blank=True,
        validators=[validate_keywords],
        help_text=_(
            "One word or phrase to a line. vaksin also finds divaksin and vaksinasi; "
            '"campak" in quotes finds only that form; covid AND vaksin needs both. '
            "Leave it empty for a monitor that is filled from files."
        ),
    )
    exclusions = models.TextField(
        _("exclusions"),
        blank=True,
        validators=[validate_keywords],
        help_text=_("Written like keywords. A title that holds one is left out."),
    )
    edition = models.CharField(
        _("Google News edition"),
        max_length=10,
        default="ID:id",
        validators=[
            RegexValidator(
                r"^[A-Z]{2}:[a-z]{2,3}(-\w+)?\Z", _("Give a country and a language, such as ID:id.")
            )
        ],
        help_text=_("A country and a language, such as ID:id or IN:en."),
    )
    interval = models.PositiveIntegerField(
        _("minutes between collections"),
        null=True,
        blank=True,
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(366 * 24 * 60)],
        help_text=_("Empty to search Google News only on request."),
    )
    watched_names = models.TextField(
        _("names to watch"),
        blank=True,
        help_text=_(
            "One to a line, with any other spellings after commas: Janssen, Johnson & Johnson. "
            "The first 50 are shown."
        ),
    )
    home_province = models.ForeignKey(
        Province,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("home province"),
        help_text=_("Google News is also searched with the names of this province and its regencies."),
    )

    keyword_changes = ArrayField(
        models.DateTimeField(), default=list, editable=False, help_text="When its search changed."
    )
    round_at = models.DateTimeField(null=True, editable=False, help_text="When new days were last asked for.")
    collected_at = models.DateTimeField(_("last collection"), null=True, editable=False)
    failure = models.TextField(
        _("last failure"), blank=True, editable=False, help_text="Empty after a success."
    )
    retry_at = models.DateTimeField(_("next try"), null=True, editable=False)

    objects = MonitorQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("monitor")
        verbose_name_plural = _("monitors")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        stored = Monitor.objects.filter(pk=self.pk)
        changed = stored.exclude(**{name: getattr(self, name) for name in SEARCH}).exists()
        if changed or self._state.adding:
            # What the feeds hold now may match, though they have not changed.
            Feed.objects.exclude(etag="", last_modified="").update(etag="", last_modified="")
        super().save(*args, **kwargs)
        if changed:
            self.keyword_changes = [*self.keyword_changes, timezone.now()]
            stored.update(keyword_changes=self.keyword_changes)

    @property
    def invented(self) -> bool:
        return self.slug == SAMPLE

    @property
    def language(self) -> str:
        return self.edition.partition(":")[2].partition("-")[0]

    def matcher(self) -> Matcher:
        return Matcher(self.keywords, self.exclusions, self.language)


class Coverage(models.Model):
    """How much of a monitor's day one source gave. A day with no row was not collected."""

    class Source(models.TextChoices):
        GOOGLE = "google", "Google News"
        FEEDS = "feeds", _("feeds")
        FILE = "file", _("file")

    class Status(models.TextChoices):
        COMPLETE = "complete", _("complete")
        INCOMPLETE = "incomplete", _("incomplete")
        MISSED = "missed", _("missed")

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="coverage", db_index=False)
    source = models.CharField(_("source"), max_length=10, choices=Source)
    day = models.DateField(_("day"))
    status = models.CharField(_("status"), max_length=10, choices=Status)
    checked_at = models.DateTimeField(null=True, help_text="When the source last answered for this day.")
    owed = models.BooleanField(db_default=False, default=False, help_text="Waits to be searched.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["monitor", "day", "source"], name="coverage_once")]

    def __str__(self) -> str:
        return f"{self.day} {self.source}: {self.status}"
