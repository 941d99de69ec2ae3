"""What all endpoints share: the filter, errors, caching, and their entry in the schema."""

from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.dashboard.api import shapes
from apps.dashboard.api.throttle import Allowance
from apps.dashboard.fields import DayField, TruthField, ValuesField
from apps.dashboard.filters import HeadlineFilter

Options = type[serializers.Serializer[Any]]
FILTERS = HeadlineFilter.get_filters()
TYPES: dict[type[forms.Field], dict[str, str]] = {
    DayField: {"type": "string", "format": "date"},
    TruthField: {"type": "boolean"},
    forms.IntegerField: {"type": "integer"},
}


class OneFormat(DefaultContentNegotiation):
    """Each endpoint has one format, whatever a client says that it accepts."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    content_negotiation_class = OneFormat
    throttle_classes = [Allowance]

    def select(self, *, one_monitor: bool = False) -> HeadlineFilter:
        selection = HeadlineFilter(self.request.query_params, user=self.request.user, one_monitor=one_monitor)
        if not selection.monitors and one_monitor:
            raise exceptions.NotFound(_("There is no monitor to show."))
        return selection

    def read(self, options: Options) -> dict[str, Any]:
        given = options(data=self.request.query_params)
        given.is_valid(raise_exception=True)
        return given.validated_data

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, ValidationError | exceptions.ValidationError):
            faults = serializers.as_serializer_error(exc)
            exc = exceptions.ValidationError({name: _flat(fault) for name, fault in faults.items()})
        elif isinstance(exc, exceptions.ParseError):
            exc = exceptions.ValidationError({"non_field_errors": [exc.detail]})
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        # A cache must ask before it reuses a reply: a correction, or going private, takes effect at once.
        patch_cache_control(
            response, no_cache=True, **{"private": True} if request.user.is_authenticated else {}
        )
        patch_vary_headers(response, ["Authorization", "Cookie"])
        return super().finalize_response(request, response, *args, **kwargs)


@csrf_exempt
def unknown(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": _("There is no such endpoint. See /api/v1/docs/.")}, status=404)


def documented(
    name: str,
    reply: Any,
    options: Options | None = None,
    *,
    filters: Collection[str] = FILTERS,
    section: str = "Counts",
    **details: Any,
) -> Callable[[Any], Any]:
    """Describe a method in the schema. `reply` is a shape, or shapes by status and media type."""
    return extend_schema(
        operation_id=name,
        tags=[section],
        parameters=[*map(_parameter, filters), *filter(None, [options])],
        responses={
            **(reply if isinstance(reply, dict) else {200: reply}),
            400: shapes.BAD_PARAMETERS,
            **dict.fromkeys([401, 404, 429], shapes.Refusal),
        },
        **details,
    )


def _flat(faults: Any) -> list[str]:
    """DRF reports a list's faults by position; every other error is a plain list."""
    return [fault for some in faults.values() for fault in some] if isinstance(faults, dict) else faults


def _parameter(name: str) -> OpenApiParameter:
    field = FILTERS[name].field
    schema: dict[str, Any] = TYPES.get(type(field), {"type": "string"})
    if isinstance(field, ValuesField):
        schema = {
            "type": "array",
            "items": schema | ({"enum": list(field.allowed())} if field.allowed else {}),
        }
    elif longest := getattr(field, "max_length", None):
        schema = schema | {"maxLength": longest}
    return OpenApiParameter(name, schema, description=field.help_text)
