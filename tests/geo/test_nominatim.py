import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.utils import timezone

from apps.geo import nominatim
from apps.geo.models import NominatimPause, Place
from newsmonitor.locks import lock

pytestmark = pytest.mark.django_db

NAME = "Bukit Rekaan"
SIKKA = {"country_code": "id", "ISO3166-2-lvl4": "ID-NT", "state": "Nusa Tenggara Timur", "county": "Sikka"}


def match(address=SIKKA, name=NAME, category="natural"):
    return {
        "lat": "-8.6",
        "lon": "122.2",
        "display_name": name,
        "name": name,
        "class": category,
        "address": address,
    }


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append((url.path, parse_qs(url.query)["q"][0], self.headers["User-Agent"]))
        self.server.times.append(time.monotonic())
        status, headers, body = self.server.reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def service(settings, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.times, server.reply = [], [], (200, {}, [match()])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.NOMINATIM, settings.NOMINATIM_URL = True, f"http://127.0.0.1:{server.server_port}/osm/"
        monkeypatch.setattr(nominatim, "INTERVAL", timedelta(seconds=0.05))
        yield server
        server.shutdown()


def test_answers_and_misses_are_asked_for_once(service, settings):
    nominatim.look_up([NAME, "BUKIT REKAAN", "Lembah Umpama"])
    nominatim.look_up([NAME, "Lembah Umpama"])
    assert service.asked == [("/osm/search", name, settings.USER_AGENT) for name in (NAME, "Lembah Umpama")]
    assert Place.objects.count() == 2
    assert Place.objects.taught() == {"bukitrekaan": ("ID-NT", "53.07")}


def test_nothing_is_asked_unless_opted_in(service, settings):
    settings.NOMINATIM = False
    assert nominatim.look_up([NAME]) == []
    assert service.asked == []


def test_offline_switches_an_outside_endpoint_off(settings):
    settings.NOMINATIM, settings.NOMINATIM_URL = True, "https://geocoder.example"
    for settings.OFFLINE in (True, False):
        assert nominatim.enabled() is not settings.OFFLINE


def test_names_of_the_gazetteer_and_of_staff_are_not_asked_about(service):
    Place.objects.create(spelling=NAME, province_id="ID-AC")
    assert nominatim.look_up([NAME, "Sukaraja", "Jabodetabek", "Gaza", "Stadion", "?"]) == []
    assert service.asked == []


def test_requests_keep_their_distance_across_calls(service):
    nominatim.look_up(["Bukit Satu", "Bukit Kedua", "Bukit Ketiga"], limit=2)
    nominatim.look_up(["Bukit Keempat"])
    first, second, third = service.times
    assert min(second - first, third - second) >= 0.05


def test_one_worker_asks_at_a_time(service):
    def other_worker():
        try:
            return nominatim.look_up([NAME])
        finally:
            connection.close()

    with lock("nominatim"), ThreadPoolExecutor() as pool:
        assert pool.submit(other_worker).result() == []
    assert service.asked == []


@pytest.mark.parametrize(
    ("reply", "minutes"),
    [
        ((429, {"Retry-After": "86400"}, b""), 1439),
        ((403, {}, b"blocked"), 359),
        ((503, {}, b""), 9),
        ((200, {}, b"<html>Sign in</html>"), 9),
        ((200, {}, ["not", "matches"]), 9),
    ],
)
def test_a_fault_pauses_everyone_and_is_not_stored_as_a_miss(service, reply, minutes):
    service.reply = reply
    assert nominatim.look_up([NAME, "Lembah Umpama"]) == nominatim.look_up([NAME]) == []
    assert len(service.asked) == 1
    assert not Place.objects.exists()
    assert NominatimPause.objects.get().until > timezone.now() + timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("matches", "expected"),
    [
        ([match({"country_code": "id", "ISO3166-2-lvl4": "ID-JK"})], ("ID-JK", None)),
        ([match({"country_code": "id", "state": "Papua Tengah", "county": "Mimika"})], ("ID-PT", "94.04")),
        ([match(), match(SIKKA | {"county": "Ende"})], ("ID-NT", None)),
        ([match(), match({"country_code": "id", "state": "Aceh"})], None),
        ([match(), match({"country_code": "my", "state": "Sabah"})], None),
        ([match(name="Bukit Rekaan Indah")], None),
        ([match(category="shop")], None),
        ([match()] * nominatim.MATCHES, None),
    ],
)
def test_an_answer_counts_only_if_it_is_beyond_doubt(matches, expected):
    assert nominatim.locate(NAME, matches) == expected
