"""Time `import_headlines` on a gzipped CSV of title, date and url, and on a multiple of it.

    python benchmarks/import_speed.py ../shared/data/headlines/corpus.csv.gz --times 10

Each size goes into an empty embedded database. CPU time includes PostgreSQL's, and memory is given for
the command and for the largest process, which can be a PostgreSQL one with its shared buffers.
"""

import argparse
import csv
import gzip
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]
WITH_PEAK = (
    "import resource, newsmonitor.cli; newsmonitor.cli.main();"
    "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
)
MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3  # in the unit of ru_maxrss


def multiply(corpus, times, target):
    """Each copy has titles and addresses of its own, so that no row is a repeat."""
    with gzip.open(target, "wt", encoding="utf-8", newline="", compresslevel=1) as output:
        writer = csv.writer(output)
        writer.writerow(["title", "date", "url"])
        for copy in range(times):
            with gzip.open(corpus, "rt", encoding="utf-8", newline="") as rows:
                for row in csv.DictReader(rows):
                    address = (
                        row["url"].replace("?", f"-{copy}?") if "?" in row["url"] else f"{row['url']}-{copy}"
                    )
                    writer.writerow([f"{row['title']} ({copy})", row["date"], address])


def measure(label, file, environment):
    command = [sys.executable, "-c", WITH_PEAK, "import_headlines", str(file), "--monitor", "benchmark"]
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit("The import failed.")
    lines = output.splitlines()
    cpu, megabytes = usage.ru_utime + usage.ru_stime, int(lines[-1]) / MEGABYTE
    memory = f"{megabytes:.0f} MB (largest process {usage.ru_maxrss / MEGABYTE:.0f} MB)"
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, {memory}. {lines[1]}", flush=True)
    return wall, cpu, megabytes


def in_empty_database(file, *labels):
    # In /tmp, because as root the database's own user has to pass through the parent folders.
    with TemporaryDirectory(dir="/tmp") as home:
        environment = os.environ | {"NEWSMONITOR_HOME": home, "NEWSMONITOR_OFFLINE": "1", "DATABASE_URL": ""}
        subprocess.run([*MANAGE, "migrate"], env=environment, check=True, capture_output=True)
        return [measure(label, file, environment) for label in labels]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, default=1)
    arguments = parser.parse_args()
    once, _ = in_empty_database(arguments.corpus, "corpus", "corpus again")
    if arguments.times > 1:
        with TemporaryDirectory() as folder:
            multiply(arguments.corpus, arguments.times, large := Path(folder, "large.csv.gz"))
            (many,) = in_empty_database(large, f"{arguments.times} times the corpus")
        print(
            "Ratios: {:.1f} in time, {:.1f} in CPU, {:.2f} in memory".format(
                *(a / b for a, b in zip(many, once, strict=True))
            )
        )


if __name__ == "__main__":
    main()
