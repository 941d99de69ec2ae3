"""What corrections teach: macro-F1 on cnbc-headlines, whose labels stand in for staff's.

    python -m benchmarks.corrections ../shared/data [--seeds 5] [--model FILE]

Staff label headlines of train.csv, train at each stop, and adopt a head only if it beats the model in use
on the labels that were held out. test.csv only scores the outcome.
"""

import argparse
import os
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
django.setup()

from apps.analysis.learning import inputs  # noqa: E402
from apps.analysis.learning.examples import HOLD_OUT_ONE_IN, key  # noqa: E402
from apps.analysis.learning.head import Inputs, LightHead  # noqa: E402
from apps.analysis.learning.trial import FEWEST_TO_COMPARE  # noqa: E402
from apps.analysis.model import Answer, LabelSet, Model  # noqa: E402
from apps.analysis.scoring import Score, Tally  # noqa: E402
from apps.analysis.training.examples import Example, read_examples  # noqa: E402

STOPS = (100, 300, 600, 1000)
Predict = Callable[[Inputs], list[Answer]]


class Rows(NamedTuple):
    inputs: Inputs
    truth: list[list[str]]

    def take(self, rows: Sequence[int]) -> Rows:
        return Rows(self.inputs.take(rows), [self.truth[row] for row in rows])

    def f1(self, predict: Predict) -> Score:
        return Tally(self.truth, [answer.values for answer in predict(self.inputs)]).macro_f1()


def read(model: Model, examples: Sequence[Example]) -> Rows:
    texts = [example.text for example in examples]
    found = inputs.read(model, "sentiment", texts, [None] * len(texts))
    return Rows(found, [example.values("sentiment") for example in examples])


def correct(own: LabelSet, pool: Rows, seed: int | None) -> Iterator[tuple[Predict, Predict]]:
    """At each stop, the model in use and the head just fitted. Without a seed, least confident first."""

    def shipped(read: Inputs) -> list[Answer]:
        return inputs.shipped_answers(own, read)

    in_use: Predict = shipped
    queue, done = list(range(len(pool.truth))), list[int]()
    random.Random(seed or 0).shuffle(queue)
    for stop in STOPS:
        if seed is None:
            answers = in_use(pool.inputs)
            queue.sort(key=[answer.confidence or 0 for answer in answers].__getitem__)
        done, queue = done + queue[: stop - len(done)], queue[stop - len(done) :]
        held = [row for row in done if key(pool.inputs.texts[row]) % HOLD_OUT_ONE_IN == 0]
        train, test = pool.take([row for row in done if row not in held]), pool.take(held)
        fitted = LightHead.fit(train.inputs, train.truth, own.labels).predict
        if len(held) >= FEWEST_TO_COMPARE and test.f1(fitted).value > test.f1(in_use).value:
            in_use = fitted
        yield in_use, fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/")
    parser.add_argument("--seeds", type=int, default=5, help="of the random order")
    parser.add_argument("--model")
    options = parser.parse_args()
    model, folder = Model.load(options.model), options.data / "benchmarks" / "cnbc-headlines"
    own = inputs.shipped_set(model, "sentiment")
    assert own
    unseen = read_examples(folder / "test.csv")
    distinct = {key(example.text): example for example in read_examples(folder / "train.csv")}
    for example in unseen:
        distinct.pop(key(example.text), None)
    pool, test = read(model, list(distinct.values())), read(model, unseen)

    print(
        f"Model {model.version}: {len(distinct):,} headlines to choose from, {len(unseen):,} to score on.\n"
    )
    print("| Corrections | Least confident first | If always adopted | At random | If always adopted |")
    print("|---|---|---|---|---|")
    before = test.f1(lambda read: inputs.shipped_answers(own, read))
    print(f"| 0 | {before} | | {before.value:.3f} | |")
    runs = [correct(own, pool, seed) for seed in [None, *range(options.seeds)]]
    for stop, (in_use, fitted), *others in zip(STOPS, *runs, strict=True):
        scores = np.array([[test.f1(predict).value for predict in pair] for pair in others])
        at_random = (f"{mean:.3f} ± {sd:.3f}" for mean, sd in zip(scores.mean(0), scores.std(0), strict=True))
        print(f"| {stop:,} | {test.f1(in_use)} | {test.f1(fitted).value:.3f} | {' | '.join(at_random)} |")


if __name__ == "__main__":
    main()
