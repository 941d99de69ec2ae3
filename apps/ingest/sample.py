"""The invented headlines that keep a new install's map from being blank."""

import csv
import datetime
from pathlib import Path

from django.utils import timezone

from apps.ingest import coverage
from apps.ingest.models import Coverage, Credibility, Media, Milestone, Monitor
from apps.ingest.models.monitor import SAMPLE
from apps.ingest.outlets import sole_writer
from apps.ingest.store import Item, store

HEADLINES = Path(__file__).parent / "data" / "sample.csv"
WATCHED = "DBD, Demam Berdarah\nCampak\nKeracunan\nImunisasi"
LEVELS = {
    "kabarrekaan.example": Credibility.FACTUAL,
    "hariancontoh.example": Credibility.FACTUAL,
    "pelitafiksimakassar.example": Credibility.FACTUAL,
    "wartaumpama.example": Credibility.ADMINISTRATIVE,
    "contohmedanpos.example": Credibility.ADMINISTRATIVE,
    "suaracontohkupang.example": Credibility.ADMINISTRATIVE,
    "lenterafiksi.example": Credibility.UNVERIFIED,
    "gemafiksisurabaya.example": Credibility.UNVERIFIED,
    "sehatandaikan.example": Credibility.GOVERNMENT,
}


def load_sample() -> bool:
    """Load it once in a database's life, so that a deleted sample stays deleted. Return whether it did."""
    with sole_writer():
        _, first_time = Milestone.objects.get_or_create(event=Milestone.Event.SAMPLE)
        if not first_time or Monitor.objects.filter(slug=SAMPLE).exists():
            return False
        monitor = Monitor.objects.create(
            slug=SAMPLE, name="Contoh (rekaan)", public=True, interval=None, watched_names=WATCHED
        )
        today = timezone.localdate()
        with HEADLINES.open(encoding="utf-8", newline="") as file:
            rows = [(row, today - datetime.timedelta(int(row["days_ago"]))) for row in csv.DictReader(file)]
        items = (Item(row["title"], "", day, row["outlet"], row["host"]) for row, day in rows)
        store(items, [monitor], from_file=True)
        for host, level in LEVELS.items():
            Media.objects.filter(invented=True, host__endswith=host).update(listed_level=level)
        days = coverage.days_from(min(day for _, day in rows), max(day for _, day in rows))
        coverage.record(monitor, Coverage.Source.FILE, days, Coverage.Status.COMPLETE)
    return True
