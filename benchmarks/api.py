"""Time the API through HTTP, on a data folder that generate.py has filled.

    NEWSMONITOR_HOME=/tmp/million python benchmarks/api.py latency
    NEWSMONITOR_HOME=/tmp/million python benchmarks/api.py load

`latency` times the map's requests one after another, and the plain ORM join beside them. `views` times the
other endpoints. `load` imports a backlog, starts a worker on it, and sends the page's own mix of requests
at a steady rate. `conform` runs schemathesis, which must be on the PATH, as a curator. The last two change
the data.
"""

import argparse
import gzip
import os
import random
import re
import resource
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
os.environ["NEWSMONITOR_OFFLINE"] = "1"
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db.models import Count  # noqa: E402
from django.db.models.functions import TruncWeek  # noqa: E402
from rest_framework.authtoken.models import Token  # noqa: E402

from apps.analysis.models import Label, ProvinceTag  # noqa: E402
from apps.dashboard import monitors  # noqa: E402
from apps.dashboard.api.options import cursor  # noqa: E402
from apps.dashboard.periods import Period  # noqa: E402
from apps.geo import gazetteer  # noqa: E402
from apps.ingest.models import Credibility, Headline, Media, Monitor  # noqa: E402
from apps.ingest.store import Item, store  # noqa: E402
from newsmonitor import database  # noqa: E402

MONITOR = "covid-19-vaccines"
VIEWS = [
    ("signals/", {"details": "false"}),
    ("signals/", {}),
    ("briefing/", {}),
    ("topics/", {}),
    ("search/", {"about": "stok vaksin menipis"}),
    ("words/", {}),
    ("entities/", {}),
    ("names/", {}),
    ("compare/", {"by": "province", "sides": "ID-JB,ID-JI"}),
    ("media/", {"limit": 100}),
]
HEADING = "| Request | Median, ms | p95 | Slowest |\n|---|---|---|---|"
MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3  # in the unit of ru_maxrss
dice = random.Random()


