"""Kill the product's processes while it works, and compare what it ends with against an undisturbed run.

    python -m benchmarks.faults [--kills 50] [--seed 1]

Each round imports, collects, analyses and finds topics beside a running server, while corrections arrive
over HTTP. A command that fails is run again, and a correction is sent again until it is acknowledged.
"""

import argparse
import csv
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import httpx
import psycopg

from tests.installation import Installation, descendants, eventually
from tests.standins.google import Article, GoogleNews

ROOT = Path(__file__).parents[1]
IMPORTED, COLLECTED, CORRECTED, DAYS = 1000, 300, 20, 7  # in each round
KILLS_PER_JOB = 4
UNDER_WAY = """SELECT FROM pg_stat_activity WHERE application_name = 'newsmonitor command'
    AND query !~ 'django_migrations|pg_catalog|set_config|^$'"""
VICTIMS = ["command", "worker", "worker", "web server", "supervisor", "PostgreSQL", "PostgreSQL backend"]
ACCOUNT = "print(Token.objects.create(user=User.objects.create_superuser('curator')).key)"
# Ids differ between runs, so a headline goes by its title and a monitor by its slug.
OF_HEADLINE = "JOIN ingest_headline h ON h.id = headline_id"
SLUG = "(SELECT slug FROM ingest_monitor WHERE id = monitor_id)"
OUTCOME = {
    "headlines": "SELECT title, url, published_on, todo FROM ingest_headline",
    "memberships": f"SELECT title, {SLUG} FROM ingest_membership {OF_HEADLINE}",
    "labels": f"SELECT title, set_id, model_values, confidence, values FROM analysis_label {OF_HEADLINE}",
    "entities": f'SELECT title, start, "end", kind, province_id FROM analysis_entity {OF_HEADLINE}',
    "tags": f"SELECT title, province_id, basis, removed FROM analysis_provincetag {OF_HEADLINE}",
    "facts": f"SELECT title, {SLUG}, day, sentiment, tags, labels FROM analysis_fact {OF_HEADLINE}",
    "counts": f"""SELECT {SLUG}, to_jsonb(c) - 'id' - 'monitor_id' FROM analysis_count c
        WHERE negative + neutral + positive <> 0""",
    "topics": f"""SELECT title, t.words FROM analysis_fact {OF_HEADLINE}
        JOIN analysis_topic t ON t.id = topic_id WHERE title LIKE 'Arsip%'""",
    "corrections": f"SELECT title, field, after FROM analysis_correction {OF_HEADLINE}",
    "coverage": f"SELECT {SLUG}, source, day, status FROM ingest_coverage WHERE day < '2024-01-01'",
}


def news(number: int, size: int, prefix: str) -> list[tuple[str, date]]:
    """A round's titles and days."""
    with (ROOT / "apps/ingest/data/sample.csv").open(encoding="utf-8") as file:
        titles = [row["title"] for row in csv.DictReader(file)]
    first = date(2021, 1, 4) + timedelta(number * DAYS)
    chosen = random.Random(f"{prefix} {number}").choices(titles, k=size)
    return [
        (f"{prefix} {number}-{n}: {title}", first + timedelta(n % DAYS)) for n, title in enumerate(chosen)
    ]


