"""Asking OpenStreetMap's Nominatim about names that the gazetteer lacks. Off unless the operator opts in.

Its usage policy is at https://operations.osmfoundation.org/policies/nominatim/.
"""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from apps.geo import gazetteer
from apps.geo.gazetteer import Location
from apps.geo.models import NominatimPause, Place
from apps.geo.spelling import fold
from newsmonitor.locks import lock

log = logging.getLogger(__name__)

INTERVAL = timedelta(seconds=15)  # the policy allows recurring scripts four requests a minute
AFTER_FAULT = timedelta(minutes=10)
AFTER_REFUSAL = timedelta(hours=6)
MATCHES = 20
# A shop or a restaurant can be called anything.
CATEGORIES = frozenset(
    {
        "place",
        "boundary",
        "natural",
        "water",
        "waterway",
        "highway",
        "railway",
        "aeroway",
        "landuse",
        "leisure",
        "tourism",
        "historic",
        "man_made",
        "military",
    }
)
AMENITIES = frozenset(
    {
        "hospital",
        "clinic",
        "university",
        "college",
        "school",
        "prison",
        "marketplace",
        "bus_station",
        "ferry_terminal",
        "place_of_worship",
    }
)

Match = dict[str, Any]


def enabled() -> bool:
    local = urlsplit(settings.NOMINATIM_URL).hostname in ("127.0.0.1", "::1", "localhost")
    return settings.NOMINATIM and (local or not settings.OFFLINE)


def look_up(spellings: Iterable[str], limit: int = 4) -> list[Place]:
    """Ask about the first `limit` new names, written as in their headlines, and keep each answer for good.

    Returns the places stored, misses included. Returns at once if Nominatim is off, paused or being asked
    by another worker. Call it outside a transaction, so that other workers see the pause.
    """
    stored: list[Place] = []
    if not enabled():
        return stored
    with lock("nominatim", wait=False) as taken:
        for spelling in islice(_new(spellings), limit if taken else 0):
            if not _take_turn() or (matches := _ask(spelling)) is None:
                break
            province, regency = locate(spelling, matches) or (None, None)
            answer = {"province_id": province, "regency_id": regency, "origin": Place.Origin.NOMINATIM}
            # Staff may have taught the name in the meantime, and their word stands.
            place, created = Place.objects.get_or_create(
                name=fold(spelling), defaults={"spelling": spelling, **answer}
            )
            if created:
                stored.append(place)
    return stored


def locate(spelling: str, matches: Sequence[Match]) -> Location | None:
    """Where a name is, if everything in the world that bears exactly this name lies in one province."""
    key = fold(spelling)
    exact = [match for match in matches if key in _names(match) and _is_landmark(match)]
    found = [_location(match.get("address") or {}) for match in exact]
    # A full page may hide more of them.
    if len(matches) >= MATCHES or None in found:
        return None
    return gazetteer.common([location for location in found if location])


def _new(spellings: Iterable[str]) -> Iterator[str]:
    """A name that the gazetteer has was left unplaced on purpose: it is ambiguous, wide or foreign."""
    asked = set(Place.objects.values_list("name", flat=True))
    for spelling in spellings:
        key = fold(spelling)
        known = key in gazetteer.names() or key in gazetteer.homonyms() or gazetteer.village(key)
        if 3 < len(key) <= 100 and len(spelling) <= 100 and key not in asked and not known:
            asked.add(key)
            yield spelling


def _take_turn() -> bool:
    """Wait out the interval since the last request, but not a pause after a fault."""
    pause = NominatimPause.objects.first()
    wait = pause.until - timezone.now() if pause else timedelta()
    if wait > INTERVAL:
        return False
    time.sleep(max(0, wait.total_seconds()))
    _pause(INTERVAL)  # holds even if this worker dies during its request
    return True


def _pause(length: timedelta) -> None:
    NominatimPause.objects.update_or_create(pk=1, defaults={"until": timezone.now() + length})


def _ask(spelling: str) -> list[Match] | None:
    """Nominatim's matches, or None after a fault, which says nothing about the name."""
    from geopy import Nominatim, adapters, exc

    url = urlsplit(settings.NOMINATIM_URL)
    geocoder = Nominatim(
        user_agent=settings.USER_AGENT,
        scheme=url.scheme,
        domain=url.netloc + url.path.rstrip("/"),
        timeout=20,
        # The default adapter retries by itself, and sleeps through a Retry-After of any length.
        adapter_factory=adapters.URLLibAdapter,
    )
    try:
        # The whole world is searched, or a foreign town would be taken for the hamlet named after it.
        found = geocoder.geocode(
            spelling, exactly_one=False, limit=MATCHES, addressdetails=True, namedetails=True, language="id"
        )
    except exc.GeocoderQueryError:
        found = None
    except (
        exc.GeopyError,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:  # geopy trusts the JSON's shape
        refused = isinstance(error, exc.GeocoderQuotaExceeded | exc.GeocoderInsufficientPrivileges)
        asked_for = timedelta(seconds=getattr(error, "retry_after", None) or 0)
        length = max(asked_for, AFTER_REFUSAL if refused else AFTER_FAULT)
        log.warning("Nominatim failed (%r) and will not be asked for %s.", error, length)
        _pause(length)
        return None
    _pause(INTERVAL)
    return [match.raw for match in found or ()]


def _names(match: Match) -> set[str]:
    names = [match.get("name") or "", *(match.get("namedetails") or {}).values()]
    return {fold(name) for several in names for name in several.split(";")}


def _is_landmark(match: Match) -> bool:
    return match.get("class", match.get("category")) in CATEGORIES or match.get("type") in AMENITIES


def _location(address: dict[str, str]) -> Location | None:
    if address.get("country_code") != "id":
        return None
    # Jakarta has a code and no state.
    province = gazetteer.find_province(address.get("ISO3166-2-lvl4", "")) or gazetteer.find_province(
        address.get("state", "")
    )
    if not province:
        return None
    for level in ("county", "city", "city_district", "municipality"):
        if area := gazetteer.areas().get(fold(address.get(level, ""))):
            inside = [at for at in area.locations if at.province == province and at.regency]
            if len(inside) == 1 and area.locations[0].regency:
                return inside[0]
    return Location(province)
