"""Teaching a place once: the names that nothing could place, and staff's answer for one."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.analysis.models import Entity
from apps.analysis.models.places import UNRESOLVED
from apps.dashboard.staff.access import readable, signed_in
from apps.dashboard.staff.titles import invented, linked
from apps.geo import gazetteer
from apps.geo.gazetteer import Location, Sort, fold
from apps.geo.models import Place

SHOWN = 50


class TeachForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    where = forms.CharField(label=_("Province, regency or city"), required=False)
    nowhere = forms.BooleanField(required=False)

    def clean_name(self) -> str:
        if not 0 < len(fold(self.cleaned_data["name"])) <= 200:
            raise forms.ValidationError(_("This is not a name that a headline could hold."))
        return self.cleaned_data["name"]

    def clean(self) -> None:
        nowhere = self.cleaned_data["nowhere"]
        self.cleaned_data["location"] = None if nowhere else locate(self.cleaned_data.get("where", ""))


def page(request: HttpRequest) -> HttpResponse:
    form = TeachForm(request.POST) if request.method == "POST" else TeachForm()
    if form.is_valid():
        place = teach(request, form.cleaned_data["name"], form.cleaned_data["location"])
        said = gettext("“%(name)s” is in %(area)s.") if place.province else gettext("“%(name)s” is no place.")
        said %= {"name": place, "area": place.regency or place.province}
        messages.success(request, f"{said} {gettext('Its headlines are being placed again.')}")
        return redirect("admin:teach")
    context = {
        "title": _("Teach a place"),
        "form": form,
        "names": unresolved_names(request.user),
        "provinces": gazetteer.provinces().values(),
        "regencies": [
            (at.name, gazetteer.provinces()[at.province].name) for at in gazetteer.regencies().values()
        ],
    }
    return render(request, "admin/teach.html", admin.site.each_context(request) | context)


@transaction.atomic
def teach(request: HttpRequest, spelling: str, location: Location | None) -> Place:
    """Saving the place has its headlines placed again."""
    province, regency = location or (None, None)
    answer = {"province_id": province, "regency_id": regency, "origin": Place.Origin.STAFF}
    place, new = Place.objects.update_or_create(
        name=fold(spelling), defaults={"spelling": spelling[:100], **answer}
    )
    if not new and not request.user.has_perm("geo.change_place"):
        raise PermissionDenied
    note = str(place.regency or place.province or gettext("not a place"))
    LogEntry.objects.log_actions(signed_in(request).pk, [place], ADDITION if new else CHANGE, note)
    return place


def unresolved_names(user: User | AnonymousUser) -> list[dict[str, Any]]:
    """The commonest first, each with how often it stands in a headline, and the newest of those."""
    answered = Place.objects.exclude(origin=Place.Origin.NOMINATIM, province=None).values("name")
    mentions = readable(Entity.objects.filter(UNRESOLVED), user).exclude(name__in=answered)
    names = mentions.values("name").annotate(n=Count("*"), newest=Max("headline")).order_by("-n", "name")
    top = [row for row in names[: SHOWN * 20] if _needs_teaching(row["name"])][:SHOWN]
    examples = Entity.objects.filter(UNRESOLVED, headline__in=[row["newest"] for row in top])
    found = {
        (entity.name, entity.headline_id): entity
        for entity in examples.select_related("headline").annotate(invented=invented("headline"))
    }
    return [
        {"name": one.written, "n": row["n"], "example": linked(one.headline, [one], invented=one.invented)}
        for row in top
        if (one := found.get((row["name"], row["newest"])))
    ]


def _needs_teaching(name: str) -> bool:
    """Not "Indonesia", which has no province, nor the "Medan" of "medan perang", which is usually right."""
    entry = gazetteer.names().get(name)
    return bool(name) and (entry is None or entry.sort is Sort.DISTRICT)


def locate(text: str) -> Location:
    if province := gazetteer.find_province(text):
        return Location(province)
    area = gazetteer.areas().get(fold(text))
    if area is None:
        raise forms.ValidationError(gettext("Type a province, regency or city."))
    if len(area.locations) > 1:
        options = [gazetteer.regencies()[at.regency].name for at in area.locations if at.regency]
        raise forms.ValidationError(gettext("Which one: %s?") % ", ".join(options))
    return area.locations[0]
