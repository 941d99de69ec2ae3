"""How the filter reads a query string."""

from collections.abc import Callable, Collection
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator, ProhibitNullCharactersValidator
from django.utils.translation import gettext as _

MOST_VALUES = 600
TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class ValuesField(forms.Field):
    """Several values, repeated or separated by commas."""

    widget = forms.MultipleHiddenInput

    def __init__(self, *, allowed: Callable[[], Collection[str]] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.allowed = allowed

    def to_python(self, value: Any) -> list[str]:
        texts = [value] if isinstance(value, str) else value or []
        return sorted({part.strip() for text in texts for part in text.split(",")} - {""})

    def validate(self, value: list[str]) -> None:
        ProhibitNullCharactersValidator()(" ".join(value))
        if len(value) > MOST_VALUES:
            raise forms.ValidationError(_("Give at most %d values.") % MOST_VALUES)
        if value and self.allowed and (unknown := sorted(set(value).difference(self.allowed()))):
            raise forms.ValidationError(_("Unknown value: %s.") % ", ".join(unknown))


class DayField(forms.Field):
    """An ISO date in any language: 03/04/2021 is two different days."""

    default_validators = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))]

    def to_python(self, value: Any) -> date | None:
        try:
            return date.fromisoformat(str(value)) if value else None
        except ValueError:
            raise forms.ValidationError(_("Give a day as YYYY-MM-DD.")) from None


class TruthField(forms.Field):
    """Django's own boolean fields take a misspelt value for no value."""

    def to_python(self, value: Any) -> bool | None:
        try:
            return None if value in self.empty_values else TRUTHS[str(value).lower()]
        except KeyError:
            raise forms.ValidationError(_("Give true or false.")) from None
