"""Times the `topics` command on a large monitor of real headlines, then `topics/` and search by meaning.

    NEWSMONITOR_HOME=/tmp/topics python benchmarks/topics_scale.py scale --file corpus.csv.gz

With `--file`, it first times importing and analysing that file into the monitor, which is made public.
Recall is the share of the ten closest stories, by comparing every vector, that the search gives.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from gzip import decompress
from statistics import mean

from api import HEADING, Client, serving, show
from commands import MANAGE

from apps.analysis.models import Fact
from apps.analysis.models.topics import Topic
from apps.analysis.topics import meaning
from apps.analysis.topics.vectors import stack, unit
from newsmonitor import database

ROUNDS, TOP = 40, 10
dice = random.Random(0)


def timed(*arguments):
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, MANAGE, *arguments], stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.read().splitlines()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    processor = usage.ru_utime + usage.ru_stime
    print(
        f"{arguments[0]}: {time.perf_counter() - started:.0f} s, {processor:.0f} s of processor time, "
        f"{megabytes:.0f} MB. {said[-1]}",
        flush=True,
    )


def recall(client, monitor, facts, queries):
    stories, stored = zip(*facts.values_list("story", "headline__embedding__vector"), strict=True)
    units = unit(stack(stored))
    for about in queries:
        cosines = units @ unit(meaning.of_text(about).vector)
        ranked = (
            stories[row] for row in (-cosines).argsort()[:500] if cosines[row] >= meaning.LEAST_LIKENESS
        )
        reply = json.loads(decompress(client.get("search/", {"monitor": monitor, "about": about})))
        if closest := list(dict.fromkeys(ranked))[:TOP]:
            yield mean(story in {row["story"] for row in reply["results"]} for story in closest)


def main(monitor, file):
    if file:
        timed("import_headlines", file, "--monitor", monitor, "--public")
        timed("analyse")
    timed("topics", "--monitor", monitor)
    facts = Fact.objects.filter(monitor__slug=monitor)
    headlines = dice.sample(
        list(facts.order_by("headline").values_list("headline", "headline__title")), ROUNDS
    )
    queries = [" ".join(title.split()[:4]).lower() for _, title in headlines]
    topics = dice.choices(Topic.objects.filter(monitor__slug=monitor).values_list("pk", flat=True), k=ROUNDS)
    requests = {
        "`search/`": [("search/", {"about": about}) for about in queries],
        "`search/` in a province": [("search/", {"about": about, "province": "ID-JB"}) for about in queries],
        "`headlines/ID/similar/`": [(f"headlines/{pk}/similar/", {}) for pk, _ in headlines],
        "`topics/`, all time": [("topics/", {})] * 10,
        "`topics/` of one topic": [("topics/", {"topic": pk}) for pk in topics],
        "`map/` of one topic": [("map/", {"topic": pk}) for pk in topics],
    }
    with serving() as port:
        client = Client(port)
        first = client.time("search/", {"monitor": monitor, "about": "vaksin"})
        print(f"The first search, which loads the model: {first:.0f} ms\n\n{HEADING}")
        for name, some in requests.items():
            show(name, [client.time(path, {"monitor": monitor} | asked) for path, asked in some])
        print(f"\nRecall: {mean(recall(client, monitor, facts, queries)):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("monitor", help="a public one's slug")
    parser.add_argument("--file")
    options = parser.parse_args()
    with database.ready():
        main(options.monitor, options.file)
