import uuid

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from lxml import html

MODEL_BACKEND = "django.contrib.auth.backends.ModelBackend"


class Staff(Client):
    """Somebody at the admin, who can fill in its forms and work its review queue."""

    def __init__(self, name, group=None, permissions=(), **flags):
        super().__init__()
        self.user = User.objects.create(username=name, is_staff=True, **flags)
        self.user.groups.set(Group.objects.filter(name=group))
        self.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
        self.force_login(self.user, MODEL_BACKEND)
        self.holder = uuid.uuid4().hex

    def listed(self, path, **query):
        return list(self.get(f"/admin/{path}/", query).context["cl"].result_list)

    def form(self, path):
        return self.fields(self.get(path))

    def fields(self, response):
        """What a browser would send from the page's main form if nothing were touched."""
        page = html.fromstring(response.content)
        [form] = page.xpath("//form[@id='changelist-form' or substring-after(@id, '_')='form']")
        values = {}
        for name, value in form.form_values():
            values.setdefault(name, []).append(value)
        return values | {"_save": "Save"}

    def act(self, path, action, rows, **fields):
        chosen = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows]}
        return self.post(f"/admin/{path}/", chosen | fields, follow=True)

    def call(self, name, query="monitor=dengue", **body):
        return self.post(f"/admin/review/{name}/?{query}", body, content_type="application/json")

    def cards(self, count=10, query="monitor=dengue", **body):
        return self.call("take", query, holder=self.holder, count=count, **body).json()["cards"]

    def take(self, *args, **body):
        return [card["id"] for card in self.cards(*args, **body)]


@pytest.fixture
def staff(db):
    return Staff


@pytest.fixture
def curator(staff):
    return staff("curator", "Curator")


@pytest.fixture
def colleague(staff):
    return staff("colleague", "Curator")


@pytest.fixture
def administrator(staff):
    return staff("administrator", is_superuser=True)
