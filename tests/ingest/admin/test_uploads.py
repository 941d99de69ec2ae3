import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django_q.models import OrmQ

from apps.ingest import uploads
from apps.ingest.admin import uploads as pages
from apps.ingest.models import Headline, Monitor
from apps.ingest.models.headline import Upload
from tests.factories import monitor

pytestmark = pytest.mark.django_db

CSV = "judul,tanggal\nSatu,2021-05-03\nDua,<b>lusa</b>\n"


def send(client, content=CSV, **fields):
    form = {"file": SimpleUploadedFile("berita.csv", content.encode()), "monitor": "arsip", **fields}
    return client.post("/admin/ingest/upload/add/", form, follow=True).text


def test_a_small_file_is_imported_at_once_and_not_kept(admin_client):
    page = send(admin_client)
    assert "1 new, 0 repeated, 1 skipped" in page
    assert "line 3: &#x27;&lt;b&gt;lusa" in page
    assert Headline.objects.get().monitors.get().public is False
    assert not Upload.objects.get().content


def test_a_failed_upload_is_tried_again_with_an_option(admin_client):
    assert "--date-order" in send(admin_client, "judul,tanggal\nSatu,03/05/2021\n")
    assert not Headline.objects.exists()
    page = f"/admin/ingest/upload/{Upload.objects.get().pk}/change/"
    admin_client.post(page, {"monitor": "arsip", "date_order": "month-first"})
    assert Headline.objects.get().published_on.month == 3
    assert admin_client.post(page, {"monitor": "lain"}).status_code == 403


def test_a_public_monitor_needs_the_tick_and_the_sample_takes_nothing(admin_client):
    monitor("terbuka", public=True)
    assert "anyone would see" in send(admin_client, monitor="terbuka")
    assert "invented headlines only" in send(admin_client, monitor="sample", public="on")
    assert not Upload.objects.exists()
    assert "1 new" in send(admin_client, monitor="terbuka", public="on")


def test_a_large_file_is_left_to_a_worker(admin_client, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(pages, "AT_ONCE", 10)
    with django_capture_on_commit_callbacks(execute=True):
        assert "in the background" in send(admin_client)
    assert not Headline.objects.exists()
    task = OrmQ.objects.get()
    assert task.func() == "apps.ingest.uploads.import_upload"
    for _ in range(2):
        uploads.import_upload(*task.args())
    assert "1 new" in Upload.objects.get(state="done").report


def test_a_monitor_made_public_while_the_file_waited_takes_nothing(admin_client, monkeypatch):
    monkeypatch.setattr(pages, "AT_ONCE", 10)
    send(admin_client)
    monitor("arsip", public=True)
    uploads.import_upload(Upload.objects.get().pk)
    assert Upload.objects.get().state == "failed"
    assert not Headline.objects.exists()


def test_uploading_takes_the_right_to_manage_monitors(client, django_user_model):
    user = django_user_model.objects.create_user("staf", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="add_upload"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    assert "may not import" in send(client, public="on")
    assert not Monitor.objects.filter(slug="arsip").exists()
