"""Who is sent what, and when: each new signal once, and the briefing on Mondays."""

from collections.abc import Iterable
from datetime import date, datetime, time

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.models.signals import Letter, Recipient, SignalState
from apps.dashboard.periods import DAY, Period
from apps.dashboard.signals import briefing, finding, outbox, wording
from apps.dashboard.signals.documents import Document, about
from apps.dashboard.signals.finding import Signal
from apps.ingest.models import Coverage, Monitor
from newsmonitor.locks import lock

# Older signals are history, whenever they come to light.
FRESH = 2 * DAY
BRIEFING_TIME = time(7)


def watch() -> None:
    """A task. It also notes the signals that nobody is sent, so that they outlast a change of keywords."""
    with lock("watch", wait=False) as taken:
        for monitor in Monitor.objects.collecting() if taken else []:
            _alert(monitor)


def brief() -> None:
    """A task. A Monday on which the workers were down is made up later in the week."""
    week = briefing.last_week()
    due = timezone.make_aware(datetime.combine(week.last + DAY, BRIEFING_TIME))
    with lock("brief", wait=False) as taken:
        if taken and timezone.now() >= due and not outbox.obstacle():
            waiting = Recipient.objects.filter(briefing=True, added_at__date__lte=due.date())
            send_briefing(waiting.exclude(letters__week=week.first), week, scheduled=True)


def send_briefing(recipients: Iterable[Recipient], week: Period, *, scheduled: bool = False) -> int:
    """Each gets its own place and language. Return how many are on their way."""
    documents, count = {}, 0
    for recipient in recipients:
        if recipient.monitor.invented:
            continue
        key = recipient.monitor_id, recipient.province_id, recipient.language
        with translation.override(recipient.language), transaction.atomic():
            if key not in documents:
                documents[key] = briefing.write(
                    _selection(recipient.monitor, week, recipient.province_id)
                ).document
            outbox.post(recipient, documents[key], week=week.first if scheduled else None)
        count += 1
    return count


def _selection(monitor: Monitor, period: Period, province: str | None = None) -> HeadlineFilter:
    """An administrator chose the recipients, so they read as one."""
    asked = {"monitor": monitor.slug, "from": period.first, "to": period.last, "province": province}
    return HeadlineFilter(asked, user=User(is_superuser=True))


def _alert(monitor: Monitor) -> None:
    today = timezone.localdate()
    recent = Period(today - FRESH, today)
    live = _live_days(monitor, recent)
    found = finding.find(_selection(monitor, recent), without_files_from=recent.first).signals if live else []
    fresh = [
        (signal, finding.remember(monitor, signal))
        for signal in sorted(found, key=lambda signal: signal.chance)
        if any(day.day in live for day in signal.days)
    ]
    for recipient in monitor.recipients.filter(signals=True) if fresh and not outbox.obstacle() else []:
        told = Letter.objects.filter(recipient__email__iexact=recipient.email)
        news = [
            (signal, states)
            for signal, states in fresh
            if recipient.province_id in (None, signal.province)
            and states[0].status != SignalState.Status.DISMISSED
            and not told.filter(signals__in=states).exists()
        ]
        if news:
            with translation.override(recipient.language), transaction.atomic():
                document = _document(monitor, [signal for signal, _states in news])
                outbox.post(recipient, document).signals.set(states[0] for _signal, states in news)


def _live_days(monitor: Monitor, period: Period) -> set[date]:
    """Those collected as they happened, by a round or from feeds: not by a backfill or import alone."""
    days = set(
        monitor.coverage.filter(source=Coverage.Source.FEEDS, day__range=period).values_list("day", flat=True)
    )
    if monitor.round_at:
        days.update(day for day in period.days() if day <= timezone.localdate(monitor.round_at))
    return days


def _document(monitor: Monitor, signals: list[Signal]) -> Document:
    days = [day.day for signal in signals for day in signal.days]
    selection = _selection(monitor, Period(min(days), max(days)))
    places = list(dict.fromkeys(wording.place(signal.province) for signal in signals))
    return Document(
        title=ngettext("New signal: %s", "New signals: %s", len(signals)) % monitor.name,
        subtitle=", ".join(places[:3]) + (", …" if places[3:] else ""),
        sections=[about(selection, signal) for signal in signals],
        footer=_("This is the tone of news headlines, not public opinion or a count of cases."),
        url=wording.address("signals", selection),
    )
