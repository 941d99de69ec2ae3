import pytest
from django.urls import reverse

from apps.geo.models import Place

ADD = "admin:geo_place_add"


@pytest.fixture
def staff(client, admin_user):
    client.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    return client


def test_staff_teach_a_name_as_headlines_write_it(staff):
    staff.post(reverse(ADD), {"spelling": "Kampung Rekaan", "regency": "53.07"})
    staff.post(reverse(ADD), {"spelling": "Puncak"})
    assert Place.objects.taught() == {"kampungrekaan": ("ID-NT", "53.07"), "puncak": None}
    assert "Kampung Rekaan" in staff.get(reverse("admin:geo_place_changelist"), {"q": "kampung rek"}).text


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"spelling": "BUKIT  REKAAN"}, "Already listed"),
        ({"spelling": "???"}, "not a name"),
        ({"spelling": "Lembah", "province": "ID-AC", "regency": "53.07"}, "is in Nusa Tenggara Timur"),
    ],
)
def test_a_wrong_place_is_refused_with_its_reason(staff, fields, error):
    Place.objects.create(spelling="Bukit Rekaan")
    assert error in staff.post(reverse(ADD), fields).text
    assert Place.objects.count() == 1


def test_an_answer_that_staff_change_becomes_theirs(staff):
    place = Place.objects.create(spelling="Bukit Rekaan", province_id="ID-AC", origin=Place.Origin.NOMINATIM)
    assert "OpenStreetMap contributors" in staff.get(reverse("admin:geo_place_changelist")).text
    staff.post(reverse("admin:geo_place_change", args=[place.pk]), {})
    assert Place.objects.taught() == {"bukitrekaan": None}


@pytest.mark.parametrize("model", ["province", "regency"])
def test_the_gazetteers_tables_are_read_only(staff, model):
    assert staff.get(reverse(f"admin:geo_{model}_changelist"), {"q": "Aceh"}).status_code == 200
    assert staff.get(reverse(f"admin:geo_{model}_add")).status_code == 403
