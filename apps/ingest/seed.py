import csv
import tomllib
from pathlib import Path

from django.db import transaction
from django_q.models import Schedule

from apps.ingest import dewan_pers, tasks
from apps.ingest.models import Feed, Monitor
from newsmonitor.background import COLLECTION, every

DATA = Path(__file__).parent / "data"


@transaction.atomic
def seed(**kwargs: object) -> None:
    every(1, COLLECTION, tasks.dispatch)
    sync = f"{dewan_pers.__name__}.{dewan_pers.sync_monthly.__name__}"
    monthly = {"name": sync, "cluster": COLLECTION, "schedule_type": Schedule.MONTHLY}
    Schedule.objects.get_or_create(func=sync, defaults=monthly)  # A month's minutes overflow their column.
    # Only on a new install, so that what staff delete stays deleted.
    if not (Monitor.objects.exists() or Feed.objects.exists()):
        Monitor.objects.bulk_create(starting_monitors())
        with (DATA / "feeds.csv").open(encoding="utf-8", newline="") as file:
            Feed.objects.bulk_create(Feed(**row) for row in csv.DictReader(file))


def starting_monitors() -> list[Monitor]:
    return [
        Monitor(slug=slug, public=True, name=lists.pop("name"), **{k: "\n".join(v) for k, v in lists.items()})
        for slug, lists in tomllib.loads((DATA / "monitors.toml").read_text("utf-8")).items()
    ]
