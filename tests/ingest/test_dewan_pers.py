import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from django_q.models import Schedule

from apps.ingest import dewan_pers
from apps.ingest.models import Listing, Media
from apps.ingest.seed import seed
from newsmonitor.errors import UserError
from tests.standins.dewan_pers import DewanPers
from tests.standins.server import Reply

pytestmark = pytest.mark.django_db


@pytest.fixture
def site(settings):
    with DewanPers() as server:
        settings.DEWAN_PERS_URL = f"{server.url}/site/iframe-verified"
        yield server


def levels():
    return dict(Media.objects.values_list("host", "credibility"))


def expected(outlets):
    return {f"media{n}.example": "administrative" if n % 2 else "factual" for n in range(1, outlets + 1)}


@pytest.mark.parametrize(("outlets", "summary"), [(25, True), (30, False), (3, False), (10, True)])
def test_the_whole_list_is_read_without_personal_details(site, outlets, summary):
    site.outlets, site.summary = outlets, summary
    call_command("sync_media")
    assert levels() == expected(outlets)
    assert "rahasia" not in str([*Media.objects.values(), *Listing.objects.values()]).lower()


def test_a_passing_failure_is_tried_again(site):
    replies = [Reply(status=503), Reply(status=429)]
    site.faults[2] = lambda markup: replies.pop() if replies else markup
    dewan_pers.sync()
    assert levels() == expected(25)


FAULTS = {
    "down": lambda site, markup: Reply(status=503),
    "blank": lambda site, markup: "",
    "login": lambda site, markup: "<form><input type=password></form>",
    "cut off": lambda site, markup: markup[: len(markup) // 2],
    "no rows": lambda site, markup: re.sub(r"<tr><td>\d.*</tr>", "", markup),
    "a row short": lambda site, markup: re.sub(r"<tr><td>20<.*?</tr>", "", markup),
    "renamed column": lambda site, markup: markup.replace("Website", "Laman"),
    "new status": lambda site, markup: markup.replace("Administrasi", "Tahap 1"),
    "page skipped": lambda site, markup: site.markup(3),
    "page repeated": lambda site, markup: site.markup(1),
}


@pytest.mark.parametrize("summary", [True, False])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_page_leaves_the_stored_list(site, fault, summary):
    site.outlets, site.summary = 4, summary
    dewan_pers.sync()
    site.outlets = 25
    site.faults[2] = lambda markup: FAULTS[fault](site, markup)
    with pytest.raises(UserError, match="stays as it was"):
        dewan_pers.sync()
    assert levels() == expected(4)


def test_a_much_shorter_list_needs_confirming(site):
    dewan_pers.sync()
    site.outlets = 12
    with pytest.raises(UserError, match="--accept-shorter"):
        dewan_pers.sync()
    call_command("sync_media", "--accept-shorter")
    assert levels()["media20.example"] == "unverified"


def test_a_browser_reads_a_table_that_a_script_draws(site):
    site.scripted = True
    with pytest.raises(UserError, match="no whole table"):
        call_command("sync_media")
    call_command("sync_media", "--browser")
    assert levels() == expected(25)


def test_a_failed_monthly_sync_comes_back_the_next_day(site):
    seed()
    schedule = Schedule.objects.filter(func__endswith="sync_monthly")
    assert schedule.get().schedule_type == Schedule.MONTHLY
    schedule.update(next_run=timezone.now() + timedelta(30))
    site.faults[1] = lambda markup: ""
    with pytest.raises(UserError):
        dewan_pers.sync_monthly()
    assert schedule.get().next_run <= timezone.now() + timedelta(1)


def test_offline_nothing_is_asked(site, monkeypatch):
    monkeypatch.setattr(dewan_pers.http, "in_reach", lambda url: False)
    assert dewan_pers.sync_monthly() == "Offline."
    with pytest.raises(UserError, match="NEWSMONITOR_OFFLINE"):
        dewan_pers.sync(browser=True)
    assert not site.requests
