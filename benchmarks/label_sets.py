"""Stance, symptom reports and concerns in English tweets: every method, beside each paper's own.

    python benchmarks/label_sets.py ../shared/data [--only stance] [--methods head] [--encoder NAME]

`--methods` runs only those, without the paper's. `--encoder` adds the fine-tuned transformer.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from commands import compare, data_parser, official_split, table

STEMMED_MLP = ["--methods", "mlp", "--preprocess", "english"]  # Nair, FIRE 2022
CHAINS = ["--methods", "logistic-chain,svm-chain,svm"]  # FIRE 2023 AISoMe
PAPERS = {"stance": STEMMED_MLP, "symptoms": STEMMED_MLP, "concerns": CHAINS}
TUNING = ["--rate", 1.5e-5, "--batch", 16, "--epochs", 8, "--patience", 3]


def rows(report: dict[str, Any], note: str = "") -> Iterator[tuple[object, ...]]:
    for method, result in report["methods"].items():
        valid, macro, micro = (
            f"{result[key]['mean']:.3f}" for key in ("valid_macro_f1", "macro_f1", "micro_f1")
        )
        first = result["runs"][0]["macro_f1"]
        yield (
            method + note,
            len(result["runs"]),
            valid,
            macro,
            f"±{(first['high'] - first['low']) / 2:.3f}",
            micro,
        )


def main() -> None:
    parser = data_parser(__doc__, list(PAPERS))
    parser.add_argument("--methods")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--encoder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        ours = ["--methods", options.methods] if options.methods else []
        if options.encoder:
            ours += ["--encoder", options.encoder, *TUNING, "--output", Path(work, "tuned.model")]
        for name in options.only:
            split = [
                *official_split(options.data / "benchmarks" / name),
                "--set",
                name,
                "--seeds",
                options.seeds,
            ]
            papers = [] if options.methods else rows(compare(*split, *PAPERS[name]), ", as in the paper")
            header = [f"`{name}`", "Seeds", "Validation", "Macro-F1", "95% interval", "Micro-F1"]
            table(header, [*papers, *rows(compare(*split, *ours))])


if __name__ == "__main__":
    main()
