"""Invented headlines on a few plain subjects, stored in bulk with vectors that follow their words."""

import random
import zlib
from datetime import timedelta

import numpy as np

from apps.analysis.models import Embedding, Entity, Label
from apps.analysis.models.topics import Topic
from apps.analysis.recount import recount
from apps.ingest.models import Headline, Membership, Todo
from tests.factories import DAY, monitor, numbers

SUBJECTS = {
    "banjir": "rendam sungai meluap hujan deras pengungsi",
    "vaksin": "dosis suntik lansia puskesmas booster antrean",
    "mudik": "larangan penyekatan lebaran terminal pemudik tol",
    "gempa": "guncang magnitudo susulan tsunami bmkg retak",
    "korupsi": "suap tersangka kpk sidang jaksa vonis",
    "sepakbola": "liga gol pelatih stadion final suporter",
}
FOUR = ["banjir", "vaksin", "mudik", "gempa"]


def titles(subject, count=60, seed=0):
    """Each has its subject's name, three of its words, and two words that are its own."""
    chance = random.Random(f"{subject} {seed}")
    words = SUBJECTS[subject].split()
    return [" ".join([subject, *chance.sample(words, 3), *nonsense(chance, 2)]) for _ in range(count)]


def nonsense(chance, count):
    return ["".join(chance.choices("bcdfghklmnprstaeiou", k=8)) for _ in range(count)]


def vector(title, encoder="test"):
    seeds = [zlib.crc32(f"{encoder} {word}".encode()) for word in title.split()]
    total = sum(np.random.default_rng(seed).normal(size=384) for seed in seeds)
    return np.rint(total * 127 / np.linalg.norm(total)).astype(np.int8)


def store(texts, slug="dengue", sentiment="neutral", province=None, model=None):
    """Counted, and spread over a week. With `model`, the vectors are its own."""
    rows = Headline.objects.bulk_create(
        Headline(title=title, story=next(numbers), published_on=DAY + timedelta(n % 7), todo=Todo.NOTHING)
        for n, title in enumerate(texts)
    )
    vectors = [one.vector for one in model.predict(texts)] if model else map(vector, texts)
    holder, encoder = monitor(slug), model.encoder if model else "test"
    Membership.objects.bulk_create(Membership(monitor=holder, headline=row) for row in rows)
    Label.objects.bulk_create(
        Label(headline=row, set_id="sentiment", model_values=[sentiment]) for row in rows
    )
    Embedding.objects.bulk_create(
        Embedding(headline=row, encoder=encoder, vector=own.tobytes())
        for row, own in zip(rows, vectors, strict=True)
    )
    if province:
        place = {"start": 0, "end": 1, "kind": "PLACE", "name": province, "province_id": province}
        Entity.objects.bulk_create(Entity(headline=row, **place) for row in rows)
    recount(ids := [row.pk for row in rows])
    return ids


def surveyed(slug="dengue", public=True):
    """A monitor with FOUR's topics, by subject. The floods are the most, negative, and in West Java."""
    from apps.analysis.topics.survey import survey

    store(titles("banjir", 70), slug, "negative", "ID-JB")
    store([title for subject in FOUR[1:] for title in titles(subject, 50)], slug)
    survey(monitor(slug, public=public))
    return {subject: topic_of(subject, slug) for subject in FOUR}


def topic_of(subject, slug="dengue"):
    return Topic.objects.get(monitor__slug=slug, words__0=subject)
