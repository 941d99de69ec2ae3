from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.geo.models import Place, Province, Regency
from apps.geo.spelling import fold


class GazetteerAdmin(admin.ModelAdmin):
    """Read-only, because every migration copies these rows from the gazetteer again."""

    search_fields = ["name", "code"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(Province)
class ProvinceAdmin(GazetteerAdmin):
    list_display = ["name", "code"]


@admin.register(Regency)
class RegencyAdmin(GazetteerAdmin):
    list_display = ["name", "code", "province"]
    list_filter = ["province"]


@admin.register(Place)
class PlaceAdmin(admin.ModelAdmin):
    list_display = ["title", "province", "regency", "source"]
    list_filter = ["origin", ("province", admin.EmptyFieldListFilter), "province"]
    list_select_related = ["province", "regency"]
    search_fields = ["name"]
    autocomplete_fields = ["regency"]
    fields = ["spelling", "province", "regency"]

    @admin.display(description=_("name"), ordering="name")
    def title(self, place: Place) -> str:
        return str(place)

    @admin.display(description=_("origin"), ordering="origin")
    def source(self, place: Place) -> str:
        if place.origin == Place.Origin.NOMINATIM:
            return "Nominatim, © OpenStreetMap contributors"
        return place.get_origin_display()

    def get_readonly_fields(self, request: HttpRequest, obj: Place | None = None) -> list[str]:
        # Under a new name, the headlines placed by the old one would keep their provinces.
        return ["spelling"] if obj else []

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        return queryset.filter(name__contains=fold(search_term)), False

    def save_model(self, request: HttpRequest, obj: Place, form: Any, change: bool) -> None:
        obj.origin = Place.Origin.STAFF
        obj.save()
