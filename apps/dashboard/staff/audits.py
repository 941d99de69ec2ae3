from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from apps.analysis import audit
from apps.analysis.models import LabelSet
from apps.ingest.models import Monitor


def page(request: HttpRequest) -> HttpResponse:
    begun = audit.agreements(request.user)
    pairs = {(found.monitor, found.label_set) for found in begun}
    not_begun = [
        (monitor, [asked for asked in LabelSet.objects.asked_in([monitor]) if (monitor, asked) not in pairs])
        for monitor in Monitor.objects.visible_to(request.user)
    ]
    context = {"title": _("Audit"), "agreements": begun, "not_begun": not_begun, "enough": audit.ENOUGH}
    return render(request, "admin/audit.html", admin.site.each_context(request) | context)