@contextmanager
def running(*command):
    manage = Path(__file__).parents[1] / "manage.py"
    with subprocess.Popen([sys.executable, manage, *command], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving():
    with running("web", "--port", "0") as server:
        yield next(int(found[1]) for line in server.stdout if (found := re.search(r"at http.*:(\d+)/", line)))
    print(f"\nLargest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / MEGABYTE:.0f} MB")


class Client(threading.local):
    def __init__(self, port):
        self.connection = HTTPConnection("127.0.0.1", port)

    def get(self, path, parameters):
        query = urlencode({"monitor": MONITOR} | parameters)
        address = urljoin("/api/v1/", f"{path}?{query}")
        self.connection.request("GET", address, headers={"Accept-Encoding": "gzip"})
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200 and path != "/healthz":  # It says 503 while no workers run.
            raise RuntimeError(f"{response.status} for {path}?{query}")
        return body

    def time(self, path, parameters):
        started = time.perf_counter()
        self.get(path, parameters)
        return (time.perf_counter() - started) * 1000

    def measure(self, name, path, draw, times):
        """`{id}` in the path is drawn with the parameters. The first request only warms the server up."""
        drawn = [draw() for _ in range(times + 1)]
        found = [self.time(path.format(id=one.pop("id", 0)), one) for one in drawn][1:]
        show(f"`{path}` {name}", found)
        return found


class Questions:
    """Each method draws some parameters."""

    def __init__(self):
        self.span = monitors.span(Monitor.objects.get(slug=MONITOR))
        self.outlets = list(Media.objects.order_by("pk").values_list("host", flat=True))
        self.newest = Headline.objects.latest("pk").pk
        self.provinces = list(gazetteer.provinces().values())

    def day(self):
        return self.span.first + timedelta(dice.randrange(self.span.length))

    def period(self):
        """All time, any two days, or a week."""
        first, last = dice.choice([(None, None), sorted([self.day(), self.day()]), self.week()])
        return {"from": first, "to": last} if first else {}

    def week(self):
        return Period.around(self.day(), "week")

    def province(self):
        return dice.choices(self.provinces, [province.population for province in self.provinces])[0].code

    def headline(self):
        return Headline.objects.filter(pk__gte=dice.randint(1, self.newest)).earliest("pk")

    def simple(self):
        choices = {
            "province": self.province(),
            "sentiment": dice.choice(["negative", "neutral", "positive"]),
            "credibility": dice.choice(Credibility.values),
            "basis": dice.choice(["named", "outlet", "named,staff,outlet"]),
            "foreign": dice.choice(["true", "false"]),
        }
        return dict(dice.sample(sorted(choices.items()), dice.randint(0, 1)))

    def others(self):
        return {
            "one label": lambda: {
                "label": dice.choice(["stance:pro", "stance:anti", "concerns:ineffective"])
            },
            "two labels": lambda: {"label": "stance:pro,concerns:side-effect"},
            "three provinces": lambda: {"province": ",".join(self.province() for _ in range(3))},
            "a regency": lambda: {"regency": dice.choice([*gazetteer.regencies(), *["32.01"] * 200])},
            "an outlet": lambda: {"media": self.outlets[int(len(self.outlets) ** dice.random()) - 1]},
            "any word of a title": lambda: {"q": dice.choice(re.findall(r"\w{3,}", self.headline().title))},
            "the commonest word": lambda: {"q": "vaksin"},
            "no such word": lambda: {"q": "xyzzy"},
        }

    def page(self):
        """A period, and most often a cursor that points anywhere in it."""
        period = self.period()
        first, last = (period["from"], period["to"]) if period else self.span
        day = first + timedelta(dice.randint(0, (last - first).days))
        deep = {"cursor": cursor(day, self.newest)} if dice.random() < 0.7 else {}
        return period | deep | dice.choice([{}, {"fold": "story"}])


def show(name, times):
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    print(f"| {name} | {median(times):.0f} | {p95:.0f} | {max(times):.0f} |", flush=True)


def plain_joins():
    """What the map and the weekly timeline would cost without facts and counts."""
    inside = {"headline__memberships__monitor__slug": MONITOR, "headline__memberships__off_topic": False}
    tones = Label.objects.filter(set="sentiment", **inside)
    tags = ProvinceTag.objects.filter(removed=False, basis__in=["named", "staff"], **inside)
    provinces = tags.filter(headline__labels__set="sentiment").values("province", "headline__labels__values")
    weeks = tones.values("values", week=TruncWeek("headline__published_on"))
    return {"map/": [provinces, tones.values("values")], "timeline/": [weeks]}


def latency(rounds):
    ask = Questions()
    with serving() as port:
        client = Client(port)

        def measure(name, path, draw, times=rounds):
            return client.measure(name, path, draw, times)

        def interval():
            return {"interval": dice.choice(["day", "week", "month"])}

        print(f"{Headline.objects.count():,} headlines\n\n{HEADING}")
        measure("one simple filter", "map/", lambda: ask.period() | ask.simple(), 5 * rounds)
        measure(
            "one simple filter", "timeline/", lambda: ask.period() | ask.simple() | interval(), 5 * rounds
        )
        measure("one simple filter", "peak/", lambda: ask.simple() | interval())
        measure("any page", "headlines/", lambda: ask.simple() | ask.page(), 5 * rounds)
        measure("", "monitors/", dict)
        for path in ("regencies/", "media/"):
            measure("of a province", path, lambda: ask.period() | {"province": ask.province(), "limit": 10})
        rests = {"map/": ask.period, "timeline/": lambda: ask.period() | interval(), "headlines/": ask.page}
        for path, rest in rests.items():
            together = []
            for name, draw in ask.others().items():
                together += measure(name, path, lambda draw=draw, rest=rest: rest() | draw())
            show(f"`{path}` all these filters", together)

        for path, queries in plain_joins().items():
            joins = []
            for _ in range(2):
                started = time.perf_counter()
                for query in queries:
                    list(query.annotate(n=Count("*")))
                joins.append((time.perf_counter() - started) * 1000)
            ours = median(client.time(path, {"interval": "week"}) for _ in range(9))
            plain = min(joins)
            print(f"\n{path} over all time: {ours:.0f} ms; plain join {plain:.0f} ms; {plain / ours:.1f}x")
        first, last = Period.around(ask.span.last - timedelta(40), "month")
        started = time.perf_counter()
        rows = gzip.decompress(client.get("headlines.csv", {"from": first, "to": last})).count(b"\n")
        print(f"\nheadlines.csv: {rows / (time.perf_counter() - started):,.0f} rows a second")


def views(rounds):
    ask = Questions()
    periods = {"a week": lambda: dict(zip(["from", "to"], ask.week(), strict=True)), "all time": dict}
    with serving() as port:
        client = Client(port)
        print(f"{Headline.objects.count():,} headlines\n\n{HEADING}")
        for name, period in periods.items():
            for path, parameters in VIEWS:
                title = f"{urlencode(parameters)} {name}".strip()
                client.measure(title, path, lambda p=parameters, period=period: p | period(), rounds)
        for path in ("headlines/{id}/", "headlines/{id}/similar/"):
            client.measure("", path, lambda: {"id": ask.headline().pk, "monitor": ""}, rounds)
        for path in ("signals.atom", "schema/", "/healthz"):
            client.measure("", path, dict, rounds)


def visit(ask):
    """What the page asks for as a visitor opens it, steps through weeks, picks a province and filters."""

    def days(period):
        return dict(zip(["from", "to"], period, strict=True))

    def chart(filters):
        """In a large monitor, the page asks for the signals of the quarter that it shows."""
        first = day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1)
        quarter = first, Period.around(first + timedelta(75), "month").last
        weekly = [(path, filters | {"interval": "week"}) for path in ("timeline/", "peak/")]
        return [*weekly, ("signals/", filters | days(quarter) | {"details": "false"})]

    def detail(filters):
        return [
            ("headlines/", filters | {"fold": "story", "limit": 15}),
            ("media/", filters | {"limit": 100}),
        ]

    day, province, narrowed = ask.day(), {"province": ask.province()}, ask.simple()
    weeks = [days(Period.around(day - timedelta(weeks=back), "week")) for back in range(5)]
    return [
        ("monitors/", {}),
        *chart({}),
        *[request for shown in weeks for request in [("map/", shown), *detail(shown)]],
        ("timeline/", province | {"interval": "week"}),
        ("regencies/", weeks[-1] | province | {"limit": 100}),
        *detail(weeks[-1] | province),
        *chart(narrowed),
        ("map/", weeks[-1] | narrowed),
        *detail(weeks[-1] | narrowed),
    ]


