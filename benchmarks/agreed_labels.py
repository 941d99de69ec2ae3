"""Ghasiya and Okamura's recipe (2021): train on the headlines on which three lexicons agree.

    pip install textblob && python -m nltk.downloader sentiwordnet wordnet
    python benchmarks/agreed_labels.py ../shared/data/headlines/india-covid-en.csv.gz \\
        ../shared/data/benchmarks/semeval-headlines/test.csv

Each classifier is scored twice: against the lexicons, as in the paper, and against the positive and negative
headlines that people labelled.
"""

import argparse
import csv
import gzip
import tempfile
from collections import Counter
from pathlib import Path

from commands import compare, evaluate, interval, table, write_examples
from nltk.corpus import sentiwordnet
from textblob import TextBlob

from apps.analysis.scoring import Tally
from apps.analysis.training.examples import read_examples
from apps.analysis.vader import WORD, Vader

LINEAR = ["--methods", "logistic,svm"]


def sign(score: float) -> str:
    return "positive" if score > 0 else "negative" if score < 0 else "neutral"


def wordnet_score(text: str) -> float:
    """Each word counts in its first sense."""
    senses = (next(iter(sentiwordnet.senti_synsets(word)), None) for word in WORD.findall(text.lower()))
    return sum(sense.pos_score() - sense.neg_score() for sense in senses if sense)


def agreed(texts: list[str]) -> dict[str, str]:
    """The texts that all three call positive, or all negative."""
    return {
        text: vader
        for text, vader in zip(texts, Vader().sentiments(texts, ["en"] * len(texts)), strict=True)
        if "neutral" != vader == sign(TextBlob(text).sentiment.polarity) == sign(wordnet_score(text))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("headlines", type=Path)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--rate", default="1e-4", help="the paper's is 1e-5, for RoBERTa")
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    with gzip.open(options.headlines, "rt", encoding="utf-8", newline="") as file:
        titles = sorted({row["title"] for row in csv.DictReader(file)})
    weak = agreed(titles)
    print(f"The lexicons agree on {len(weak):,} of {len(titles):,} titles: {dict(Counter(weak.values()))}")
    people = {row.text: row.values("sentiment")[0] for row in read_examples(options.labelled)}
    easy = agreed(list(people))
    right = Tally([[people[text]] for text in easy], [[label] for label in easy.values()]).accuracy()
    print(f"They agree on {len(easy)} of {len(people)} that people labelled, and are right on {right}")

    with tempfile.TemporaryDirectory() as work:
        train, model = write_examples(Path(work, "agreed.csv"), weak), Path(work, "tuned.model")
        polar = {text: label for text, label in people.items() if label != "neutral"}
        test = write_examples(Path(work, "people.csv"), polar)
        tuning = [
            "--encoder",
            options.encoder,
            "--rate",
            options.rate,
            "--epochs",
            options.epochs,
            "--batch",
            16,
        ]
        own = compare(train, *LINEAR, "--seeds", 1, *tuning, "--output", model)
        theirs = compare(train, *LINEAR, "--seeds", 1, "--test", test)["methods"]
        theirs["transformer"] = {"runs": [evaluate(test, "--model", model)["sentiment"]]}
    rows = [
        (name, *(interval(each["runs"][0]["accuracy"]) for each in (result, theirs[name])))
        for name, result in own["methods"].items()
    ]
    commonest = (max(Counter(labels.values()).values()) / len(labels) for labels in (weak, polar))
    table(
        [
            "Accuracy",
            f"Against the lexicons, {own['sizes']['test']:,} rows",
            f"Against people, {len(polar)} rows",
        ],
        [*rows, ("always the commoner label", *(f"{share:.3f}" for share in commonest))],
    )


if __name__ == "__main__":
    main()
