"""Sentences about signals, in the active language, for the page, Atom, e-mail and the briefing alike."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from django.utils.dateformat import format as format_date
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Period
from apps.dashboard.signals import model
from apps.dashboard.signals.finding import Signal, Testing
from apps.geo import gazetteer


def number(value: float, decimals: int = 0) -> str:
    text = f"{value:,.{decimals}f}"
    return text if get_language() == "en" else text.translate(str.maketrans(",.", ".,"))


def place(code: str | None) -> str:
    if code is None:
        return _("Nationwide")
    province = gazetteer.provinces()[code]
    return province.name_en if get_language() == "en" else province.name


def day(value: date) -> str:
    return format_date(value, "j F Y")


def days(period: Period) -> str:
    first, last = period
    if first == last:
        return day(last)
    start = "j F Y " if first.year != last.year else "j F " if first.month != last.month else "j"
    return f"{format_date(first, start)}\N{EN DASH}{' ' * (start != 'j')}{day(last)}"


def title(signal: Signal) -> str:
    return f"{place(signal.province)}, {days(signal.period)}"


def summary(signal: Signal) -> str:
    values = {"observed": number(signal.observed), "expected": number(signal.expected)}
    if signal.expected < 1:
        return _("%(observed)s negative stories, where fewer than one was expected.") % values
    return _("%(observed)s negative stories, against about %(expected)s expected.") % values


def rising(words: list[str]) -> str:
    return _("Rising words: %s.") % ", ".join(words) if words else ""


def untested(testing: Testing) -> list[str]:
    """Why days without a signal may still have had unusual news."""
    if not testing.tested and not testing.after_change:
        if testing.not_collected and not testing.short_history:
            return [_("These days were not collected, so they cannot be tested for signals.")]
        message = _("Signals need four weeks of history. Days collected before: %(days)s of %(needed)s.")
        return [message % {"days": testing.history, "needed": model.LEAST_HISTORY}]
    sentences = {
        "short_history": ngettext(
            "%s day was not tested, as it has under four weeks of history.",
            "%s days were not tested, as they have under four weeks of history.",
            testing.short_history,
        ),
        "after_change": ngettext(
            "%s day was not tested, as the sources or keywords had just changed.",
            "%s days were not tested, as the sources or keywords had just changed.",
            testing.after_change,
        ),
        "not_collected": ngettext(
            "%s day was not collected.", "%s days were not collected.", testing.not_collected
        ),
    }
    return [text % number(count) for name, text in sentences.items() if (count := getattr(testing, name))]


def address(page: str, selection: HeadlineFilter, period: Period | None = None, **more: Any) -> str:
    """The page under the selection's filter, from outside the site."""
    query = {"lang": get_language(), **selection.asked, "monitor": selection.monitors[0].slug, **more}
    query |= {"from": period.first, "to": period.last} if period else {}
    given = {name: parameter(value) for name, value in query.items() if value is not None}
    return f"{settings.SITE_URL}{reverse(page)}?{urlencode(given)}"


def parameter(value: object) -> str:
    """One of a selection's cleaned values, as it is written in an address."""
    return ",".join(value) if isinstance(value, list) else str(value)
