"""Rows for tests that are not about how rows come to be."""

import datetime
import re
from itertools import count

import numpy as np

from apps.analysis.models import Embedding, Entity, Fact, Label, Placement
from apps.analysis.models.topics import Survey, Topic
from apps.analysis.recount import recount
from apps.geo import gazetteer
from apps.ingest import coverage
from apps.ingest.models import Headline, Media, Membership, Monitor, Todo

DAY = datetime.date(2024, 3, 4)  # a Monday
numbers = count(1)


def monitor(slug="dengue", **fields):
    return Monitor.objects.update_or_create(
        slug=slug, defaults=fields, create_defaults={"name": slug, **fields}
    )[0]


def outlet(host="kabar.example", **fields):
    return Media.objects.get_or_create(host=host, defaults={"name": host, **fields})[0]


def headline(title=None, monitors=("dengue",), day=DAY, **fields):
    """A headline that waits for its labels."""
    number = next(numbers)
    row = Headline.objects.create(
        title=title or f"Berita {number}", published_on=day, **{"story": number, **fields}
    )
    for slug in monitors:
        Membership.objects.create(monitor=monitor(slug), headline=row)
    return row


def labelled(
    title=None, sentiment="negative", places=(), foreign=False, confidence=0.9, labels=None, **fields
):
    """A counted headline, as if the model had said so. `places` are codes of provinces or regencies."""
    row = headline(title, todo=Todo.NOTHING, **fields)
    for slug, values in {"sentiment": [sentiment], **(labels or {})}.items():
        Label.objects.create(
            headline=row, set_id=slug, model_values=values, confidence=confidence, version="test"
        )
    Placement.objects.create(headline=row, foreign=foreign)
    for start, code in enumerate(places):
        regency = gazetteer.regencies().get(code)
        where = {"province_id": regency.province, "regency_id": code} if regency else {"province_id": code}
        Entity.objects.create(headline=row, start=start, end=start + 1, kind="PLACE", name=code, **where)
    recount([row.pk])
    return row


def naming(title, kinds, **fields):
    """A counted headline, with an entity wherever its title has one of the names in `kinds`."""
    row = labelled(title, **fields)
    for name, kind in kinds.items():
        for found in re.finditer(re.escape(name), title):
            row.entities.create(start=found.start(), end=found.end(), kind=kind, name=gazetteer.fold(name))
    return row


def embed(row, vector):
    Embedding.objects.create(headline=row, encoder="test", vector=np.int8(vector).tobytes())


def topic(word, centre, slug="dengue", **fields):
    Survey.objects.get_or_create(
        monitor=monitor(slug), encoder="test", headlines=0, mean=bytes(4 * len(centre))
    )
    centre = np.float32(centre).tobytes()
    return Topic.objects.create(monitor=monitor(slug), words=[word], centre=centre, **fields)


def sort(rows, topic):
    Fact.objects.filter(monitor=topic.monitor, headline__in=rows).update(topic=topic.pk)


def collected(slug, first, last, source="file", status="complete"):
    coverage.record(monitor(slug), source, coverage.days_from(first, last), status)


def outbreak(day, place="ID-AC", stories=8, title="Banjir rendam desa", **fields):
    """So many negative stories that share their words."""
    return [labelled(f"{title} {next(numbers)}", places=[place], day=day, **fields) for _ in range(stories)]
