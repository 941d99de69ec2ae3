from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.utils import timezone

from apps.analysis.corrections import MARKED, correct, off_topic
from apps.analysis.recount import forget
from tests import factories as make


def changes(api, since, **parameters):
    pages = list(api.pages(updated_since=since, limit=1, **parameters))
    assert len({page["synced_at"] for page in pages}) == 1
    changed = [row["id"] for page in pages for row in page["results"]]
    return changed, [pk for page in pages for pk in page["removed"]]


def test_a_mirror_gets_what_changed_in_that_order(api):
    first, second, _untouched = (make.labelled() for _ in range(3))
    since = timezone.now().isoformat()
    correct([second.pk], None, {"sentiment": ["positive"]})
    correct([first.pk], None, {"provinces": ["ID-BA"]})
    assert changes(api, since) == ([second.pk, first.pk], [])


def test_a_mirror_hears_of_headlines_that_left_its_selection(api):
    marked, deleted, corrected, back = (make.labelled() for _ in range(4))
    since, deleted_id = timezone.now().isoformat(), deleted.pk
    correct([marked.pk, back.pk], None, {off_topic("dengue"): MARKED})
    forget([deleted_id])
    correct([corrected.pk], None, {"sentiment": ["positive"]})
    correct([back.pk], None, {off_topic("dengue"): None})
    left = [marked.pk, deleted_id, corrected.pk]
    assert changes(api, since, monitor="dengue", sentiment="negative") == ([back.pk], left)


def test_an_offset_needs_no_escaping(api):
    make.labelled()
    assert api.get("/api/v1/headlines/?updated_since=2020-01-01T00:00:00+07:00").json()["results"]


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_missed(api):
    make.monitor(public=True)
    row = make.labelled()

    def sync():
        try:
            return api.read("headlines/", updated_since="2000-01-01")
        finally:
            connection.close()

    with transaction.atomic(), ThreadPoolExecutor() as elsewhere:
        correct([row.pk], None, {"sentiment": ["positive"]})
        copy = elsewhere.submit(sync).result()
    assert copy["results"][0]["sentiment"] == "negative"
    assert api.read("headlines/", updated_since=copy["synced_at"])["results"][0]["sentiment"] == "positive"
