"""The forms on which staff give their word on a headline. They save nothing but corrections."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from apps.analysis.corrections import MARKED, PROVINCES, Via, Word, correct, off_topic
from apps.analysis.models import SENTIMENT, Basis, LabelSet, Placement, Sentiment
from apps.dashboard.admin.filters import province_choices
from apps.ingest.models import Headline, Membership


class WordsForm(forms.ModelForm):
    """Each field carries what its editor saw, so only real edits are saved, and none over a colleague's."""

    class Meta:
        model = Headline
        fields: list[str] = []

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.words: dict[str, Word] = {}

    def ask(self, name: str, field: forms.Field, word: Word, shown: object) -> None:
        field.show_hidden_initial, field.required = True, False
        self.fields[name], self.words[name], self.initial[name] = field, word, shown

    def ask_label(self, slug: str, name: str, choices: list[tuple[str, Any]], multi: bool) -> None:
        label = next((label for label in self.instance.labels.all() if label.set_id == slug), None)
        word, said = (label.staff_values, label.model_values) if label else (None, None)
        answer = _("model: %s") % (
            ", ".join(str(name) for value, name in choices if value in (said or [])) or "\N{EN DASH}"
        )
        if multi:
            field = forms.MultipleChoiceField(
                choices=choices, widget=checkboxes, label=name, help_text=answer
            )
            self.ask(slug, field, word, (said if word is None else word) or [])
        else:
            menu = forms.Select({"class": "word", "aria-label": name})
            one = forms.ChoiceField(choices=[("", answer), *choices], widget=menu, label=name)
            self.ask(slug, one, word, word[0] if word else "")

    def clean(self) -> None:
        edited = [name for name in self.changed_data if name in self.words]
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name in edited:
            field, key, now = self.fields[name], self[name].html_initial_name, self.initial[name]
            if field.has_changed(now, field.hidden_widget().value_from_datadict(self.data, self.files, key)):
                message = _("This has been changed since you opened the page. Save again to replace it.")
                self.add_error(name, message)
            self.data.setlist(key, now if isinstance(now, list) else [now])

    def changes(self) -> dict[str, Word]:
        return {name: _word(self.cleaned_data[name]) for name in self.changed_data if name in self.words}

    def record(self, user: User) -> None:
        correct([self.instance.pk], user, self.changes(), via=Via.ADMIN, seen=self.words)


class RowForm(WordsForm):
    """A row of the list."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.ask_label(SENTIMENT, _("Sentiment"), list(Sentiment.choices), multi=False)


class HeadlineForm(WordsForm):
    # The admin sets these for the request: what its user may see of the headline.
    label_sets: list[LabelSet]
    memberships: list[Membership]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for label_set in self.label_sets:
            self.ask_label(label_set.slug, str(label_set), label_set.choices, label_set.multi)
        tags = [tag for tag in self.instance.tags.all() if not tag.removed and tag.basis != Basis.OUTLET]
        self.ask(
            PROVINCES,
            forms.MultipleChoiceField(choices=province_choices(), widget=checkboxes, label=_("Provinces")),
            Placement.objects.filter(pk=self.instance.pk).values_list("staff_provinces", flat=True).first(),
            [tag.province_id for tag in tags],
        )
        for member in self.memberships:
            field = forms.BooleanField(label=_("Off-topic for %s") % member.monitor)
            word = MARKED if member.off_topic else None
            self.ask(off_topic(member.monitor.slug), field, word, member.off_topic)


checkboxes = forms.CheckboxSelectMultiple({"class": "checkboxes"})


def _word(value: str | bool | list[str]) -> Word:
    if isinstance(value, list):
        return value
    if not value:
        return None
    return MARKED if value is True else [value]
