"""Every page and action of the admin, as a stranger, a Viewer, a Curator and an administrator."""

from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.analysis.corrections import MARKED, correct, off_topic
from apps.analysis.models import Audit, Correction, Entity, LabelSet
from apps.dashboard.staff.urls import urlpatterns
from apps.geo.models import Place
from apps.ingest.models import Headline, Todo
from tests import factories as make

STRANGER, VIEWER, CURATOR, ADMINISTRATOR = ROLES = range(4)
# The least that it takes. Whatever is not listed is for administrators only.
LISTS = dict.fromkeys(
    ["headline", "entity", "provincetag", "correction", "media", "monitor", "place", "labelset", "topic"],
    VIEWER,
)
ADDING = {"place": CURATOR}
CHANGING = dict.fromkeys(["headline", "entity", "provincetag", "place", "topic"], CURATOR)
DELETING = {"place": CURATOR}
ACTIONS = dict.fromkeys(["headline", "entity", "provincetag", "correction", "place", "topic"], CURATOR)
PAGES = {
    "review": ("get", [], CURATOR),
    "review_take": ("post", [], CURATOR),
    "review_save": ("post", [], CURATOR),
    "review_undo": ("post", [], CURATOR),
    "review_leave": ("post", [], CURATOR),
    "teach": ("post", [], CURATOR),
    "set": ("get", ["sentiment"], VIEWER),
    "set_export": ("get", ["sentiment", "train"], VIEWER),
    "set_branch": ("post", [], CURATOR),
    "set_upload": ("post", ["sentiment"], CURATOR),
    "set_remove": ("post", ["sentiment", 0], CURATOR),
    "set_train": ("post", ["sentiment"], CURATOR),
    "set_adopt": ("post", ["sentiment", 0], CURATOR),
    "set_roll_back": ("post", ["sentiment", 0], CURATOR),
    "audit": ("get", [], VIEWER),
    "run": ("post", [0, "label"], ADMINISTRATOR),
    "retry_task": ("post", ["none"], ADMINISTRATOR),
}


@pytest.fixture(params=ROLES, ids=["stranger", "viewer", "curator", "administrator"])
def role(request):
    return request.param


@pytest.fixture
def visitor(role, staff):
    if role == STRANGER:
        return Client()
    return staff(
        "visitor", {VIEWER: "Viewer", CURATOR: "Curator"}.get(role), is_superuser=role == ADMINISTRATOR
    )


@pytest.fixture
def row(db):
    row = make.labelled(places=["ID-JB"], media=make.outlet())
    correct([row.pk], None, {"sentiment": ["neutral"]})
    Place.objects.create(spelling="Wanasegara")
    return row


def let_in(response):
    assert response.status_code < 500
    return response.status_code != 403 and "/login/" not in response.get("Location", "")


