from datetime import date
from io import StringIO

import pytest
from django.core.management import call_command

from apps.ingest import coverage, importing
from apps.ingest.models import Headline, Monitor
from newsmonitor.errors import UserError
from tests.factories import monitor

pytestmark = pytest.mark.django_db

CSV = "title,date,url\nSatu,2021-05-03,kabar.example/1\nDua,2021-05-06,\nTiga,,\nEmpat,lusa,\n"


@pytest.fixture
def run(tmp_path):
    def run(*options, content=CSV, into="arsip"):
        path, output = tmp_path / "a.csv", StringIO()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_headlines", path, "--monitor", into, *options, stdout=output, stderr=output)
        return output.getvalue()

    return run


def test_it_makes_a_private_monitor_covers_its_days_and_reports(run):
    output = run()
    arsip = Monitor.objects.get(slug="arsip")
    assert (arsip.public, arsip.interval, arsip.headlines.filter(file_only=True).count()) == (False, None, 3)
    assert coverage.statuses(arsip) == {date(2021, 5, day): "complete" for day in (3, 4, 5, 6)}
    assert Headline.objects.get(title="Satu").url == "https://kabar.example/1"
    assert "Skipped line 5: 'lusa'" in output
    assert "3 new, 0 repeated, 1 skipped" in output
    assert "0 new, 3 repeated" in run()


def test_public_is_needed_for_a_public_monitor_and_never_publishes_a_private_one(run):
    monitor("terbuka", public=True)
    with pytest.raises(UserError, match="--public"):
        run(into="terbuka")
    assert not Headline.objects.exists()
    run()
    assert "stays private" in run("--public")
    run("--public", into="baru")
    public = Monitor.objects.filter(public=True, slug__in=["arsip", "baru"])
    assert [row.slug for row in public] == ["baru"]


@pytest.mark.parametrize("slug", ["sample", "dua kata", "x" * 51])
def test_some_slugs_are_refused(run, slug):
    with pytest.raises(UserError, match=r"slug|invented"):
        run("--public", into=slug)


@pytest.mark.parametrize("last", [b"Caf\xe9,25/05/2021\n", b"Akhir,05/25/2021\n"])
def test_a_fault_at_the_end_of_a_file_leaves_nothing_behind(run, last):
    with pytest.raises(UserError):
        run(content=b"title,date\n" + b"Berita,25/05/2021\n" * 6000 + last)
    assert not Headline.objects.exists()
    assert not Monitor.objects.filter(slug="arsip").exists()


def test_an_import_that_died_covers_nothing_and_is_finished_by_the_next(run, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 1)
    with monkeypatch.context() as dying:
        dying.setattr(importing.Outcome, "note", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run()
    assert not coverage.statuses(Monitor.objects.get(slug="arsip"))
    assert "2 new, 1 repeated" in run()


def test_a_missing_file_is_named():
    with pytest.raises(UserError, match=r"hilang\.csv: No such file"):
        call_command("import_headlines", "hilang.csv", "--monitor", "arsip")
