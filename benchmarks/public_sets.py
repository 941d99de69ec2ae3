"""The shipped model on data that people labelled, and the study's engine on English.

python benchmarks/public_sets.py ../shared/data [--only smsa cnbc-headlines idner-news-2k english]
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path

import numpy as np
import onnxruntime
from commands import compare, data_parser, evaluate, interval, official_split, table
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from apps.analysis.model import SHIPPED, decoding
from apps.analysis.model.file import ModelFile
from apps.analysis.model.words import encode
from apps.analysis.scoring import Tally
from apps.analysis.training.dataset import word_tags
from apps.analysis.training.examples import Example, read_examples

Row = tuple[object, ...]


def cells(scores: dict[str, dict[str, float]]) -> Row:
    return interval(scores["macro_f1"]), f"{scores['accuracy']['value']:.3f}"


def sentiment(folder: Path) -> Iterator[Row]:
    yield folder.name, "as shipped", *cells(evaluate(folder / "test.csv")["sentiment"])
    report = compare(*official_split(folder), "--methods", "head,svm", "--seeds", 1)
    for method, name in (("head", "with a fitted head"), ("svm", "TF-IDF and SVM, fitted")):
        yield folder.name, name, *cells(report["methods"][method]["runs"][0])


def english(data: Path) -> Iterator[Row]:
    for name, path in (
        ("semeval-headlines", data / "benchmarks/semeval-headlines/test.csv"),
        ("test-english.csv", data / "headlines/test-english.csv"),
    ):
        # Without --language, the model answers whichever engine English goes to.
        yield name, "the model", *cells(evaluate(path)["sentiment"])
        for variant, method in (("none", "VADER"), ("english", "VADER, `--preprocess english`")):
            scores = evaluate(path, "--language", "en", "--engine", "vader", "--preprocess", variant)
            yield name, method, *cells(scores["sentiment"])


class Words:
    """The frozen encoder's state at each word of some examples."""

    def __init__(self, file: ModelFile, examples: Sequence[Example]) -> None:
        tokenizer, session = Tokenizer.from_buffer(file.tokenizer), onnxruntime.InferenceSession(file.graph)
        self.examples, self.kinds = examples, file.manifest.kinds
        self.texts = [encode(tokenizer, example.text) for example in examples]
        self.states = [
            session.run(None, {"ids": np.array([text.ids])})[1][0, text.anchors] for text in self.texts
        ]
        self.tags = [
            word_tags(row, self.kinds, len(text.words))
            for row, text in zip(examples, self.texts, strict=True)
        ]

    def tally(self, head: LogisticRegression) -> Tally:
        free = np.zeros((2 * len(self.kinds) + 2,) * 2)  # Decoding still allows only whole entities.
        said = []
        for text, states in zip(self.texts, self.states, strict=True):
            [path] = decoding.best_paths(head.decision_function(states)[None], np.array([len(states)]), free)
            said.append(decoding.spans(path.tolist(), text.words, self.kinds))
        return Tally([example.spans or [] for example in self.examples], said, attrgetter("kind"))


def entities(folder: Path) -> Iterator[Row]:
    yield folder.name, "as shipped", interval(evaluate(folder / "test.txt")["entities"]["micro_f1"])
    file = ModelFile.read(SHIPPED)
    train, valid, test = (
        Words(file, read_examples(folder / f"{part}.txt")) for part in ("train", "valid", "test")
    )
    states, tags = np.concatenate(train.states), np.concatenate(train.tags)
    heads = [LogisticRegression(alpha=alpha, max_iter=300).fit(states, tags) for alpha in (10, 1, 0.1)]
    best = max(heads, key=lambda head: valid.tally(head).micro_f1().value)
    yield folder.name, "with a fitted head", test.tally(best).micro_f1()


def main() -> None:
    options = data_parser(__doc__, ["smsa", "cnbc-headlines", "idner-news-2k", "english"]).parse_args()
    folders = {name: options.data / "benchmarks" / name for name in options.only}
    if chosen := [folders[name] for name in ("smsa", "cnbc-headlines") if name in folders]:
        table(["Sentiment", "Method", "Macro-F1", "Accuracy"], chain.from_iterable(map(sentiment, chosen)))
    if "idner-news-2k" in folders:
        table(["Entities", "Method", "Micro-F1"], entities(folders["idner-news-2k"]))
    if "english" in folders:
        table(["English", "Method", "Macro-F1", "Accuracy"], english(options.data))


if __name__ == "__main__":
    main()
