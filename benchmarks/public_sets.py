"""The shipped model on data that people labelled, and the study's engine on English.

python benchmarks/public_sets.py ../shared/data [--only smsa cnbc-headlines idner-news-2k english]
"""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np
import onnxruntime
from commands import compare, data_parser, evaluate, interval, official_split
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from apps.analysis.model import SHIPPED, decoding
from apps.analysis.model.file import ModelFile
from apps.analysis.model.words import encode
from apps.analysis.scoring import Tally
from apps.analysis.training.dataset import word_tags
from apps.analysis.training.examples import Example, read_examples


def show(name: str, method: str, scores: dict[str, dict[str, float]]) -> None:
    print(
        name,
        method,
        *(f"{key} {interval(scores[key])}" for key in ("macro_f1", "accuracy")),
        sep=" | ",
        flush=True,
    )


def sentiment(folder: Path) -> None:
    show(folder.name, "as shipped", evaluate(folder / "test.csv")["sentiment"])
    report = compare(*official_split(folder), "--methods", "head,logistic", "--seeds", 1)
    for method, result in report["methods"].items():
        show(folder.name, f"fitted: {method}", result["runs"][0])


def english(data: Path) -> None:
    for path in (data / "benchmarks/semeval-headlines/test.csv", data / "headlines/test-english.csv"):
        name = f"{path.parent.name}/{path.name}"
        show(name, "model", evaluate(path, "--language", "en", "--model", SHIPPED)["sentiment"])
        for variant in ("none", "english"):
            scores = evaluate(path, "--language", "en", "--engine", "vader", "--preprocess", variant)
            show(name, f"vader, pre-processing {variant}", scores["sentiment"])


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


def entities(folder: Path) -> None:
    shipped = evaluate(folder / "test.txt")
    for task in ("entities", "tagger"):
        print(
            folder.name, f"as shipped: {task}", f"micro_f1 {interval(shipped[task]['micro_f1'])}", sep=" | "
        )
    file = ModelFile.read(SHIPPED)
    train, valid, test = (
        Words(file, read_examples(folder / f"{part}.txt")) for part in ("train", "valid", "test")
    )
    states, tags = np.concatenate(train.states), np.concatenate(train.tags)
    heads = [LogisticRegression(C=strength, max_iter=300).fit(states, tags) for strength in (0.1, 1, 10)]
    best = max(heads, key=lambda head: valid.tally(head).micro_f1().value)
    print(folder.name, "fitted: head", f"micro_f1 {test.tally(best).micro_f1()}", sep=" | ")


def main() -> None:
    parts = {"smsa": sentiment, "cnbc-headlines": sentiment, "idner-news-2k": entities}
    options = data_parser(__doc__, [*parts, "english"]).parse_args()
    for name in options.only:
        if name == "english":
            english(options.data)
        else:
            parts[name](options.data / "benchmarks" / name)


if __name__ == "__main__":
    main()
