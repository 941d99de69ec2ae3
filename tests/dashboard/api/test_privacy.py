import pytest

from apps.analysis.corrections import MARKED, correct, off_topic
from apps.analysis.models import LabelSet
from apps.dashboard.api.urls import urlpatterns
from apps.ingest.models import Monitor
from tests import factories as make

# Taken from the routes, so that a new endpoint is covered too.
FILTERED = sorted(
    {str(route.pattern) for route in urlpatterns if route.name and not route.pattern.converters}
    - {"monitors/", "schema/", "docs/"}
)
REQUIRED = {"about": "rahasia", "by": "media", "sides": "kabar.example,rahasia.example"}


@pytest.fixture
def secret(db):
    """A headline of a private monitor."""
    make.monitor("rahasia", public=False)
    return make.labelled("Rahasia", monitors=["rahasia"], media=make.outlet("rahasia.example"), story=7)


def reply(client, path, **parameters):
    response = client.get(f"/api/v1/{path}", REQUIRED | parameters)
    return response.status_code, response.getvalue(), dict(response.headers)


@pytest.mark.parametrize("path", FILTERED)
def test_a_private_monitor_looks_like_one_that_does_not_exist(api, viewer, secret, path):
    LabelSet.objects.get(slug="stance").monitors.add(make.monitor("rahasia"))
    assert reply(api, path, monitor="rahasia") == reply(api, path, monitor="nothing")
    assert reply(api, path, monitor="rahasia")[0] == 400
    assert reply(viewer, path, monitor="rahasia")[0] == 200


# An empty Atom feed gives the present time.
@pytest.mark.parametrize("path", sorted({"monitors/", *FILTERED, "schema/"} - {"signals.atom"}))
def test_strangers_replies_are_the_same_with_and_without_a_private_monitor(api, path):
    shared = make.labelled(story=7, places=["32.04"], media=make.outlet())
    asked = {"fold": "story", "media": "kabar.example,rahasia.example"}
    before = reply(api, path, **asked)
    private = make.monitor("rahasia", public=False)
    LabelSet.objects.create(slug="plot", name="Plot", labels=["yes"]).monitors.add(private)
    shared.monitors.add(private)
    shared.labels.create(set_id="plot", model_values=["yes"])
    make.labelled(monitors=["rahasia"], story=7, places=["32.04"], media=make.outlet("rahasia.example"))
    make.headline(monitors=["rahasia"])
    assert reply(api, path, **asked) == before


def test_a_private_headline_looks_like_one_that_does_not_exist(api, viewer, secret):
    assert reply(api, f"headlines/{secret.pk}/") == reply(api, f"headlines/{secret.pk + 1}/")
    assert viewer.read(f"headlines/{secret.pk}/")["title"] == "Rahasia"
    assert viewer.ids() == [secret.pk]


def test_a_private_label_set_looks_like_one_that_does_not_exist(api, viewer, secret):
    unknown = reply(api, "map/", label="plot:yes")
    LabelSet.objects.create(slug="plot", name="Plot", labels=["yes"]).monitors.add(make.monitor("rahasia"))
    assert reply(api, "map/", label="plot:yes") == unknown
    assert reply(viewer, "map/", label="plot:yes")[0] == 200


def test_a_headline_that_is_off_topic_in_its_public_monitor_is_gone(api, secret):
    row = make.labelled(monitors=["dengue", "rahasia"])
    correct([row.pk], None, {off_topic("dengue"): MARKED})
    api.read(f"headlines/{row.pk}/", status=404)


def test_shared_caches_keep_nothing_of_a_signed_in_reader(api, viewer, secret):
    assert "private" in reply(viewer, "map/", monitor="rahasia")[2]["Cache-Control"]
    headers = reply(api, "map/")[2]
    assert headers["Cache-Control"] == "no-cache"
    assert {"Authorization", "Cookie"} <= set(headers["Vary"].split(", "))


def test_an_etag_is_no_use_once_the_monitor_is_private(api):
    etag = reply(api, "map/", monitor="dengue")[2]["ETag"]
    make.monitor("dengue", public=False)
    assert api.get("/api/v1/map/?monitor=dengue", headers={"If-None-Match": etag}).status_code == 400


def test_the_sample_is_listed_only_when_asked_for(api):
    make.monitor("sample", public=True)
    row = make.labelled(monitors=["sample"], media=make.outlet())
    assert api.ids() == api.read("media/")["results"] == api.csv().splitlines()[1:] == []
    api.read(f"headlines/{row.pk}/", status=404)
    assert api.read(f"headlines/{row.pk}/", monitor="sample")["invented"]
    assert api.ids(monitor="sample") == [row.pk]


def test_with_no_public_monitor_strangers_get_nothing(api, secret):
    Monitor.objects.update(public=False)
    api.read("map/", status=404)
    assert api.ids() == api.ids(updated_since="2000-01-01") == api.read("media/")["results"] == []
