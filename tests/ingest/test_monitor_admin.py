import pytest
from django.urls import reverse

from apps.analysis.analyse import analyse
from apps.analysis.models import Count
from apps.ingest import applying, rounds
from apps.ingest.admin import monitors
from apps.ingest.models import Feed, Headline, Membership, Monitor
from tests import factories

FORM = {"name": "Banjir", "slug": "banjir", "keywords": "banjir", "edition": "ID:id", "interval": 60}
ADD = reverse("admin:ingest_monitor_add")


def page(name, monitor):
    return reverse(f"admin:ingest_monitor_{name}", args=[monitor.pk])


def counted(monitor):
    return set(monitor.memberships.filter(off_topic=False).values_list("headline__title", flat=True))


def test_a_new_monitor_is_private_and_starts_collecting(
    admin_client, google, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks() as queued:
        admin_client.post(ADD, FORM)
    monitor = Monitor.objects.get(slug="banjir")
    assert (monitor.public, rounds.owed(monitor).count(), len(queued)) == (False, 8, 1)


@pytest.mark.parametrize(
    ("field", "value"), [("slug", "sample"), ("keywords", "banjir AND"), ("edition", "id"), ("interval", 0)]
)
@pytest.mark.parametrize("button", ["_save", "_preview"])
def test_a_wrong_value_is_named(admin_client, field, value, button):
    response = admin_client.post(ADD, FORM | {field: value, button: "1"})
    assert list(response.context["adminform"].form.errors) == [field]


def test_a_preview_shows_what_matches_and_saves_nothing(admin_client):
    factories.headline("<b>Kebanjiran</b> di Demak")
    factories.headline("Banjir pujian")
    factories.headline("Banjir dari berkas", file_only=True)
    factories.headline("Banjir rekaan", monitors=["sample"])
    response = admin_client.post(ADD, FORM | {"exclusions": "pujian", "_preview": "1"})
    preview = response.context["preview"]
    assert (preview.joining.count, preview.excluded.examples) == (1, ["Banjir pujian"])
    assert "&lt;b&gt;Kebanjiran" in response.text
    assert 'name="_preview"' in response.text
    assert not Monitor.objects.filter(slug="banjir")


def test_applying_keywords_can_be_undone_and_leaves_staffs_word(admin_client, monkeypatch):
    monkeypatch.setattr(monitors, "enqueue", lambda cluster, task, *args: task(*args))
    monitor = factories.monitor()
    factories.headline("Kasus DBD")
    factories.headline("Dari berkas", file_only=True)
    factories.headline("Penolakan fogging", monitors=["measles"])
    Membership.objects.filter(headline=factories.headline("Film DBD")).update(off_topic=True)

    admin_client.post(page("change", monitor), FORM | {"keywords": "tolak", "apply": "on"})
    assert counted(monitor) == {"Dari berkas", "Penolakan fogging"}
    applying.apply(factories.monitor(keywords="dbd"))
    assert counted(monitor) == {"Dari berkas", "Kasus DBD"}
    assert Headline.objects.count() == 4


def test_deleting_says_what_goes_and_leaves_nothing_behind(admin_client):
    monitor = factories.monitor()
    shared = factories.labelled(monitors=["dengue", "measles"])
    factories.labelled()
    factories.headline()
    assert "2 headlines that are in no other monitor" in admin_client.get(page("delete", monitor)).text

    admin_client.post(page("delete", monitor), {"post": "yes"})
    analyse()
    assert list(Headline.objects.all()) == [shared]
    assert set(Count.objects.values_list("monitor__slug", flat=True)) == {"measles"}


def test_a_feed_is_added_and_brought_back_from_the_admin(admin_client):
    fields = {"name": "Lokal", "url": "http://127.0.0.1:1/rss", "language": "id", "enabled": "on"}
    admin_client.post(reverse("admin:ingest_feed_add"), fields)
    Feed.objects.filter(name="Lokal").update(failures=99, failure="It answered 404.")
    listing = reverse("admin:ingest_feed_changelist")
    assert "It answered 404." in admin_client.get(listing, {"state": "set-aside"}).text
    admin_client.post(listing, {"action": "fetch_now", "_selected_action": Feed.objects.set_aside().get().pk})
    assert not Feed.objects.set_aside()
