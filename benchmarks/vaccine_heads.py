"""Cross-validates the light classifiers for stance and concerns, beside the shipped heads.

    python benchmarks/vaccine_heads.py ../shared/data [--only stance]

Five folds cover the vaccine rows of train.jsonl and valid.jsonl, and a figure pools them. The shipped
encoder has learnt train.jsonl's labels, so it is scored on valid.jsonl's rows alone, and the light head is
cross-validated on the encoder that it started from. No test file is read.
"""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from commands import data_parser, table

from apps.analysis.learning.head import Inputs
from apps.analysis.model import Model
from apps.analysis.scoring import Tally
from apps.analysis.training import splits
from apps.analysis.training.comparison import HEAD, Methods, Split
from apps.analysis.training.encoders import MINILM, load_encoder, load_tokenizer
from apps.analysis.training.examples import Example, read_examples

FOLDS = 5
METHODS = ["logistic", "svm", HEAD]


class Untuned(Methods):
    vectors: dict[str, np.ndarray]

    def inputs(self, texts: Sequence[str]) -> Inputs:
        return Inputs(texts, np.array([self.vectors[text] for text in texts]))


@torch.no_grad()
def untuned_vectors(texts: Collection[str]) -> dict[str, np.ndarray]:
    tokenizer, encoder = load_tokenizer(MINILM, keep_case=False), load_encoder(MINILM).eval()
    pooled = (encoder(torch.tensor([tokenizer.encode(text).ids]))[0][0].mean(dim=0) for text in texts)
    return {text: (127 * vector / vector.norm()).numpy() for text, vector in zip(texts, pooled, strict=True)}


def out_of_fold(methods: Methods, name: str, rows: Sequence[Example]) -> list[Collection[str]]:
    parts, said = splits.folds(rows, FOLDS, seed=0), {}
    for fold in range(FOLDS):
        rest, test = (
            [row for row, part in zip(rows, parts, strict=True) if (part == fold) == held]
            for held in (False, True)
        )
        _, chosen = methods.best(name, Split(*splits.hold_out(rest, fold), test), fold)
        said.update(zip((row.text for row in test), chosen.test, strict=True))
    return [said[row.text] for row in rows]


def main() -> None:
    options = data_parser(__doc__, ["stance", "concerns"]).parse_args()
    files = [read_examples(options.data / f"headlines/{part}.jsonl") for part in ("train", "valid")]
    Untuned.vectors = untuned_vectors({row.text for rows in files for row in rows if "stance" in row.labels})
    for slug in options.only:
        train, valid = (
            [Example(row.text, {slug: row.labels[slug]}) for row in rows if slug in row.labels]
            for rows in files
        )
        [label_set] = splits.label_sets(train + valid)
        methods, score = Untuned(label_set), Tally.micro_f1 if label_set.multi else Tally.macro_f1
        shipped = [each.answers[slug].values for each in Model.load().predict([row.text for row in valid])]
        said = {name: out_of_fold(methods, name, train + valid) for name in METHODS}
        whole = {name: Tally(methods.truth(train + valid), said[name]) for name in METHODS}
        on_valid = {name: said[name][len(train) :] for name in METHODS} | {"shipped": shipped}
        measure = "micro-F1" if label_set.multi else "macro-F1"
        table(
            [
                f"{slug}, {measure}",
                f"Five folds, {len(train + valid):,} rows",
                f"`valid.jsonl`, {len(valid)} rows",
            ],
            [
                (
                    name,
                    score(whole[name]) if name in whole else "",
                    score(Tally(methods.truth(valid), answers)),
                )
                for name, answers in on_valid.items()
            ],
        )
        table(
            [f"{slug} label", "Times true", "Head's F1, five folds"],
            [(label, *figures) for label, figures in whole[HEAD].by_label().items()],
        )


if __name__ == "__main__":
    main()
