"""Stance, symptom reports and concerns in English tweets: every method, beside each paper's own.

    python benchmarks/label_sets.py ../shared/data [--only stance] [--encoder FacebookAI/xlm-roberta-large]

`--encoder` adds the fine-tuned transformer. A large one needs a GPU.
"""

import tempfile
from pathlib import Path
from typing import Any

from commands import compare, data_parser, interval, official_split

STEMMED_MLP = ["--methods", "mlp", "--preprocess", "english"]  # Nair, FIRE 2022
CHAINS = ["--methods", "logistic-chain,svm-chain,svm"]  # FIRE 2023 AISoMe
PAPERS = {"stance": STEMMED_MLP, "symptoms": STEMMED_MLP, "concerns": CHAINS}
TUNING = ["--rate", 1.5e-5, "--batch", 16, "--epochs", 8, "--patience", 3]


def show(name: str, whose: str, report: dict[str, Any]) -> None:
    for method, result in report["methods"].items():
        means = (f"{key} {result[key]['mean']:.3f}" for key in ("valid_macro_f1", "macro_f1", "micro_f1"))
        print(
            name,
            whose,
            method,
            *means,
            f"first seed {interval(result['runs'][0]['macro_f1'])}",
            sep=" | ",
            flush=True,
        )


def main() -> None:
    parser = data_parser(__doc__, list(PAPERS))
    parser.add_argument("--encoder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        tuning = ["--encoder", options.encoder, *TUNING, "--output", Path(work, "tuned.model")]
        for name in options.only:
            split = [*official_split(options.data / "benchmarks" / name), "--set", name]
            show(name, "the paper's", compare(*split, *PAPERS[name]))
            show(name, "train --compare", compare(*split, *(tuning if options.encoder else [])))


if __name__ == "__main__":
    main()