def address(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def test_our_own_pages(role, visitor):
    assert PAGES.keys() == {pattern.name for pattern in urlpatterns}
    assert let_in(visitor.get("/admin/")) == (role >= VIEWER)
    for name, (method, args, least) in PAGES.items():
        response = getattr(visitor, method)(reverse(f"admin:{name}", args=args))
        assert let_in(response) == (role >= least), name


def test_every_models_list_and_forms(role, visitor, row):
    for model in admin.site._registry:
        name = model._meta.model_name
        assert let_in(visitor.get(address(model, "changelist"))) == (
            role >= LISTS.get(name, ADMINISTRATOR)
        ), name
        tried = [(ADDING, visitor.get(address(model, "add")))]
        if name != "tokenproxy" and (first := model._default_manager.first()):
            form = address(model, "change", first.pk)
            assert let_in(visitor.get(form)) == (role >= LISTS.get(name, ADMINISTRATOR)), name
            tried.append((DELETING, visitor.get(address(model, "delete", first.pk))))
            if role < ADMINISTRATOR:
                tried.append((CHANGING, visitor.post(form)))
        # Some rows are derived, and not even administrators add or delete those.
        for least, response in tried:
            if let_in(response) != (role >= least.get(name, ADMINISTRATOR)):
                assert (role, let_in(response)) == (ADMINISTRATOR, False), response.request["PATH_INFO"]


def test_every_models_actions(role, visitor, administrator, row):
    for model, model_admin in admin.site._registry.items():
        name, url = model._meta.model_name, address(model, "changelist")
        everything = model_admin.get_actions(administrator.get(url).wsgi_request).keys()
        expected = everything if role >= ACTIONS.get(name, ADMINISTRATOR) else set()
        if role < DELETING.get(name, ADMINISTRATOR):
            expected = expected - {"delete_selected"}
        response = visitor.get(url)
        offered = model_admin.get_actions(response.wsgi_request).keys() if let_in(response) else set()
        assert offered == expected, name


def test_an_edit_that_is_sent_anyway_counts_only_from_a_curator_up(role, visitor, curator, row):
    chosen = {"index": 0, "_selected_action": row.pk}
    inline = curator.form("/admin/ingest/headline/") | {"form-0-sentiment": "positive"}
    visitor.post("/admin/ingest/headline/", inline)
    visitor.post("/admin/ingest/headline/", chosen | {"action": "off_topic:dengue=yes"})
    visitor.post("/admin/ingest/headline/", chosen | {"action": "label_again"})
    visitor.post(
        "/admin/analysis/provincetag/",
        curator.form("/admin/analysis/provincetag/") | {"form-0-removed": "on"},
    )
    assert Correction.objects.exclude(user=None).count() == (3 if role >= CURATOR else 0)
    assert Headline.objects.get().todo == (Todo.LABEL if role >= CURATOR else Todo.NOTHING)


@pytest.fixture
def secrets(db):
    """A private monitor, in which every name holds "rahasia", and a public headline that is also in it."""
    private = make.monitor("rahasia", name="Rahasia", failure="rahasia")
    LabelSet.objects.create(slug="tone", name="Nada rahasia", labels=["rahasia"]).monitors.add(private)
    outlet = make.outlet("rahasia.example")
    hidden = make.labelled("Rahasia besar", monitors=["rahasia"], places=["ID-JB"], media=outlet, story=1)
    shared = make.labelled("Kabar umum", monitors=["dengue", "rahasia"], story=1)
    Entity.objects.create(headline=hidden, start=1, end=7, kind="PLACE", name="rahasia")
    Audit.objects.create(monitor=private, set_id="sentiment", headline=shared)
    insider = User.objects.create(username="rahasia")
    correct([hidden.pk, shared.pk], insider, {"tone": ["rahasia"], off_topic("rahasia"): MARKED})
    return hidden, shared


def test_a_viewer_reads_private_monitors(staff, secrets):
    assert set(staff("viewer", "Viewer").listed("ingest/headline", monitor="rahasia")) == set(secrets)


def test_staff_who_may_not_read_private_monitors_see_nothing_of_them(staff, secrets):
    hidden, shared = secrets
    granted = Group.objects.get(name="Curator").permissions.exclude(codename="view_monitor")
    outsider = staff("outsider", permissions=granted.values("codename"))
    pages = ["", "review/", "teach/", "audit/", "ingest/headline/", "ingest/media/", "analysis/entity/"]
    pages += ["analysis/provincetag/", "analysis/correction/", "ingest/headline/?q=besar"]
    pages += [f"ingest/headline/{row.pk}/{page}/" for row in secrets for page in ("change", "history")]
    pages += [f"analysis/correction/{pk}/change/" for pk in Correction.objects.values_list("pk", flat=True)]
    for page in pages:
        response = outsider.get(f"/admin/{page}", follow=True)
        assert response.status_code == 200, page
        assert "ahasia" not in response.text, page

    assert outsider.listed("analysis/labelset") == []
    for page in ("sets/tone/", "sets/sentiment/", "sets/sentiment/train.jsonl", "branch/"):
        assert outsider.get(f"/admin/{page}").status_code == 403, page
    for query in ({"state": "off-topic"}, {"state": "reviewed"}, {"media": hidden.media_id}):
        assert outsider.listed("ingest/headline", **query) == [], query
    assert outsider.listed("ingest/headline", story=1) == [shared]
    assert outsider.get("/admin/ingest/headline/?monitors=1").status_code == 400
    assert outsider.get("/admin/ingest/headline/?monitor=rahasia").status_code == 302
    assert outsider.get(f"/admin/review/?headline={hidden.pk}").status_code == 404
    assert [(card["id"], card["copies"]) for card in outsider.cards(first=hidden.pk)] == [(shared.pk, 0)]

    edit = {"id": hidden.pk, "changes": {"sentiment": ["neutral"]}, "seen": {"sentiment": None}}
    assert outsider.call("save", **edit).status_code == 404
    assert outsider.call("save", "monitor=rahasia", **edit).status_code == 400
    outsider.act("ingest/headline", "sentiment=neutral", [hidden])
    outsider.act("analysis/correction", "revert", Correction.objects.all())
    assert not Correction.objects.filter(user=outsider.user).exists()


def test_an_account_is_made_ready_to_work_in_one_form(administrator):
    form = administrator.form("/admin/auth/user/add/") | {"groups": Group.objects.get(name="Curator").pk}
    password = "kopi tubruk 1945"
    administrator.post(
        "/admin/auth/user/add/", form | {"username": "new", "password1": password, "password2": password}
    )
    newcomer = Client()
    newcomer.post("/admin/login/", {"username": "new", "password": password})
    assert newcomer.get("/admin/review/").status_code == 200


def test_repeated_wrong_passwords_lock_one_account_out_for_a_while(db):
    for name in ("one", "other"):
        User.objects.create_user(name, password="right", is_staff=True)

    def sign_in(name, password):
        return Client().post("/admin/login/", {"username": name, "password": password})

    assert [sign_in("one", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    locked = sign_in("one", "right")
    assert locked.status_code == 429
    assert "up to 15 minutes" in locked.text
    assert sign_in("other", "right").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("one", "right").status_code == 302
