"""Importing the files that staff send through the admin."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db.models import F
from django.utils.translation import gettext as _

from apps.ingest.files.headlines import HeadlineFile, Options
from apps.ingest.files.tables import Problem
from apps.ingest.importing import destination, import_headlines
from apps.ingest.models.headline import Upload
from newsmonitor.errors import UserError

MAX_BYTES = 50_000_000
MAX_REPORTED = 1000


@contextmanager
def on_disk(name: str, content: bytes) -> Iterator[Path]:
    """Under its own name, which tells its format and shows in messages."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name.encode()[-200:].decode(errors="ignore"))
        path.write_bytes(content)
        yield path


def import_upload(pk: int) -> None:
    """A task. One that died halfway is finished by running it again."""
    row = Upload.objects.filter(pk=pk)
    upload = row.exclude(state__in=[Upload.State.DONE, Upload.State.FAILED]).first()
    if upload is None:
        return
    row.update(state=Upload.State.RUNNING, rows_read=0)
    skipped: list[str] = []

    def report(problem: Problem) -> None:
        if len(skipped) < MAX_REPORTED:
            skipped.append(str(problem))

    def advance(rows: int) -> None:
        row.update(rows_read=F("rows_read") + rows)

    try:
        with on_disk(upload.name, bytes(upload.content)) as path:
            file = HeadlineFile(path, Options(**upload.options))
            # Asked again, since the monitor may have been made public while the file waited.
            outcome = import_headlines(
                file, destination(upload.monitor, public=upload.public), report, advance
            )
    except UserError as error:
        row.update(state=Upload.State.FAILED, report=str(error).replace("\0", ""))
        return
    except Exception:
        row.update(state=Upload.State.FAILED, report=_("The import broke off. Save to carry on with it."))
        raise
    if outcome.skipped > len(skipped):
        skipped.append(
            _("And %d more. The command import_headlines lists all.") % (outcome.skipped - MAX_REPORTED)
        )
    row.update(
        state=Upload.State.DONE, report="\n".join([str(outcome), *skipped]).replace("\0", ""), content=b""
    )
