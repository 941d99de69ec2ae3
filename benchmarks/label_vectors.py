"""Checks that the tuned model's vectors still group headlines by subject, as the untuned encoder's do.

    python benchmarks/label_vectors.py ../shared/data/headlines

Needs the `train` extra, and downloads the multilingual MiniLM.
"""

import argparse
import csv
import gzip
import random
import re
from pathlib import Path

import numpy as np

from apps.analysis.model import Model
from apps.analysis.training.dataset import Dataset, Tasks
from apps.analysis.training.encoders import MINILM, load_encoder, load_tokenizer
from apps.analysis.training.examples import read_examples
from apps.analysis.training.network import Network
from apps.analysis.training.trainer import infer

SAMPLE = 2000
NEIGHBOURS = 10
SECTION = re.compile(r"//(?:www\.kompas\.com/)?(\w+)")


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)


def neighbours(vectors: np.ndarray) -> np.ndarray:
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, -1)
    return np.argsort(-likeness, axis=1)[:, :NEIGHBOURS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()

    with (options.folder / "april-2021.csv").open(encoding="utf-8") as file:
        april = random.Random(0).sample(list(csv.DictReader(file)), SAMPLE)
    with gzip.open(options.folder / "india-covid-en.csv.gz", "rt", encoding="utf-8") as file:
        india = random.Random(0).sample(list(csv.DictReader(file)), SAMPLE)
    texts = {
        "Indonesian": [row["title"] for row in april],
        "English": [row["title"] for row in india],
        "test": [row.text for row in read_examples(options.folder / "test.jsonl")],
        "translated": [row.text for row in read_examples(options.folder / "test-english.csv")],
    }

    model = Model.load(options.model)
    ours = {
        name: unit(np.array([each.vector for each in model.predict(rows)])) for name, rows in texts.items()
    }
    untuned, tokenizer = Network(load_encoder(MINILM), Tasks([], [])), load_tokenizer(MINILM, keep_case=False)
    theirs = {
        name: unit(infer(untuned, Dataset.unlabelled(tokenizer, rows), ("vector",))["vector"].numpy())
        for name, rows in texts.items()
    }

    sections = np.array([SECTION.search(row["url"])[1] for row in april])
    for name, vectors in (("ours", ours), ("untuned", theirs)):
        same = (sections[neighbours(vectors["Indonesian"])] == sections[:, None]).mean()
        nearest = (vectors["translated"] @ vectors["test"].T).argmax(axis=1)
        found = (nearest == np.arange(len(nearest))).mean()
        print(
            f"{name}: neighbours in the same section {same:.3f}; translation finds its original {found:.3f}"
        )
    for language in ("Indonesian", "English"):
        pairs = zip(neighbours(ours[language]), neighbours(theirs[language]), strict=True)
        shared = np.mean([len({*a} & {*b}) for a, b in pairs]) / NEIGHBOURS
        cosine = (ours[language] * theirs[language]).sum(axis=1).mean()
        print(f"{language}: cosine with the untuned vector {cosine:.3f}; neighbours in common {shared:.3f}")


if __name__ == "__main__":
    main()
