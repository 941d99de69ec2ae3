"""Scores the shipped model on the test headlines, beside the study's method and a bag of words.

    python benchmarks/label_accuracy.py ../shared/data/headlines [--write]

`--write` keeps the figures in apps/analysis/model/scores.json, for the method page.
"""

import argparse
import json
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer

from apps.analysis.evaluation import ALL, evaluate
from apps.analysis.labeller import Labeller
from apps.analysis.model import SHIPPED
from apps.analysis.scoring import Tally
from apps.analysis.training.examples import Example, read_examples
from apps.analysis.vader import Vader

MEASURES = {
    "sentiment": "macro_f1",
    "provinces": "micro_f1",
    "entities": "micro_f1",
    "stance": "macro_f1",
    "concerns": "micro_f1",
}


def bag_of_words(train: list[Example], test: list[Example], slug: str) -> float:
    """TF-IDF of words and letters, and logistic regression."""
    train, test = ([row for row in rows if slug in row.labels] for rows in (train, test))
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    regression = LogisticRegression(C=3, class_weight="balanced", solver="liblinear")
    pipeline = make_pipeline(features, OneVsRestClassifier(regression))
    texts, unseen = ([row.text for row in rows] for rows in (train, test))
    truth = [row.values(slug) for row in test]
    if MEASURES[slug] == "macro_f1":
        said = pipeline.fit(texts, [row.labels[slug] for row in train]).predict(unseen)
        return Tally(truth, [[label] for label in said]).macro_f1().value
    columns = MultiLabelBinarizer()
    said = pipeline.fit(texts, columns.fit_transform([row.labels[slug] for row in train])).predict(unseen)
    return Tally(truth, columns.inverse_transform(said)).micro_f1().value


def vader(translated: list[Example]) -> float:
    """The study's thresholds, on translations made beforehand."""
    said = [
        [value] for value in Vader().sentiments([row.text for row in translated], ["en"] * len(translated))
    ]
    return Tally([row.values("sentiment") for row in translated], said).macro_f1().value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()

    labeller = Labeller()
    train = [
        row for name in ("train.jsonl", "train-sentiment.csv") for row in read_examples(options.folder / name)
    ]
    scores = []
    for name in ("test.jsonl", "test-health.jsonl"):
        test = read_examples(options.folder / name)
        for task, measure, size, score in evaluate(labeller, test)[ALL]:
            if MEASURES.get(task) != measure:
                continue
            row = {"task": task, "set": name, "rows": size, "labelled_by": "model"}
            row |= {"metric": measure.replace("_f1", "-F1"), **score._asdict()}
            if task not in ("provinces", "entities"):
                row["bag_of_words"] = bag_of_words(train, test, task)
            if (name, task) == ("test.jsonl", "sentiment"):
                row["study"] = vader(read_examples(options.folder / "test-english.csv"))
            scores.append(
                {key: round(value, 3) if isinstance(value, float) else value for key, value in row.items()}
            )
            print(*(f"{key}={value}" for key, value in scores[-1].items()))
    if options.write:
        content = json.dumps({"version": labeller.version, "scores": scores}, indent=2)
        SHIPPED.with_name("scores.json").write_text(f"{content}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