def load(rate, seconds, backlog):
    ask, monitor = Questions(), Monitor.objects.get(slug=MONITOR)
    titles = Headline.objects.order_by("-pk").values_list("title", flat=True)
    wanted = max(0, backlog - Headline.objects.pending().count())
    items = [
        Item(title, f"https://susulan.example/{ask.newest + n}", ask.span.last - timedelta(n % 60))
        for n, title in enumerate(titles[:wanted])
    ]
    store(items, [monitor], from_file=True)
    requests = []
    while len(requests) < rate * seconds:
        requests += visit(ask)
    with serving() as port, running("workers", "--name", "analysis"), ThreadPoolExecutor(32) as pool:
        client, times, waiting = Client(port), defaultdict(list), Headline.objects.pending().count()
        while Headline.objects.pending().count() == waiting:
            time.sleep(0.5)

        def send(path, parameters, due):
            client.get(path, parameters)
            # From when it was due, so that a queue counts against the server.
            times[path].append((time.perf_counter() - due) * 1000)

        waiting, started, sent = Headline.objects.pending().count(), time.perf_counter(), []
        for n, request in enumerate(requests[: rate * seconds]):
            time.sleep(max(0, started + n / rate - time.perf_counter()))
            sent.append(pool.submit(send, *request, started + n / rate))
        errors = [error for request in sent if (error := request.exception())]
        elapsed, left = time.perf_counter() - started, Headline.objects.pending().count()
    print(HEADING)
    for path, some in sorted(times.items()):
        show(f"`{path}`", some)
    show("all", [one for some in times.values() for one in some])
    print(
        f"\n{len(sent) / elapsed:.1f} requests a second for {elapsed:.0f} s, {len(errors)} errors",
        *errors[:3],
    )
    print(f"The worker labelled {(waiting - left) / elapsed:.0f} headlines a second; {left:,} still wait.")


def conform():
    os.environ["NEWSMONITOR_API_RATE"] = "1000000/min"
    curator, _ = User.objects.get_or_create(username="benchmark", is_superuser=True)
    token = Token.objects.create(user=curator)
    # Empty parameters are ignored and unknown monitors refused, neither of which a schema can say.
    options = ["--exclude-checks", "negative_data_rejection,positive_data_acceptance", "--seed", "1"]
    try:
        with serving() as port, TemporaryDirectory() as folder:
            schema = f"http://127.0.0.1:{port}/api/v1/schema/"
            command = ["schemathesis", "run", schema, "-H", f"Authorization: Token {token.key}", *options]
            return subprocess.run(command, cwd=folder).returncode
    finally:
        curator.delete()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["latency", "views", "load", "conform"])
    parser.add_argument("--rounds", type=int, default=20, help="requests of each kind")
    parser.add_argument("--rate", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--backlog", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice.seed(options.seed)
    with database.ready():
        if options.what == "latency":
            latency(options.rounds)
        elif options.what == "views":
            views(options.rounds)
        elif options.what == "conform":
            sys.exit(conform())
        else:
            load(options.rate, options.seconds, options.backlog)
