"""Sending e-mails. Each is stored first, so a mail server that is down loses none."""

import smtplib
from contextlib import suppress
from datetime import timedelta
from email.utils import make_msgid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, mailers
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.dashboard.models.signals import Letter, Recipient, SignalState
from apps.dashboard.signals.documents import Document
from apps.ingest.addresses import is_loopback
from newsmonitor.background import COLLECTION, enqueue
from newsmonitor.locks import lock

FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=1)
MOST_TRIES = 78  # Three days.


def obstacle() -> str:
    """Why no e-mail can be sent, if none can."""
    if not (host := settings.MAILERS["default"].get("OPTIONS", {}).get("host")):
        return _("No e-mail can be sent until NEWSMONITOR_SMTP_URL names a mail server.")
    if settings.OFFLINE and not is_loopback(host):
        return _("The mail server is out of reach, because NEWSMONITOR_OFFLINE is set.")
    return ""


def post(recipient: Recipient, document: Document, **fields: Any) -> Letter:
    enqueue(COLLECTION, deliver)
    return recipient.letters.create(
        subject=" ".join(f"{document.title} ({document.subtitle})".split()),
        text=document.text(),
        html=document.html(),
        # Kept over retries, so that mail programs can drop a copy whose acceptance we never heard of.
        message_id=make_msgid(domain=urlsplit(settings.SITE_URL).hostname),
        **fields,
    )


def retry(letters: QuerySet[Letter]) -> int:
    count = letters.filter(sent_at=None).update(next_try=timezone.now(), tries=0)
    enqueue(COLLECTION, deliver)
    return count


def deliver() -> None:
    """A task. It tries each e-mail that is due."""
    with lock("deliver", wait=False) as taken:
        if not taken or obstacle():
            return
        due = Letter.objects.filter(next_try__lte=timezone.now())
        for letter in due.select_related("recipient").order_by("pk"):
            row = Letter.objects.filter(pk=letter.pk)
            if set(letter.signals.values_list("status", flat=True)) == {SignalState.Status.DISMISSED}:
                row.update(next_try=None, failure=_("Its signals were dismissed before it could be sent."))
            elif row.update(tries=F("tries") + 1) and not _send(letter):
                return  # Each of the others would wait for the same silent server.


def _send(letter: Letter) -> bool:
    """Return whether the server could be reached."""
    row, server, reached = Letter.objects.filter(pk=letter.pk), mailers.default, False
    headers = {"Message-ID": letter.message_id, "Auto-Submitted": "auto-generated"}
    message = EmailMultiAlternatives(
        letter.subject, letter.text, to=[letter.recipient.email], headers=headers
    )
    message.attach_alternative(letter.html, "text/html")
    try:
        server.open()
        reached = True
        server.send_messages([message])
    except (OSError, ValueError) as error:  # smtplib's errors are OSErrors.
        given_up = _is_final(error) or letter.tries + 1 >= MOST_TRIES
        wait = min(FIRST_WAIT * 2 ** min(letter.tries, 10), LONGEST_WAIT)
        row.update(
            next_try=None if given_up else timezone.now() + wait, failure=f"{type(error).__name__}: {error}"
        )
    else:
        row.update(sent_at=timezone.now(), next_try=None, failure="")
    finally:
        with suppress(OSError):  # A message that was accepted is sent, however the session ends.
            server.close()
    return reached


def _is_final(error: Exception) -> bool:
    """A wrong password or sender can be put right in the meantime, but not an address that does not exist."""
    return isinstance(error, smtplib.SMTPRecipientsRefused) and all(
        code >= 550 for code, _reason in error.recipients.values()
    )
