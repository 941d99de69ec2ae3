"""What placing costs, beside the model that finds the spans.

python benchmarks/places.py TITLES.txt
"""

import sys
import time
from pathlib import Path

from apps.analysis.model import Model
from apps.geo import gazetteer
from apps.geo.resolver import Resolver


def main(path: Path) -> None:
    titles = path.read_text(encoding="utf-8").splitlines()
    model, resolver = Model.load(threads=1), Resolver()

    start = time.perf_counter()
    for load in (gazetteer.names, gazetteer.homonyms, gazetteer.hints):
        load()
    gazetteer.village("sukamaju")
    loaded = time.perf_counter()
    predictions = model.predict(titles)
    tagged = time.perf_counter()
    for title, prediction in zip(titles, predictions, strict=True):
        resolver.place(title, prediction.spans)
    placed = time.perf_counter()

    print(f"loading the gazetteer: {(loaded - start) * 1e3:.0f} ms")
    print(f"placing: {(placed - tagged) / len(titles) * 1e6:.0f} µs a title")
    print(f"placing against the model on one thread: {(placed - tagged) / (tagged - loaded):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
