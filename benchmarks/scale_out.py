"""One analysis worker against two, each a `workers` command of its own, as on separate machines.

    python -m benchmarks.scale_out ../shared/data/headlines/april-2021.csv

The database's time is PostgreSQL's own count of the time that it spent on statements.
"""

import argparse
import tempfile
import time
from pathlib import Path

from tests.installation import Installation, eventually

PENDING = "SELECT count(*) FROM ingest_headline WHERE todo > 0"
BUSY = "SELECT active_time / 1000 FROM pg_stat_database WHERE datname = current_database()"
# Labelling a headline writes its placement once.
WRITTEN = "SELECT n_tup_ins + n_tup_upd FROM pg_stat_user_tables WHERE relname = 'analysis_placement'"
DAILY = "SELECT count(*) FROM django_q_task WHERE func = 'newsmonitor.housekeeping.prune'"
SIZE = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"


def measure(file: Path, workers: int, folder: Path) -> float:
    site = Installation(folder / f"{workers} workers", NEWSMONITOR_ANALYSIS_WORKERS="1")
    site.home.mkdir()

    def ask(query: str) -> float:
        return float(site.sql(query)[0][0])

    with site.cluster.in_use():
        site.run("import_headlines", file, "--monitor=backlog")
        site.sql("DELETE FROM django_q_schedule WHERE func LIKE '%survey_due'")  # Labelling alone is timed.
        total, busy = ask(PENDING), ask(BUSY)
        running = [site.spawn("workers") for _ in range(workers)]
        try:
            # From the first batch on, so that loading the model is left out.
            eventually(lambda: ask(PENDING) < total)
            timed, began = ask(PENDING), time.perf_counter()
            eventually(lambda: not ask(PENDING), seconds=3600)
            rate = timed / (time.perf_counter() - began)
        finally:
            for process in running:
                process.terminate()
                process.wait()
        time.sleep(1)  # Ended sessions hand in their statistics.
        in_database = (ask(BUSY) - busy) / total
        print(
            f"{workers} worker(s): {rate:.0f} headlines/s; {1000 * in_database:.2f} ms of database each, "
            f"{in_database * rate / workers:.0%} of a worker's time; "
            f"{ask(WRITTEN) - total:.0f} labelled twice; a daily schedule fired {ask(DAILY):.0f} time(s); "
            f"{ask(SIZE) / total / 1000:.1f} kB a headline"
        )
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="headlines to import")
    file = parser.parse_args().file
    with tempfile.TemporaryDirectory() as folder:
        one, two = (measure(file, workers, Path(folder)) for workers in (1, 2))
    print(f"Two workers are {two / one:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
