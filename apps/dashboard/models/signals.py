"""Signals are computed on request. These tables hold only what people did about them, and who is told."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.geo.models import Province
from apps.ingest.models import Monitor
from apps.ingest.models.monitor import SAMPLE


class SignalState(models.Model):
    """It belongs to any signal of its place that overlaps its days, as late news can move a signal's ends."""

    class Status(models.TextChoices):
        NEW = "new", _("new")
        ACKNOWLEDGED = "acknowledged", _("acknowledged")
        DISMISSED = "dismissed", _("dismissed")

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="+")
    province = models.ForeignKey(Province, models.PROTECT, null=True, help_text="Empty for the nation.")
    start = models.DateField()
    end = models.DateField()
    status = models.CharField(max_length=12, choices=Status, default=Status.NEW)
    changed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("signal")
        verbose_name_plural = _("signals")
        default_permissions = ["change"]

    def __str__(self) -> str:
        return f"{self.province_id or 'ID'} {self.start}"


def site_language() -> str:
    return settings.LANGUAGE_CODE


class Recipient(models.Model):
    monitor = models.ForeignKey(
        Monitor,
        models.CASCADE,
        related_name="recipients",
        limit_choices_to=~models.Q(slug=SAMPLE),
        verbose_name=_("monitor"),
        help_text=_("E-mails hold its headlines, even if it is private."),
    )
    email = models.EmailField(_("e-mail address"))
    province = models.ForeignKey(
        Province,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("province"),
        help_text=_("Empty for the national briefing, and for the signals of the nation and every province."),
    )
    language = models.CharField(
        _("language"), max_length=2, choices=settings.LANGUAGES, default=site_language
    )
    signals = models.BooleanField(_("new signals"), default=True)
    briefing = models.BooleanField(_("briefing on Mondays"), default=True)
    added_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["monitor", "email", "pk"]
        verbose_name = _("recipient")
        verbose_name_plural = _("recipients")
        constraints = [
            models.UniqueConstraint(
                *("monitor", Lower("email"), "province"),
                nulls_distinct=False,
                name="recipient_once",
                violation_error_message=_("This address is already a recipient for this monitor and place."),
            )
        ]

    def __str__(self) -> str:
        return self.email


class Letter(models.Model):
    """An e-mail, written once and then tried until it goes."""

    recipient = models.ForeignKey(
        Recipient, models.CASCADE, related_name="letters", verbose_name=_("recipient")
    )
    signals = models.ManyToManyField(SignalState, related_name="letters")
    week = models.DateField(null=True, help_text="Of a briefing that the schedule sent.")
    subject = models.TextField(_("subject"))
    text = models.TextField(_("text"))
    html = models.TextField()
    message_id = models.TextField()
    written_at = models.DateTimeField(_("written at"), default=timezone.now)
    tries = models.PositiveIntegerField(_("tries"), default=0)
    next_try = models.DateTimeField(_("next try"), null=True, default=timezone.now)
    sent_at = models.DateTimeField(_("sent at"), null=True)
    failure = models.TextField(_("last failure"), blank=True)

    class Meta:
        verbose_name = _("e-mail")
        verbose_name_plural = _("e-mails")
        constraints = [models.UniqueConstraint(fields=["recipient", "week"], name="briefing_once")]

    def __str__(self) -> str:
        return self.subject
