"""E-mail, through SMTP to a local server."""

from datetime import datetime, time, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django_q.models import Schedule

from apps.dashboard.models.signals import Letter, Recipient, SignalState
from apps.dashboard.signals import mailing, outbox
from apps.ingest.models import Monitor
from tests.dashboard.api.conftest import signed_in
from tests.factories import DAY, collected, monitor, outbreak
from tests.standins.mail import MailServer

pytestmark = pytest.mark.django_db


class Clock:
    def __init__(self, day):
        self.now = timezone.make_aware(datetime.combine(day, time(12)))

    def wait(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Noon on DAY, which is a Monday."""
    clock = Clock(DAY)
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    # The fields hold the real function as their default.
    for model, name in [(Letter, "next_try"), (Recipient, "added_at")]:
        monkeypatch.setitem(vars(model._meta.get_field(name)), "_get_default", timezone.now)
    return clock


@pytest.fixture
def stopped(settings):
    server = MailServer()
    settings.MAILERS = {"default": {"OPTIONS": {"host": "127.0.0.1", "port": server.port}}}
    return server


@pytest.fixture
def server(stopped):
    with stopped:
        yield stopped


@pytest.fixture
def dengue(clock):
    """Private, and collected on schedule up to now."""
    collected("dengue", DAY - timedelta(56), DAY, source="google")
    return monitor("dengue", name="Dengue", public=False, round_at=clock.now)


def subscribe(email="dinas@kesehatan.example", slug="dengue", **fields):
    return Recipient.objects.create(monitor=monitor(slug), email=email, **{"language": "en", **fields})


def run(task=mailing.watch):
    task()
    outbox.deliver()


def body(message, kind="plain"):
    return message.get_body([kind]).get_content()


def test_its_tasks_are_on_the_schedule():
    tasks = {f"{task.__module__}.{task.__name__}" for task in (mailing.watch, mailing.brief, outbox.deliver)}

    assert tasks <= set(Schedule.objects.values_list("func", flat=True))


def test_a_new_signal_is_sent_once_however_it_grows(server, dengue, clock):
    subscribe()
    outbreak(DAY, title="<b>Banjir</b> rendam desa", url="https://kabar.example/1")

    run(), run()
    clock.wait(days=1)
    collected("dengue", DAY, DAY + timedelta(1), source="google")
    monitor("dengue", round_at=clock.now)
    outbreak(DAY + timedelta(1))
    run()

    [message] = server.messages
    assert message["To"] == "dinas@kesehatan.example"
    assert message["Subject"].startswith("New signals: Dengue")
    assert "*Aceh, 4 March 2024*\r\n8 negative stories" in body(message)
    assert '<a href="https://kabar.example/1">&lt;b&gt;Banjir' in body(message, "html")


def test_each_recipient_gets_its_own_place_and_language(server, dengue):
    subscribe("aceh@kesehatan.example", province_id="ID-AC", language="id")
    subscribe("bali@kesehatan.example", province_id="ID-BA")
    subscribe("pekan@kesehatan.example", signals=False)
    Monitor.objects.filter(pk=dengue.pk).update(name="Dengue\r\nBcc: lain@kesehatan.example")
    outbreak(DAY)

    run()

    [message] = server.messages
    assert (message["To"], message["Bcc"]) == ("aceh@kesehatan.example", None)
    assert message["Subject"] == "Sinyal baru: Dengue Bcc: lain@kesehatan.example (Aceh)"


@pytest.mark.parametrize("way", ["old days", "backfill alone", "import"])
def test_history_sends_nothing(server, dengue, viewer, way):
    subscribe()
    if way == "backfill alone":
        monitor("dengue", round_at=None)
    outbreak(DAY - timedelta(3 * (way == "old days")), file_only=way == "import")

    run()

    assert viewer.read("signals/", monitor="dengue")["count"] == 2
    assert server.messages == []


def test_a_server_that_is_down_loses_nothing(stopped, dengue, clock):
    subscribe()
    outbreak(DAY)

    run()
    assert "ConnectionRefusedError" in Letter.objects.get().failure
    with stopped:
        run()
        assert stopped.messages == []
        clock.wait(minutes=1)
        run(), run()

    [message] = stopped.messages
    assert message["Message-ID"] == Letter.objects.get(failure="", tries=2).message_id


def test_a_full_mailbox_is_tried_again_an_unknown_one_is_not_and_neither_holds_up_others(
    server, dengue, clock
):
    server.refusals = {"penuh@kesehatan.example": "452 Full", "tiada@kesehatan.example": "550 Unknown"}
    for email in [*server.refusals, "ada@kesehatan.example"]:
        subscribe(email)
    outbreak(DAY)

    run()
    server.refusals = {}
    clock.wait(hours=1)
    run()

    assert [message["To"] for message in server.messages] == [
        "ada@kesehatan.example",
        "penuh@kesehatan.example",
    ]
    assert "Unknown" in Letter.objects.get(sent_at=None, next_try=None).failure


def test_a_signal_that_is_dismissed_while_it_waits_is_not_sent(server, dengue):
    subscribe()
    outbreak(DAY)
    mailing.watch()

    SignalState.objects.update(status="dismissed")
    run()

    assert (server.messages, Letter.objects.get().next_try) == ([], None)


def test_the_briefing_goes_once_a_week_from_monday_morning(server, dengue, clock):
    clock.wait(hours=-6)
    subscribe(), subscribe("sinyal@kesehatan.example", briefing=False), subscribe(slug="sample")
    outbreak(DAY - timedelta(1))

    sent = []
    for hours in [0, 1, 1, 24, 6 * 24]:
        clock.wait(hours=hours)
        run(mailing.brief)
        sent.append(len(server.messages))

    assert sent == [0, 1, 1, 1, 2]
    first = server.messages[0]
    assert "Weekly briefing: Dengue (Nationwide, 26 February \N{EN DASH} 3 March 2024)" in first["Subject"]
    assert "8 headlines: 8 negative" in body(first)


def test_curators_can_send_a_whole_briefing_at_once(server, dengue, api, viewer):
    curator, path = signed_in("curator", "view_monitor", "add_letter"), "/api/v1/briefing/?monitor=dengue"
    subscribe()

    assert [client.post(path).status_code for client in (api, viewer)] == [401, 403]
    assert "q" in curator.post(f"{path}&q=obat").json()
    assert "Nobody" in curator.post(f"{path}&province=ID-BA").text
    assert curator.post(f"{path}&from=2024-02-14").json() == {"recipients": 1}
    outbox.deliver()

    [message] = server.messages
    assert "12\N{EN DASH}18 February 2024" in message["Subject"]


@pytest.mark.parametrize(
    ("host", "cause"), [("", "NEWSMONITOR_SMTP_URL"), ("mail.example", "NEWSMONITOR_OFFLINE")]
)
def test_the_admin_says_why_nothing_can_be_sent(admin_client, settings, host, cause):
    settings.MAILERS = {"default": {"OPTIONS": {"host": host}}}

    assert cause in admin_client.get(reverse("admin:dashboard_recipient_changelist")).text


def test_the_admin_adds_a_recipient_once_and_retries_a_failed_letter(admin_client, server, dengue):
    form = {"monitor": dengue.pk, "email": "dinas@kesehatan.example", "language": "id", "signals": "on"}
    add, letters = reverse("admin:dashboard_recipient_add"), reverse("admin:dashboard_letter_changelist")
    assert admin_client.post(add, form).status_code == 302
    assert "already a recipient" in admin_client.post(add, form | {"email": "Dinas@kesehatan.example"}).text
    server.refusals = {form["email"]: "550 Unknown"}
    outbreak(DAY)
    run()
    assert "Unknown" in admin_client.get(letters).text

    server.refusals = {}
    admin_client.post(letters, {"action": "try_again", "_selected_action": Letter.objects.get().pk})
    run()

    assert len(server.messages) == 1
