"""Scores the shipped model on the test headlines, by subset, each figure beside its baselines.

    python benchmarks/label_accuracy.py ../shared/data [--write]

`--write` keeps the main figures in apps/analysis/model/scores.json, for the method page.
"""

import argparse
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer

from apps.analysis.evaluation import ALL, evaluate
from apps.analysis.labeller import Labeller
from apps.analysis.model import LabelSet
from apps.analysis.model.scores import SCORES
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
Said = Sequence[Collection[str]]  # A baseline's answer for each row of a test file.


def bag_of_words(label_set: LabelSet, train: Sequence[Example], texts: Sequence[str]) -> Said:
    """TF-IDF of words and letters, and logistic regression."""
    rows = [row for row in train if label_set.slug in row.labels]
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    regression = LogisticRegression(C=3, class_weight="balanced", solver="liblinear")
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/ and headlines/")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    headlines, labeller = options.data / "headlines", Labeller()

    train = [*read_examples(headlines / "train.jsonl"), *read_examples(headlines / "train-sentiment.csv")]
    ours = {name: read_examples(headlines / name) for name in ("test.jsonl", "test-health.jsonl")}
    tests = ours | {
        name: [
            replace(row, language=code)
            for row in read_examples(options.data / "benchmarks" / name / "test.csv")
        ]
        for name, code in (("cnbc-headlines", "id"), ("semeval-headlines", "en"))
    }
    english = {
        "test.jsonl": read_examples(headlines / "test-english.csv"),
        "semeval-headlines": tests["semeval-headlines"],
    }
    all_texts = [row.text for test in tests.values() for row in test]
    fitted = {
        each.slug: dict(zip(all_texts, bag_of_words(each, train, all_texts), strict=True))
        for each in labeller.model.sets
    }

    scores: list[dict[str, Any]] = []
    for name, test in tests.items():
        texts = [row.text for row in test]
        baselines: dict[str, dict[str, Said]] = {
            slug: {"bag of words": [said[text] for text in texts]} for slug, said in fitted.items()
        }
        baselines["provinces"] = {"name matching": name_matching(texts)}
        if name in english:
            baselines["sentiment"]["VADER"] = vader(english[name])
        for subset, figures in evaluate(labeller, test).items():
            for task, measure, size, score in figures:
                beside = [
                    f"{method} {other}"
                    for method, said in baselines.get(task, {}).items()
                    if (other := baseline(test, said, subset, task, measure))
                ]
                print(name, subset, task, measure, size, score, *beside, sep=" | ")
                if subset == ALL and MEASURES.get(task) == measure:
                    about = {"task": task, "set": name, "rows": size, "metric": measure.replace("_f1", "-F1")}
                    scores.append(
                        about | {"labelled_by": "model" if name in ours else "people"} | score.rounded()
                    )

    if options.write:
        counts = {
            each.slug: {
                label: sum(
                    each.slug in row.labels and label in row.values(each.slug) for row in tests["test.jsonl"]
                )
                for label in each.labels
            }
            for each in labeller.model.sets
        }
        content = {"version": labeller.version, "scores": scores, "label_counts": counts}
        SCORES.write_text(f"{json.dumps(content, indent=2)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
