from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin):
    """Only staff have accounts, so one form makes an account that can sign in and work."""

    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "is_staff", "groups"]})]
    list_display = ["username", "email", "role", "is_active", "last_login"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_staff": True}

    @admin.display(description=_("role"))
    def role(self, user: User) -> str:
        return str(_("Administrator")) if user.is_superuser else ", ".join(map(str, user.groups.all()))
