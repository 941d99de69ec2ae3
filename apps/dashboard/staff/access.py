"""Who may read and correct headlines in the admin. Private monitors need `ingest.view_monitor` as well."""

from collections.abc import Callable
from typing import cast

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse

from apps.ingest.models import Membership

READ = "ingest.view_headline"
CORRECT = "ingest.change_headline"
TEACH = "geo.add_place"
READ_PRIVATE = "ingest.view_monitor"


def needs(permission: str | list[str], view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return admin.site.admin_view(permission_required(permission, raise_exception=True)(view))


def readable[Rows: QuerySet](
    rows: Rows, user: User | AnonymousUser, headline_field: str = "headline"
) -> Rows:
    """Those of the rows whose headline the user may see."""
    if user.has_perm(READ_PRIVATE):
        return rows
    public = Membership.objects.filter(headline=OuterRef(headline_field), monitor__public=True)
    return rows.filter(Exists(public))


def signed_in(request: HttpRequest) -> User:
    """The admin lets nobody else in."""
    return cast(User, request.user)
