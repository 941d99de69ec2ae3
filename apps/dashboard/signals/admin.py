from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from apps.dashboard.models.signals import Letter, Recipient
from apps.dashboard.signals import briefing, mailing, outbox
from apps.ingest.models import Monitor


class MailAdmin(admin.ModelAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and (reason := outbox.obstacle()):
            self.message_user(request, reason, messages.WARNING)
        return super().changelist_view(request, extra_context)

    def report(self, request: HttpRequest, count: int) -> None:
        self.message_user(
            request, ngettext("%d e-mail is on its way.", "%d e-mails are on their way.", count) % count
        )


@admin.register(Recipient)
class RecipientAdmin(MailAdmin):
    list_display = ["email", "monitor", "province", "language", "signals", "briefing"]
    list_filter = [("monitor", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["monitor", "province"]
    search_fields = ["email"]
    actions = ["send_briefing"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Recipient]:
        return super().get_queryset(request).filter(monitor__in=Monitor.objects.visible_to(request.user))

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "monitor":
            kwargs["queryset"] = Monitor.objects.visible_to(request.user)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    @admin.action(description=_("Send the briefing of last week now"), permissions=["change"])
    def send_briefing(self, request: HttpRequest, queryset: QuerySet[Recipient]) -> None:
        if not outbox.obstacle():
            self.report(request, mailing.send_briefing(queryset, briefing.last_week()))


@admin.register(Letter)
class LetterAdmin(MailAdmin):
    list_display = ["subject", "recipient", "written_at", "outcome", "failure"]
    list_filter = [("sent_at", admin.EmptyFieldListFilter)]
    list_select_related = ["recipient"]
    search_fields = ["recipient__email", "subject"]
    fields = (
        "subject",
        "recipient",
        "written_at",
        "outcome",
        "failure",
        "sent_at",
        "tries",
        "next_try",
        "text",
    )
    readonly_fields = fields
    actions = ["try_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Letter]:
        visible = Monitor.objects.visible_to(request.user)
        return super().get_queryset(request).filter(recipient__monitor__in=visible).defer("html")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Letter | None = None) -> bool:
        """Only with their recipient: they are the record that keeps a signal from being sent twice."""
        own_page = request.resolver_match and "_letter_" in (request.resolver_match.url_name or "")
        return not own_page and super().has_delete_permission(request, obj)

    @admin.display(description=_("state"))
    def outcome(self, letter: Letter) -> str:
        if letter.sent_at:
            return gettext("sent")
        return gettext("waiting") if letter.next_try else gettext("failed")

    @admin.action(description=_("Try again now"), permissions=["change"])
    def try_again(self, request: HttpRequest, queryset: QuerySet[Letter]) -> None:
        if not outbox.obstacle():
            self.report(request, outbox.retry(queryset))
