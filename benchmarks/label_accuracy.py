"""Scores the shipped model on the test headlines, by subset, each figure beside its baselines.

    python benchmarks/label_accuracy.py ../shared/data [--write]

`--write` keeps the main figures in apps/analysis/model/scores.json, for the method page.
"""

import argparse
import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from commands import table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer

from apps.analysis import shipped_scores
from apps.analysis.evaluation import ALL, evaluate
from apps.analysis.labeller import Labeller
from apps.analysis.model import LabelSet
from apps.analysis.scoring import Score, Tally
from apps.analysis.training.examples import Example, read_examples
from apps.analysis.vader import Vader
from apps.geo import gazetteer

MEASURES = {
    "sentiment": "macro_f1",
    "provinces": "micro_f1",
    "entities": "micro_f1",
    "stance": "macro_f1",
    "concerns": "micro_f1",
}
NAMES = {
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "precision": "precision",
    "recall": "recall",
    "calibration_error": "calibration error",
}
OURS = ["test.jsonl", "test-health.jsonl"]
PEOPLES = {"cnbc-headlines": "id", "semeval-headlines": "en"}
Said = Sequence[Collection[str]]  # A baseline's answer for each row of a test file.


class Result(NamedTuple):
    file: str
    subset: str
    task: str
    measure: str
    size: int
    score: Score
    baselines: dict[str, Score]

    def beside(self) -> str:
        return ", ".join(f"{name} {score.value:.3f}" for name, score in self.baselines.items())


def bag_of_words(label_set: LabelSet, train: Sequence[Example], texts: Sequence[str]) -> Said:
    """TF-IDF of words and letters, and logistic regression."""
    rows = [row for row in train if label_set.slug in row.labels]
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    regression = LogisticRegression(alpha=0.3, class_weight="balanced", solver="liblinear")
    pipeline = make_pipeline(features, OneVsRestClassifier(regression))
    known, labels = [row.text for row in rows], [row.labels[label_set.slug] for row in rows]
    if not label_set.multi:
        return [[label] for label in pipeline.fit(known, labels).predict(texts)]
    columns = MultiLabelBinarizer()
    return columns.inverse_transform(pipeline.fit(known, columns.fit_transform(labels)).predict(texts))


def name_matching(texts: Sequence[str]) -> Said:
    """The official names of provinces, regencies and cities, the longest first."""
    where = {each.plain_name.lower(): each.province for each in gazetteer.regencies().values()}
    where |= {each.name.lower(): each.code for each in gazetteer.provinces().values()}
    names = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(where, key=len, reverse=True)))})\b")
    return [{where[name] for name in names.findall(text.lower())} for text in texts]


def vader(english: Sequence[Example]) -> Said:
    return [[value] for value in Vader().sentiments([row.text for row in english], ["en"] * len(english))]


def baseline(test: Sequence[Example], said: Said, subset: str, task: str, measure: str) -> Score | None:
    pairs = [
        (row.provinces or [] if task == "provinces" else row.values(task), answer)
        for row, answer in zip(test, said, strict=True)
        if subset in (ALL, row.subset) and task in ("provinces", *row.labels)
    ]
    tally = Tally(*zip(*pairs, strict=True))
    if measure.startswith("f1:"):
        return tally.by_label().get(measure.removeprefix("f1:"), (0, None))[1]
    return getattr(tally, measure)() if hasattr(tally, measure) else None


def results(labeller: Labeller, headlines: Path, tests: dict[str, list[Example]]) -> Iterator[Result]:
    train = [*read_examples(headlines / "train.jsonl"), *read_examples(headlines / "train-sentiment.csv")]
    texts = [row.text for name in OURS for row in tests[name]]
    fitted = {
        each.slug: dict(zip(texts, bag_of_words(each, train, texts), strict=True))
        for each in labeller.model.sets
    }
    for name, test in tests.items():
        baselines: dict[str, dict[str, Said]] = {}
        if name in OURS:
            baselines = {slug: {"TF-IDF": [said[row.text] for row in test]} for slug, said in fitted.items()}
            baselines["provinces"] = {"name matching": name_matching([row.text for row in test])}
        if name == "test.jsonl":
            baselines["sentiment"]["VADER"] = vader(read_examples(headlines / "test-english.csv"))
        for subset, figures in evaluate(labeller, test).items():
            for task, measure, size, score in figures:
                beside = {
                    method: other
                    for method, said in baselines.get(task, {}).items()
                    if (other := baseline(test, said, subset, task, measure))
                }
                yield Result(name, subset, task, measure, size, score, beside)


def show(found: Sequence[Result]) -> None:
    for name in OURS:
        whole = [each for each in found if (each.file, each.subset) == (name, ALL) and each.task in MEASURES]
        table(
            [f"`{name}`", "Rows", "Shipped model", "Baselines"],
            [
                (f"{each.task}, {NAMES[each.measure]}", f"{each.size:,}", each.score, each.beside())
                for each in whole
                if each.measure == MEASURES[each.task]
                or (each.task, each.measure)
                in {("sentiment", "calibration_error"), ("provinces", "precision"), ("provinces", "recall")}
            ],
        )
    main = [each for each in found if each.subset != ALL and MEASURES.get(each.task) == each.measure]
    table(
        ["Task", "Subset", "Rows", "Shipped model", "Baselines"],
        [
            (task, f"`{each.file}`, {each.subset}", each.size, each.score, each.beside())
            for task in ("sentiment", "provinces", "entities")
            for each in main
            if each.task == task
        ],
    )
    labels = [each for each in found if each.file == "test.jsonl" and each.measure.startswith("f1:")]
    table(
        ["Set", "Label", "Times true", "F1", "Baseline"],
        [
            (each.task, each.measure.removeprefix("f1:"), each.size, each.score, each.beside())
            for each in labels
            if each.task in ("stance", "concerns")
        ],
    )


def write(labeller: Labeller, found: Sequence[Result]) -> None:
    scores = [
        {"task": each.task, "set": each.file, "rows": each.size, "metric": NAMES[each.measure]}
        | {"labelled_by": "model" if each.file in OURS else "people", **each.score.rounded()}
        for each in found
        if each.subset == ALL and MEASURES.get(each.task) == each.measure
    ]
    sizes = {(each.task, each.measure): each.size for each in found if each.file == "test.jsonl"}
    counts = {
        each.slug: {label: sizes.get((each.slug, f"f1:{label}"), 0) for label in each.labels}
        for each in labeller.model.sets
    }
    content = {"version": labeller.version, "scores": scores, "label_counts": counts}
    shipped_scores.FILE.write_text(f"{json.dumps(content, indent=2)}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/ and headlines/")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    headlines, labeller = options.data / "headlines", Labeller()
    tests = {name: read_examples(headlines / name) for name in OURS}
    for name, code in PEOPLES.items():
        rows = read_examples(options.data / "benchmarks" / name / "test.csv")
        tests[name] = [replace(row, language=code) for row in rows]
    found = list(results(labeller, headlines, tests))
    show(found)
    if options.write:
        write(labeller, found)


if __name__ == "__main__":
    main()
