import pytest

from apps.ingest import coverage
from apps.ingest.models import Credibility, Headline, Media, Monitor
from apps.ingest.sample import load_sample
from apps.ingest.store import Item, join, store
from tests.factories import monitor

pytestmark = pytest.mark.django_db


def test_the_sample_is_public_unscheduled_covered_and_varied():
    assert load_sample()
    sample = Monitor.objects.get(slug="sample")
    assert (sample.public, sample.interval) == (True, None)
    assert sample.headlines.count() > 550
    assert set(sample.headlines.values_list("published_on", flat=True)) <= set(coverage.statuses(sample))
    assert set(Media.objects.values_list("credibility", flat=True)) == set(Credibility) - {"unknown"}


def test_it_loads_once_and_stays_deleted():
    load_sample()
    count = Headline.objects.count()
    assert not load_sample()
    assert Headline.objects.count() == count
    Monitor.objects.filter(slug="sample").delete()
    assert not load_sample()
    assert not Monitor.objects.filter(slug="sample").exists()


def test_real_news_shares_nothing_with_it():
    load_sample()
    invented = Headline.objects.first()
    twin = Item(invented.title, "", invented.published_on, invented.media.name, invented.media.host)
    real = Headline.objects.get(pk__in=store([twin], [monitor()]).ids)
    assert real != invented
    assert real.story != invented.story
    assert real.media.credibility == Credibility.UNKNOWN
    assert join(monitor(), [invented.pk]) == join(Monitor.objects.get(slug="sample"), [real.pk]) == 0
