"""The public pages. They hold no figures: their modules ask the API."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csp import csp_override
from django.views.generic import TemplateView, View
from django.views.i18n import JavaScriptCatalog

from apps.analysis import audit
from apps.analysis.models import Sentiment
from apps.dashboard import accuracy
from apps.dashboard.figures import MIN_HEADLINES
from apps.geo import gazetteer
from apps.ingest.models import Credibility, Monitor

NAVIGATION = [
    ("map", _("Map")),
    ("signals", _("Signals")),
    ("topics", _("Topics")),
    ("words", _("Words")),
    ("labels", _("Labels")),
    ("compare", _("Compare")),
    ("briefing", _("Briefing")),
    ("method", _("Method")),
]


class InChosenLanguage(View):
    """`?lang=` outranks the browser's preference, so that a shared link opens as it was seen."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        asked = request.GET.get("lang", "")
        language = asked if asked in dict(settings.LANGUAGES) else request.LANGUAGE_CODE
        with translation.override(language):
            response = super().dispatch(request, *args, **kwargs)
            if isinstance(response, TemplateResponse):
                response.render()
        response["Content-Language"] = language
        return response


class Page(InChosenLanguage, TemplateView):
    """Any template that extends dashboard/base.html or dashboard/view.html."""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        english = translation.get_language() == "en"
        names = {code: p.name_en if english else p.name for code, p in gazetteer.provinces().items()}
        user = self.request.user
        return super().get_context_data(
            navigation=NAVIGATION,
            api_root=reverse("api:monitors").removesuffix("monitors/"),
            may_review=user.is_staff and user.has_perm("ingest.change_headline"),
            provinces=sorted(names.items(), key=lambda province: province[1].lower()),
            sentiments=Sentiment.choices,
            credibilities=Credibility.choices,
            **kwargs,
        )


def allowing(directive: str, *sources: str) -> Callable[[Any], Any]:
    """A view decorator that loosens one directive of the content security policy."""
    policy: dict[str, Any] = {**settings.SECURE_CSP, directive: sources}
    return csp_override(policy)


@method_decorator([xframe_options_exempt, allowing("frame-ancestors", "*")], name="dispatch")
class Embed(Page):
    """The only page that other sites may frame, and only for a public monitor."""

    template_name = "dashboard/embed.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        get_object_or_404(Monitor, slug=self.request.GET.get("monitor", "").replace("\0", ""), public=True)
        return super().get_context_data(**kwargs)


class Method(Page):
    template_name = "dashboard/method.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            min_headlines=MIN_HEADLINES,
            scores=accuracy.rows(),
            audits=audit.published(self.request.user),
            **kwargs,
        )


@method_decorator(cache_control(no_cache=True), name="dispatch")
class Messages(InChosenLanguage, JavaScriptCatalog):
    """The modules' translations. Naming a package leaves out the admin's."""

    packages = ["apps.dashboard"]
