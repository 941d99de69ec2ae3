"""Time the admin's pages and the review queue on a data folder made by generate.py.

    NEWSMONITOR_HOME=/tmp/million python benchmarks/admin.py [--stock]

Each figure is a whole request, middleware and rendering included. The accounts and corrections that it
needs are rolled back at the end. `--stock` also times Django's own list, set up the usual way.
"""

import argparse
import os
import random
import statistics
import time
import uuid

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
django.setup()

from django.contrib import admin  # noqa: E402
from django.contrib.auth.models import Permission, User  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client, RequestFactory  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from apps.analysis.corrections import MARKED, correct, off_topic  # noqa: E402
from apps.ingest.models import Headline  # noqa: E402
from newsmonitor import database  # noqa: E402

PAGES = {
    "ingest/headline/": [
        *(
            "",
            "p=200",
            "o=2",
            "o=-2",
            "monitor=covid-19-vaccines",
            "monitor=measles",
            "media=1",
            "media=1900",
        ),
        *("label=sentiment:negative", "label=concerns:religious", "province=ID-JB", "province=ID-PS"),
        *("state=reviewed", "state=overruled", "state=off-topic", "state=pending", "state=failed"),
        *("days=7", "days=none", "credibility=government", "credibility=unknown"),
        *("q=vaksin", "q=ambulans", "q=hoaks+santri", "q=garut", "q=tidakada", "q=di", "q=vaksin&o=2"),
        "q=vaksin&monitor=measles",
        "q=warga&province=ID-PS",
        "q=campak&monitor=dengue",
        "q=keracunan&monitor=covid-19-vaccines",
        "q=campak",
        "label=stance:anti&province=ID-PS",
        "monitor=measles&label=sentiment:negative&province=ID-JB",
        "monitor=measles&label=stance:anti&province=ID-PS&credibility=government",
        "monitor=covid-19-vaccines&label=concerns:religious&province=ID-PS&credibility=government",
        "monitor=dengue&label=concerns:religious",
        "label=sentiment:positive&province=ID-JI&days=30&credibility=factual",
    ],
    "analysis/entity/": [
        *("", "kind=PERSON", "kind=unresolved", "kind=foreign", "province=ID-PS", "monitor=measles"),
        *("q=jawa", "q=garut", "q=tidakada", "q=b", "kind=PERSON&province=ID-JB", "kind=PERSON&q=jawa"),
        "monitor=measles&province=ID-PS",
    ],
    "analysis/provincetag/": [
        *("", "province=ID-PS", "basis=staff", "basis=removed", "basis=outlet", "q=vaksin", "q=garut"),
        *("q=tidakada", "monitor=measles&province=ID-PS&basis=outlet", "q=warga&province=ID-PS"),
    ],
    "analysis/correction/": ["", "via=queue", "monitor=measles", "q=vaksin", "q=garut"],
    "ingest/media/": ["", "q=kabar"],
    "ingest/headline/500/change/": [""],
    "ingest/media/1/change/": [""],
    "ingest/monitor/1/change/": [""],
    "ingest/monitor/1/delete/": [""],
    "teach/": [""],
    "audit/": [""],
    "review/": [""],
    "": [""],
}
QUEUES = [
    *("", "order=newest", "order=audit", "set=concerns", "monitor=measles", "monitor=measles&order=audit"),
    *("q=garut", "q=tidakada", "province=ID-PS&sentiment=negative", "monitor=measles&province=ID-PS"),
]
STOCK = ["", "q=vaksin", "q=tidakada", "monitors__id__exact=1"]


class StockAdmin(admin.ModelAdmin):
    list_display = ["title", "published_on", "media"]
    list_filter = ["monitors"]
    list_per_page = 50
    list_select_related = ["media"]
    search_fields = ["title"]


def report(name, request, runs):
    """The median, after one run that fills the caches."""
    with CaptureQueriesContext(connection) as queries:
        assert request().status_code == 200, name
    count, times = len(queries), []
    for _ in range(runs):
        start = time.perf_counter()
        request()
        times.append(time.perf_counter() - start)
    print(f"{statistics.median(times) * 1000:6.0f} ms {count:3} queries  {name}", flush=True)


def some_staff_work(user):
    ids = range(1, Headline.objects.latest("pk").pk + 1)
    dice = random.Random(0)
    correct(dice.sample(ids, 2000), user, {"sentiment": ["neutral"]})
    correct(dice.sample(ids, 500), user, {"provinces": ["ID-BA"]})
    correct(dice.sample(ids, 500), user, {off_topic("covid-19-vaccines"): MARKED})
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE analysis_correction")


def measure(options):
    user = User.objects.create(username=uuid.uuid4().hex, is_staff=True, is_superuser=not options.public)
    user.user_permissions.set(Permission.objects.exclude(codename="view_monitor"))
    some_staff_work(user)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def call(name, query, **body):
        return client.post(f"/admin/review/{name}/?{query}", body, content_type="application/json")

    lists = {f"{model._meta.app_label}/{model._meta.model_name}/": [""] for model in admin.site._registry}
    for path, queries in (PAGES if options.public else lists | PAGES).items():
        for query in queries:
            url = f"/admin/{path}?{query}"
            if options.only in url:
                report(url, lambda url=url: client.get(url), options.runs)
    batch = {"holder": uuid.uuid4().hex, "count": 12}
    if options.only in "queue":
        for query in QUEUES:
            report(f"queue: next 12 {query}", lambda query=query: call("take", query, **batch), options.runs)
        cards = call("take", "", **batch | {"count": 50}).json()["cards"]

        def save():
            card = cards.pop()
            return call("save", "", id=card["id"], changes={"sentiment": ["positive"]}, seen=card["words"])

        report("queue: save one answer", save, options.runs)
    for query in STOCK if options.stock else []:
        request = RequestFactory().get(f"/admin/ingest/headline/?{query}")
        request.user, stock = user, StockAdmin(Headline, admin.site)
        report(f"stock ?{query}", lambda r=request, s=stock: s.changelist_view(r).render(), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--stock", action="store_true")
    parser.add_argument("--public", action="store_true", help="as staff who may not read private monitors")
    parser.add_argument("--only", default="", help="a part of the addresses to time, or `queue`")
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 10))
    with database.ready(), transaction.atomic():
        measure(parser.parse_args())
        transaction.set_rollback(True)
