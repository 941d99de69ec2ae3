"""Catapang and Cleofas's recipe: label the branches of a topic tree, then train classifiers on those labels.

    python benchmarks/branch_labels.py ../shared/data/benchmarks/vaccine-brand-tweets-ph/texts.csv

A branch's label is just its number: naming it would change no score. Each classifier runs on a clean split,
and then as in the paper, with the smaller classes oversampled before the split.
"""

import argparse
import csv
import random
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from commands import compare, table, write_examples
from scipy.cluster.hierarchy import fcluster, linkage

from apps.analysis.model import Model
from apps.analysis.topics.finding import Corpus
from apps.analysis.topics.vectors import unit
from apps.analysis.training import comparison
from apps.analysis.training.examples import Example
from apps.analysis.training.splits import label_sets

METHODS = ["xgboost", "lightgbm", "knn", "bayes", "svm"]


def branch_labels(texts: list[str], branches: int) -> dict[str, str]:
    corpus = Corpus(texts, np.stack([each.vector for each in Model.load().predict(texts)]))
    topics = corpus.clusters()
    tree = linkage(unit(np.stack([topic.centre for topic in topics]) - corpus.mean), "ward")
    pairs = list(zip(fcluster(tree, branches, "maxclust").tolist(), topics, strict=True))
    labels = {texts[row]: str(branch) for branch, topic in pairs for row in topic.members}
    print(f"{len(labels):,} of {len(texts):,} texts are in {len(topics)} topics")
    for label, size in sorted(Counter(labels.values()).items()):
        print(f"branch {label}, {size:,} texts:", [topic.name for n, topic in pairs if str(n) == label][:5])
    return labels


def leaky_split(rows: list[Example], seed: int) -> comparison.Split:
    """Copies of one text land on both sides. `train` never splits so."""
    chance = random.Random(seed)
    classes = [[row for row in rows if row.labels["branch"] == label] for label in label_sets(rows)[0].labels]
    rows = [
        row for some in classes for row in some + chance.choices(some, k=max(map(len, classes)) - len(some))
    ]
    chance.shuffle(rows)
    test, valid = int(len(rows) * 0.2), int(len(rows) * 0.28)
    return comparison.Split(rows[valid:], rows[test:valid], rows[:test])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--branches", type=int, default=3)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    with options.texts.open(encoding="utf-8", newline="") as file:
        labels = branch_labels(sorted({row["text"] for row in csv.DictReader(file)}), options.branches)
    with tempfile.TemporaryDirectory() as work:
        clean = compare(
            write_examples(Path(work, "branches.csv"), labels),
            "--methods",
            ",".join(METHODS),
            "--seeds",
            options.seeds,
        )

    rows = [Example(text, {"branch": label}) for text, label in labels.items()]
    methods = comparison.Methods(*label_sets(rows))
    by_seed = {seed: leaky_split(rows, seed) for seed in range(options.seeds)}
    figures = []
    for name in METHODS:
        results = clean["methods"][name], comparison.summary(list(comparison.run(methods, name, by_seed)))
        figures.append(
            [name, *(f"{each[key]['mean']:.3f}" for each in results for key in ("accuracy", "kappa"))]
        )
    table(["Method", "Accuracy", "Kappa", "Oversampled first: accuracy", "Kappa"], figures)


if __name__ == "__main__":
    main()
