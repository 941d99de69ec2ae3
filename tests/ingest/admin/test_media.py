import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.ingest.models import Headline, Media, Todo
from tests.factories import labelled, monitor, outlet

pytestmark = pytest.mark.django_db

LIST = "/admin/ingest/media/"


def test_the_list_takes_a_fixed_number_of_queries(admin_client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert admin_client.get(LIST, {"q": "example", "credibility": "unknown"}).status_code == 200
        return len(captured)

    outlet()
    queries()
    few = queries()
    for n in range(12):
        outlet(f"{n}.example", province_id="ID-BA")
    assert queries() == few


@pytest.mark.parametrize("change", [{"form-0-staff_level": "factual"}, {"form-0-province": "ID-BA"}])
def test_an_inline_edit_recounts(admin_client, change):
    media = labelled(media=outlet()).media
    form = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, "form-0-id": media.pk, "_save": "1"}
    assert admin_client.post(LIST, form | change).status_code == 302
    media.refresh_from_db()
    assert {media.staff_level, media.province_id} & set(change.values())
    assert Headline.objects.get().todo == Todo.RECOUNT


def test_bulk_actions_set_and_clear_staffs_level(admin_client):
    media = labelled(media=outlet(listed_level="administrative")).media
    for action, level in (("set_unverified", "unverified"), ("set_listed", "administrative")):
        Headline.objects.update(todo=Todo.NOTHING)
        admin_client.post(LIST, {"action": action, "_selected_action": media.pk})
        assert Headline.objects.values_list("media__credibility", "todo").get() == (level, Todo.RECOUNT)


def test_deleting_an_outlet_keeps_and_recounts_its_headlines(admin_client):
    media = labelled(media=outlet()).media
    admin_client.post(f"{LIST}{media.pk}/delete/", {"post": "yes"})
    assert Headline.objects.values_list("media", "todo").get() == (None, Todo.RECOUNT)


def test_a_new_outlet_gets_its_host_tidied_and_its_level(admin_client):
    form = {"name": "Kemenkes", "host": "https://WWW.kemkes.go.id/berita"}
    admin_client.post(f"{LIST}add/", form)
    assert Media.objects.values_list("host", "credibility").get() == ("kemkes.go.id", "government")
    assert "already an outlet" in admin_client.post(f"{LIST}add/", form).text


def test_outlets_of_private_monitors_are_hidden_from_staff_who_cannot_see_those(client, django_user_model):
    monitor("terbuka", public=True)
    labelled(media=outlet("umum.example"), monitors=["terbuka"])
    labelled(media=outlet("rahasia.example"), monitors=["tertutup"])
    user = django_user_model.objects.create_user("staf", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_media"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    page = client.get(LIST).text
    assert "umum.example" in page
    assert "rahasia.example" not in page
