"""Time each command, with its peak memory, on a data folder that generate.py has filled. It adds to the data.

    NEWSMONITOR_HOME=/tmp/million python -m benchmarks.every_command ../shared/data

The database is already running, as beside a server, and its memory is left out. `--first-map` instead
times the road from an empty folder, by way of import and analysis, to the map.
"""

import argparse
import csv
import os
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.import_speed import MEGABYTE
from tests.installation import Installation
from tests.standins.dewan_pers import DewanPers
from tests.standins.google import Article, GoogleNews

APRIL = "headlines/april-2021.csv"


def measure(site: Installation, name: str, *arguments: object) -> None:
    site.log.write_text("")
    started = time.perf_counter()
    _, status, usage = os.wait4(site.spawn(*map(str, arguments)).pid, 0)
    if status:
        sys.exit(site.log.read_text())
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MEGABYTE
    print(f"| {name} | {time.perf_counter() - started:.1f} | {cpu:.1f} | {megabytes:.0f} |", flush=True)


def every_command(home: Path, data: Path, scratch: Path, only: list[str]) -> None:
    with (data / APRIL).open(encoding="utf-8") as file:
        titles = [row["title"] for row in csv.DictReader(file)]
    (line := scratch / "line.txt").write_text(titles[0], encoding="utf-8")
    days = [date(2020, 6, 1) + timedelta(n) for n in range(7)]
    week = [Article(f"DBD: {title}", days[n % 7]) for n, title in enumerate(titles[:500])]
    with GoogleNews(week) as google, DewanPers(outlets=1000) as council:
        site = Installation(
            home,
            NEWSMONITOR_GOOGLE_NEWS_URL=google.base,
            NEWSMONITOR_DEWAN_PERS_URL=f"{council.url}/site/iframe-verified",
        )
        site.log, backup = scratch / "log", scratch / "backup.zip"
        commands = {
            "`help`": ["help"],
            "`label`, one line": ["label", line],
            "`evaluate`, test.jsonl": ["evaluate", data / "headlines/test.jsonl"],
            "`backup`": ["backup", backup],
            "`topics`, the largest monitor": ["topics", "--monitor=covid-19-vaccines"],
            "`import_headlines`, 9,844 rows": ["import_headlines", data / APRIL, "--monitor=april"],
            "`import_headlines`, the same again": ["import_headlines", data / APRIL, "--monitor=april"],
            "`analyse`, those rows": ["analyse"],
            "`analyse`, nothing pending": ["analyse"],
            "`collect`, a week of 500": [
                "collect",
                "--monitor=dengue",
                f"--from={days[0]}",
                f"--to={days[6]}",
            ],
            "`import_media`": ["import_media", data / "outlets/dewan-pers-2022.csv"],
            "`sync_media`, 1,000 outlets": ["sync_media"],
            "`restore`": ["restore", backup],
        }
        print("| Command | Seconds | Its own CPU, s | Peak MB |\n|---|---|---|---|")
        with site.cluster.in_use():
            for name, arguments in commands.items():
                if arguments[0] in only or not only:
                    measure(
                        Installation(scratch / "new") if arguments[0] == "restore" else site, name, *arguments
                    )


def first_map(data: Path, scratch: Path) -> None:
    site, started = Installation(scratch / "new"), time.perf_counter()
    site.run("import_headlines", data / APRIL, "--monitor=april", "--public")
    imported = time.perf_counter() - started
    site.run("analyse")
    analysed = time.perf_counter() - started
    with site.serving() as server:
        total = server.http.get("/api/v1/map/?monitor=april").json()["total"]["headlines"]
        shown = time.perf_counter() - started
    print(f"Imported at {imported:.1f} s, analysed at {analysed:.1f} s, {total:,} mapped at {shown:.1f} s.")
    print(site.run("import_headlines", data / APRIL, "--monitor=april", "--public").stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds headlines/ and outlets/")
    parser.add_argument("--only", nargs="+", default=[], metavar="COMMAND")
    parser.add_argument("--first-map", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if options.first_map:
            first_map(options.data, Path(scratch))
        else:
            every_command(Path(os.environ["NEWSMONITOR_HOME"]), options.data, Path(scratch), options.only)


if __name__ == "__main__":
    main()
