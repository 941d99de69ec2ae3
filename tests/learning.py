"""Headlines that the real model has read, and a set to teach it: is the news of floods or of vaccines?"""

from functools import cache

from apps.analysis.analyse import analyse
from apps.analysis.corrections import correct
from apps.analysis.labeller import Labeller
from apps.analysis.learning import adoption
from apps.analysis.learning.inputs import shipped_encoder
from apps.analysis.models import LabelSet
from apps.analysis.tasks import learn
from tests import factories as make
from tests.subjects import titles

labeller = cache(Labeller)


def subject_set(monitor="dengue", **fields):
    defaults = {"slug": "subject", "name": "Subject", "labels": ["banjir", "vaksin"]}
    label_set = LabelSet.objects.create(**defaults | fields)
    label_set.monitors.add(make.monitor(monitor))
    return label_set


def read(texts, **fields):
    """The ids of new headlines, labelled by the workers."""
    ids = [make.headline(text, **fields).pk for text in texts]
    analyse(labeller())
    return ids


def teach(slug, words, count=70, seed=0):
    """Staff give `count` headlines on each subject its word."""
    for subject, word in words.items():
        correct(read(titles(subject, count, seed)), None, {slug: word})


def trained(label_set):
    head = adoption.order(label_set, None)
    learn()
    head.refresh_from_db()
    return head


def adopt(head, **options):
    adoption.adopt(head, shipped_encoder(), **options)
    learn()