class Run:
    def __init__(self, home: Path, google: GoogleNews, seed: int, kills: int) -> None:
        self.site = Installation(home, NEWSMONITOR_GOOGLE_NEWS_URL=google.base)
        self.google, self.chance, self.wanted = google, random.Random(seed), kills
        self.kills: Counter[tuple[str, str]] = Counter()
        self.token = self.site.python(ACCOUNT)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self) -> None:
        self.server = self.site.spawn("start", f"--port={self.port}")

    def play(self, number: int) -> None:
        file = self.site.home.with_name("rows.csv")
        with file.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows([("title", "date"), *news(number, IMPORTED, "Arsip")])
        articles = [Article(title, day) for title, day in news(number, COLLECTED, "DBD")]
        self.google.articles = articles
        period = [f"--from={articles[0].published}", f"--to={articles[DAYS - 1].published}"]
        with ThreadPoolExecutor() as pool:
            correcting = pool.submit(self.correct, number)
            self.work("collect", "--monitor=dengue", *period)
            self.work("import_headlines", str(file), "--monitor=archive")
            self.work("analyse")
            self.work("topics", "--monitor=archive")
            correcting.result()

    def work(self, *arguments: str) -> None:
        """Run a command until it succeeds, killing a few things once it is under way."""
        due = KILLS_PER_JOB
        for _ in range(20):
            # The name marks its connection, as it does a cluster's.
            command = self.site.spawn(*arguments, Q_CLUSTER_NAME="command")
            while command.poll() is None and due and self.kills.total() < self.wanted:
                time.sleep(2 ** self.chance.uniform(-5, 1))  # Jobs last from under a second to many.
                if self.is_under_way() and (victim := self.kill(command)):
                    self.kills[arguments[0], victim] += 1
                    due -= 1
            if command.wait() == 0:
                return
        sys.exit(f"{arguments[0]} keeps failing:\n{self.site.log.read_text()[-3000:]}")

    def is_under_way(self) -> bool:
        with suppress(psycopg.OperationalError):
            return bool(self.site.sql(UNDER_WAY))
        return False

    def kill(self, command: subprocess.Popen[bytes]) -> str | None:
        victim = self.chance.choice(VICTIMS)
        family = descendants(self.server.pid)
        try:
            postmaster = self.site.postmaster()
            candidates = {
                "command": [command.pid],
                "worker": [pid for pid, line in family.items() if "part cluster" in line],
                "web server": [pid for pid, line in family.items() if "part web" in line],
                "supervisor": [self.server.pid],
                "PostgreSQL": postmaster,
                "PostgreSQL backend": [pid for parent in postmaster for pid in descendants(parent)],
            }
            os.kill(self.chance.choice(candidates[victim]), signal.SIGKILL)
        except IndexError, FileNotFoundError, ProcessLookupError:
            return None  # It is still down.
        if victim == "supervisor":
            self.server.wait()
            self.start()
        return victim

    def correct(self, number: int) -> None:
        titles = [title for title, _ in news(number, COLLECTED, "DBD") + news(number, IMPORTED, "Arsip")]
        for n, title in enumerate(titles[:: len(titles) // CORRECTED]):
            change = {"sentiment": ["negative", "neutral", "positive"][n % 3], "provinces": ["ID-BA"]}
            eventually(lambda title=title, change=change: self.acknowledges(title, change), seconds=600)
            time.sleep(0.3)

    def acknowledges(self, title: str, change: dict[str, object]) -> bool:
        with suppress(httpx.TransportError, psycopg.OperationalError):
            for [pk] in self.site.sql("SELECT id FROM ingest_headline WHERE title = %s", title):
                url = f"http://127.0.0.1:{self.port}/api/v1/headlines/{pk}/"
                headers = {"Authorization": f"Token {self.token}"}
                return httpx.patch(url, json=change, headers=headers, timeout=60, trust_env=False).is_success
        return False

    def outcome(self) -> dict[str, Counter[str]]:
        assert self.server.poll() is None, self.site.log.read_text()[-3000:]
        self.site.run("analyse")
        return {name: Counter(map(str, self.site.sql(query))) for name, query in OUTCOME.items()}

    def stop(self) -> None:
        self.server.terminate()
        self.server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="keep the disturbed run's output in this file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, GoogleNews() as google:
        disturbed = Run(Path(folder, "disturbed"), google, options.seed, options.kills)
        try:
            for rounds in count(1):
                disturbed.play(rounds)
                print(f"Round {rounds}: {disturbed.kills.total()} kills so far", flush=True)
                if disturbed.kills.total() >= options.kills:
                    break
            found = disturbed.outcome()
        finally:
            disturbed.stop()
            if options.log:
                options.log.write_text(disturbed.site.log.read_text())
        calm = Run(Path(folder, "calm"), google, options.seed, kills=0)
        try:
            for number in range(1, rounds + 1):
                calm.play(number)
            expected = calm.outcome()
        finally:
            calm.stop()

    for (job, victim), kills in sorted(disturbed.kills.items()):
        print(f"{kills:3} kills of {victim} during {job}")
    for name, rows in expected.items():
        print(f"{name}: {rows.total():,} rows, {'the same' if rows == found[name] else 'DIFFERENT'}")
        for word, odd in [("lost", rows - found[name]), ("extra", found[name] - rows)]:
            for row in list(odd)[:3]:
                print(f"    {word}, of {odd.total()}: {row}")
    sys.exit(found != expected)


if __name__ == "__main__":
    main()
