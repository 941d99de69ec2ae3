from functools import cache

import jsonschema
import pytest
from django.contrib.auth.models import Permission, User
from django.core.cache import cache as allowances
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient


@cache
def openapi():
    return strict(SchemaGenerator().get_schema(public=True))


def strict(node):
    """OpenAPI 3.0 as JSON Schema, in which an undocumented field is a fault too."""
    if isinstance(node, list):
        return [strict(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: strict(value) for key, value in node.items()}
    if "properties" in node:
        node["additionalProperties"] = False
    return {"anyOf": [node, {"type": "null"}]} if node.pop("nullable", False) else node


class Api(APIClient):
    def read(self, path, status=200, **parameters):
        """The reply, checked against the schema."""
        if "first" in parameters:
            parameters["from"] = parameters.pop("first")
        response = self.get(path if path.startswith("http") else f"/api/v1/{path}", parameters or None)
        assert response.status_code == status, response.content
        route = "/" + resolve(response.wsgi_request.path).route.replace("<int:id>", "{id}")
        replies = openapi()["paths"][route]["get"]["responses"]
        shape = replies[str(status)]["content"]["application/json"]["schema"]
        jsonschema.Draft7Validator(shape | {"components": openapi()["components"]}).validate(response.json())
        return response.json()

    def pages(self, **parameters):
        page = self.read("headlines/", **parameters)
        yield page
        while page["next"]:
            yield (page := self.read(page["next"]))

    def ids(self, **parameters):
        return [row["id"] for page in self.pages(**parameters) for row in page["results"]]

    def csv(self, **parameters):
        return self.get("/api/v1/headlines.csv", parameters).getvalue().decode()


def signed_in(name, *permissions):
    user = User.objects.create(username=name)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return Api(HTTP_AUTHORIZATION=f"Token {Token.objects.create(user=user).key}")


@pytest.fixture
def api(db):
    allowances.clear()
    return Api()


@pytest.fixture
def viewer(api):
    return signed_in("viewer", "view_monitor")


@pytest.fixture
def curator(api):
    return signed_in("curator", "view_monitor", "change_headline")
