from typing import Self

from django.contrib.auth.models import AnonymousUser, User
from django.db import models, transaction
from django.db.models.functions import Greatest
from django.utils.translation import gettext_lazy as _

from apps.ingest.events import work_left
from apps.ingest.models.media import Media
from apps.ingest.models.monitor import Monitor


class Todo(models.IntegerChoices):
    """What analysis still owes a headline. Labelling includes recounting."""

    FAILED = -1, _("could not be labelled")
    NOTHING = 0, _("nothing")
    RECOUNT = 1, _("count again")
    LABEL = 2, _("label")


class HeadlineQuerySet(models.QuerySet["Headline"]):
    def pending(self) -> Self:
        return self.filter(todo__gt=Todo.NOTHING)

    def visible_to(self, user: User | AnonymousUser) -> Self:
        seen = Membership.objects.filter(monitor__in=Monitor.objects.visible_to(user))
        return self.filter(models.Exists(seen.filter(headline=models.OuterRef("pk"))))

    def held(self) -> Self:
        """Locked until the transaction ends. Writers that all lock in this order cannot deadlock."""
        return self.order_by("pk").select_for_update(no_key=True, of=["self"])

    @transaction.atomic(savepoint=False)
    def mark(self, todo: Todo) -> int:
        """Leave work for analysis, without cancelling any that is already owed."""
        held = Headline.objects.filter(pk__in=self.values("pk")).held()
        marked = Headline.objects.filter(pk__in=held.values("pk")).update(todo=Greatest("todo", todo.value))
        if marked:
            work_left.send(Headline)
        return marked


class Headline(models.Model):
    title = models.TextField(_("title"))
    url = models.URLField("URL", max_length=2000, blank=True)
    media = models.ForeignKey(Media, models.SET_NULL, null=True, blank=True, verbose_name=_("outlet"))
    published_on = models.DateField(_("day"), null=True, blank=True, help_text=_("In Jakarta time."))
    language = models.CharField(_("language"), max_length=3, default="id")
    story = models.BigIntegerField(editable=False, help_text="Shared by the copies of a wire story.")
    file_only = models.BooleanField(default=False, editable=False, help_text="Known only from a file.")
    todo = models.SmallIntegerField(_("waiting for"), choices=Todo, default=Todo.LABEL, editable=False)
    merged_into = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="repeats",
        help_text="Set on a repeat, which analysis deletes once its corrections have moved over.",
    )
    monitors = models.ManyToManyField(Monitor, through="Membership", related_name="headlines")

    objects = HeadlineQuerySet.as_manager()

    class Meta:
        verbose_name = _("headline")
        verbose_name_plural = _("headlines")
        constraints = [models.CheckConstraint(condition=~models.Q(title=""), name="headline_has_title")]
        indexes = [
            # The workers' claim, and the size of the backlog: all of it, and that of some days.
            models.Index(fields=["id"], condition=models.Q(todo__gt=0), name="headline_pending"),
            models.Index(
                fields=["published_on"], condition=models.Q(todo__gt=0), name="headline_pending_day"
            ),
            # The copies of a story.
            models.Index(fields=["story"], name="headline_story"),
            # The admin's filters.
            models.Index(fields=["published_on", "id"], name="headline_day"),
            models.Index(fields=["id"], condition=models.Q(todo__lt=0), name="headline_failed"),
        ]

    def __str__(self) -> str:
        return self.title


class HeadlineKey(models.Model):
    """One of the ways to recognise a headline when it arrives again."""

    hash = models.UUIDField(primary_key=True)
    headline = models.ForeignKey(Headline, models.CASCADE, related_name="keys")

    def __str__(self) -> str:
        return self.hash.hex


class Membership(models.Model):
    monitor = models.ForeignKey(
        Monitor, models.CASCADE, related_name="memberships", verbose_name=_("monitor")
    )
    headline = models.ForeignKey(Headline, models.CASCADE, related_name="memberships", db_index=False)
    off_topic = models.BooleanField(_("off-topic"), db_default=False, default=False)
    unmatched = models.BooleanField(
        db_default=False, default=False, editable=False, help_text="Set off-topic by keywords, not by staff."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["headline", "monitor"], name="membership_once")]
        indexes = [
            # The admin's filter for off-topic headlines.
            models.Index(
                fields=["monitor", "headline"],
                condition=models.Q(off_topic=True),
                name="membership_off_topic",
            )
        ]

    def __str__(self) -> str:
        return str(self.monitor)


class Upload(models.Model):
    """A file of headlines that staff sent through the admin, and what became of it."""

    class State(models.TextChoices):
        WAITING = "waiting", _("waiting")
        RUNNING = "running", _("running")
        DONE = "done", _("done")
        FAILED = "failed", _("failed")

    name = models.CharField(_("file"), max_length=255, editable=False)
    content = models.BinaryField(help_text="Here, since the worker may be on another machine. Emptied after.")
    monitor = models.SlugField(_("monitor"), db_index=False, help_text=_("Its slug. Created if need be."))
    public = models.BooleanField(
        _("public"),
        default=False,
        help_text=_("Needed to create or add to a public monitor. A private one stays private."),
    )
    options = models.JSONField(default=dict, editable=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, verbose_name=_("sent by"))
    created_at = models.DateTimeField(_("sent at"), auto_now_add=True)
    state = models.CharField(_("state"), max_length=7, choices=State, default=State.WAITING, editable=False)
    rows_read = models.PositiveIntegerField(_("rows read"), default=0, editable=False)
    report = models.TextField(_("report"), blank=True, editable=False)

    class Meta:
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")

    def __str__(self) -> str:
        return self.name
