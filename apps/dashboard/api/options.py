"""The parameters that shape a reply, as against those that select headlines."""

import re
from datetime import UTC, date, datetime
from typing import Any

from django.core import signing
from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.dashboard.changes import Change
from apps.dashboard.listing import Position
from apps.dashboard.periods import Grain

MOST_RESULTS = 1000


class IntervalOptions(serializers.Serializer[Any]):
    interval = serializers.ChoiceField(
        Grain.values, default=Grain.DAY.value, help_text="Weeks start on Monday."
    )


class ExportOptions(serializers.Serializer[Any]):
    fold = serializers.ChoiceField(
        ["story"], required=False, help_text="Give only the first copy of each wire story."
    )


class RankingOptions(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, required=False, help_text="Give only so many of the largest."
    )


class MomentField(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        try:
            # An offset's plus sign, pasted into a URL, arrives as a space.
            return super().to_internal_value(re.sub(r"(T[\d:.]+) (?=\d\d:?\d\d$)", r"\1+", value))
        except OverflowError:
            self.fail("overflow")


class PageOptions(ExportOptions):
    limit = serializers.IntegerField(
        min_value=1, max_value=MOST_RESULTS, default=50, help_text="Headlines a page."
    )
    cursor = serializers.CharField(required=False, help_text="Follow `next` rather than set this.")
    updated_since = MomentField(
        required=False,
        help_text="Give what has changed since, oldest first, with `removed` and `synced_at`. For mirrors.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        mirroring = "updated_since" in attrs
        if mirroring and "fold" in attrs:
            raise serializers.ValidationError({"fold": _("This cannot be combined with updated_since.")})
        if "cursor" in attrs:
            try:
                attrs |= _read_cursor(attrs["cursor"], mirroring)
            except ValueError, serializers.ValidationError:
                raise serializers.ValidationError(
                    {"cursor": _("This is not a cursor from `next`.")}
                ) from None
        return attrs


def cursor(*parts: date | int | None) -> str:
    text = ",".join(part.isoformat() if isinstance(part, date) else str(part or "") for part in parts)
    return signing.b64_encode(text.encode()).decode()


def _read_cursor(text: str, mirroring: bool) -> dict[str, Any]:
    parts = signing.b64_decode(text.encode()).decode().split(",")
    if mirroring:
        at, headline, synced_at = parts
        moment = MomentField(default_timezone=UTC).to_internal_value
        return {"after": Change(moment(at), int(headline)), "synced_at": moment(synced_at)}
    day, headline = parts
    return {"after": Position(date.fromisoformat(day) if day else None, int(headline))}
