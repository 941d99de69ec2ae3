"""The forms that define a label set and give it examples."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.db.models import Q
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.models import LabelSet
from apps.analysis.models.learning import AddedExample
from apps.analysis.training.examples import NOT_LABELS
from apps.dashboard.admin.headlines import ABOUT
from apps.dashboard.staff.review import KEYS
from apps.ingest import uploads

LONGEST_KEY, LONGEST_NAME = 50, 100
# A set's slug names a field in labelled files, in `label`'s output and in a headline's form.
RESERVED = {*NOT_LABELS, *ABOUT, "label", "labels", "language", "confidence", "foreign", "story", "add"}


class LabelSetForm(forms.ModelForm):
    lines = forms.CharField(
        label=_("Labels"),
        widget=forms.Textarea({"rows": 8, "cols": 40}),
        help_text=_(
            "One to a line. If a text takes one label, add one for texts that fit no other. "
            "To rename a label, keep its key and the = sign: scarce = Hard to get."
        ),
    )

    class Meta:
        model = LabelSet
        fields = ["name", "slug", "multi", "monitors"]
        help_texts = {
            "slug": _("Its name in the API, in exports and in labelled files. It cannot be changed later."),
            "multi": _("A text then takes any number of the labels, or none. It cannot be changed later."),
        }
        widgets = {"monitors": forms.CheckboxSelectMultiple({"class": "checkboxes"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = self.instance.names
        self.initial["lines"] = "\n".join(
            f"{key} = {names.get(key, key)}" for key in self.instance.labels or []
        )
        if self.instance.shipped:
            self.fields.pop("lines", None)

    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"]
        RegexValidator(
            r"^[a-z][a-z0-9_-]*\Z", _("Use small letters, digits and hyphens, and begin with a letter.")
        )(slug)
        if slug in RESERVED:
            raise forms.ValidationError(gettext("“%s” already means something else. Choose another.") % slug)
        return slug

    def clean_lines(self) -> dict[str, str]:
        """Names by key."""
        keys = {name: key for key, name in self.instance.names.items()}
        names: dict[str, str] = {}
        for line in filter(None, map(str.strip, self.cleaned_data["lines"].splitlines())):
            given, _sign, name = map(str.strip, line.partition("="))
            key, name = keys.get(line) or slugify(given), name or given
            if not 0 < len(key) <= LONGEST_KEY or len(name) > LONGEST_NAME:
                message = gettext("“%s” needs a key of 1 to 50 Latin letters or digits, and a short name.")
                raise forms.ValidationError(message % line[:60])
            if key in names:
                raise forms.ValidationError(gettext("“%s” is listed twice.") % key)
            names[key] = name
        if len(names) > len(KEYS):
            raise forms.ValidationError(gettext("A set can have at most %d labels.") % len(KEYS))
        for key in self.instance.labels or []:
            if key not in names and self._in_use(key):
                message = gettext("“%s” cannot be removed: examples or an adopted model use it.")
                raise forms.ValidationError(message % key)
        return names

    def clean(self) -> None:
        super().clean()
        if names := self.cleaned_data.get("lines"):
            if len(names) < 2 and not self.cleaned_data.get("multi", self.instance.multi):
                self.add_error("lines", gettext("Give at least two labels to choose from."))
            self.instance.labels, self.instance.names = list(names), names

    def _in_use(self, key: str) -> bool:
        label_set = self.instance
        return (
            label_set.heads.filter(~Q(adopted_at=None), report__labels__contains=[key]).exists()
            or AddedExample.objects.filter(source__set=label_set, values__contains=[key]).exists()
            or label_set.answers.filter(staff_values__isnull=False, staff_values__contains=[key]).exists()
        )


class FileForm(forms.Form):
    file = forms.FileField()
    weak = forms.BooleanField(required=False)

    def clean_file(self) -> Any:
        if (file := self.cleaned_data["file"]).size > uploads.MAX_BYTES:
            raise forms.ValidationError(gettext("The file is over 50 MB."))
        return file
