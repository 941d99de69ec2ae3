from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import linebreaksbr
from django.utils.translation import gettext_lazy as _

from apps.ingest import uploads
from apps.ingest.files.dates import DAY_FIRST, MONTH_FIRST
from apps.ingest.files.headlines import Options
from apps.ingest.files.tables import Table
from apps.ingest.importing import destination
from apps.ingest.models import Monitor
from apps.ingest.models.headline import Upload
from newsmonitor.background import COLLECTION, enqueue
from newsmonitor.errors import UserError

# Up to this many bytes, unpacked, take about a second, so they are imported while the user waits.
AT_ONCE = 2_000_000
OPTIONS = [field.name for field in fields(Options)]


def _option(label: Any, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=100)


class UploadForm(forms.ModelForm):
    file = forms.FileField(
        label=_("File"), help_text=_("CSV, TSV, xlsx, JSON or JSON Lines, gzipped or not, up to 50 MB.")
    )
    title_column = _option(_("Title column"))
    date_column = _option(_("Date column"))
    url_column = _option(_("URL column"))
    outlet_column = _option(_("Outlet column"))
    date_order = forms.ChoiceField(
        label=_("Date order"),
        required=False,
        choices=[("", _("As the file shows")), (DAY_FIRST, _("Day first")), (MONTH_FIRST, _("Month first"))],
    )
    encoding = _option(_("Encoding"), _("If not UTF-8: cp1252, for example."))
    sheet = _option(_("Sheet"), _("Empty for every visible sheet."))
    language = _option(_("Language"), _("If not Indonesian: en, for example."))

    request: HttpRequest
    small = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial |= self.instance.options
        if "file" in self.fields:
            self.fields["file"].required = not self.instance.pk

    def clean(self) -> None:
        data, upload = self.cleaned_data, self.instance
        if self.errors:
            return
        if file := data["file"]:
            if file.size > uploads.MAX_BYTES:
                raise forms.ValidationError(_("The file is over 50 MB. Gzip it, or use import_headlines."))
            upload.name, upload.content = file.name, file.read()
        upload.options = {name: data[name] for name in OPTIONS}
        try:
            self._check_rights(destination(data["monitor"], public=data["public"]))
            with uploads.on_disk(upload.name, bytes(upload.content)) as path:
                self.small = Table(path, {}).size <= AT_ONCE
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def _check_rights(self, monitor: Monitor) -> None:
        if not self.request.user.has_perm("ingest.change_monitor" if monitor.pk else "ingest.add_monitor"):
            raise forms.ValidationError(_("You may not import into this monitor."))


@admin.register(Upload)
class UploadAdmin(admin.ModelAdmin):
    form = UploadForm
    list_display = ["name", "monitor", "state", "rows_read", "user", "created_at"]
    list_filter = ["state"]
    list_select_related = ["user"]
    readonly_fields = ["name", "state", "rows_read", "outcome"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        rows = super().get_queryset(request).defer("content")
        return rows if request.user.has_perm("ingest.view_monitor") else rows.filter(user=request.user.pk)

    def has_change_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        """A failed upload keeps its file, and is tried again when it is saved with other options."""
        return super().has_change_permission(request) and (not obj or obj.state == Upload.State.FAILED)

    def get_fieldsets(self, request: HttpRequest, obj: Upload | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["monitor", *self.readonly_fields]})]
        return [
            (None, {"fields": [*(["state", "outcome"] if obj else []), "file", "monitor", "public"]}),
            (
                _("If the file needs it"),
                {
                    "fields": OPTIONS,
                    "classes": [] if obj else ["collapse"],
                    "description": _("A report names these as the command does: --date-order is Date order."),
                },
            ),
        ]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        return type(form.__name__, (form,), {"request": request})

    @admin.display(description=_("report"))
    def outcome(self, upload: Upload) -> str:
        return linebreaksbr(
            upload.report or str(_("A worker imports it in the background. Reload to follow."))
        )

    def save_model(self, request: HttpRequest, obj: Upload, form: UploadForm, change: bool) -> None:
        obj.user_id, obj.state, obj.report = request.user.pk, Upload.State.WAITING, ""
        obj.save()
        if form.small:
            uploads.import_upload(obj.pk)
        else:
            enqueue(COLLECTION, uploads.import_upload, obj.pk)

    def response_add(self, request: HttpRequest, obj: Upload, post_url_continue: Any = None) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Upload) -> HttpResponse:
        obj.refresh_from_db(fields=["state"])
        if obj.state == Upload.State.FAILED:
            self.message_user(request, _("Nothing was imported. See the report."), messages.ERROR)
        return redirect("admin:ingest_upload_change", obj.pk)
