"""Signals as an Atom feed."""

from datetime import datetime, time
from uuid import NAMESPACE_URL, uuid5

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.signals import wording
from apps.dashboard.signals.documents import about
from apps.dashboard.signals.finding import Signal
from apps.ingest.titles import clean

ENTRIES = 20


def feed(selection: HeadlineFilter, signals: list[Signal], remarks: list[str]) -> Atom1Feed:
    (monitor,) = selection.monitors
    name = (
        f"{monitor.name} · {_('Invented headlines, for demonstration')}" if monitor.invented else monitor.name
    )
    atom = Atom1Feed(
        title=_xml(_("Signals: %s") % name),
        link=wording.address("signals", selection),
        description="",
        subtitle=" ".join(remarks) or None,
        feed_url=wording.address("api:signals_atom", selection),
        language=get_language(),
        author_name="newsmonitor",
    )
    for signal in signals[:ENTRIES]:
        body = about(selection, signal)
        start, end = (timezone.make_aware(datetime.combine(day, time.min)) for day in signal.period)
        atom.add_item(
            title=_xml(f"{name}: {body['heading']}"),
            link=wording.address("signals", selection, signal.period, province=signal.province),
            description=_xml(render_to_string("dashboard/letter_section.html", {"section": body})),
            # The same while it grows, so that a reader shows it once.
            unique_id=uuid5(NAMESPACE_URL, f"{settings.SITE_URL}/{monitor.slug}/{signal.id}").urn,
            pubdate=start,
            updateddate=end,
        )
    return atom


def _xml(text: str) -> str:
    """XML has no way to write control characters or these two."""
    return clean(text).replace("\ufffe", "").replace("\uffff", "")
