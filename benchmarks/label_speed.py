"""Times the whole `label` process against a bare BERT-base forward pass on the same cores.

    python benchmarks/label_speed.py ../shared/data/headlines/timing.txt

BERT-base runs in fp32, in sorted batches of 32. It is given our token counts, which are lower than its own
tokenizer's for Indonesian, and untrained weights, which cost the same. Needs the `train` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from apps.analysis.model.file import SHIPPED, ModelFile
from apps.analysis.model.runtime import usable_cores

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
BATCH = 32


class Run(NamedTuple):
    seconds: float
    first_line: float
    megabytes: float


def run_label(titles: Path, model: Path) -> Run:
    command = [sys.executable, MANAGE, "label", "--model", model, titles]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        first_line = time.perf_counter() - started
        lines = 1 + sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert (status, lines) == (0, len(titles.read_bytes().splitlines()))
    return Run(seconds, first_line, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def bert_seconds(lengths: list[int], every: int) -> float:
    """Times one in `every` of the sorted batches, and scales that to them all."""
    import torch
    from transformers import BertConfig, BertModel

    torch.set_num_threads(usable_cores())
    bert = BertModel(BertConfig()).eval()
    lengths = sorted(lengths)
    shapes = [
        (len(batch), batch[-1]) for i in range(0, len(lengths), BATCH) if (batch := lengths[i : i + BATCH])
    ]
    timed = shapes[every // 2 :: every] or shapes
    with torch.inference_mode():
        bert(torch.ones(timed[0], dtype=torch.long))
        started = time.perf_counter()
        for shape in timed:
            bert(torch.randint(1000, 30_000, shape))
        seconds = time.perf_counter() - started
    return seconds * sum(rows * width for rows, width in shapes) / sum(rows * width for rows, width in timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("titles", type=Path)
    parser.add_argument("--model", type=Path, nargs="+", default=[SHIPPED])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--every", type=int, default=8, help="time one in so many of BERT's batches")
    options = parser.parse_args()

    # Before torch is imported: a child's peak memory starts from its parent's.
    runs = {model: [run_label(options.titles, model) for _ in range(options.runs)] for model in options.model}
    titles = options.titles.read_text(encoding="utf-8").splitlines()
    tokenizer = Tokenizer.from_buffer(ModelFile.read(options.model[0]).tokenizer)
    bert = bert_seconds([len(tokenizer.encode(title)) for title in titles], options.every)

    print(f"{len(titles)} titles on {usable_cores()} cores")
    print(f"BERT-base: {bert:.1f} s, {len(titles) / bert:.0f} a second")
    for model, results in runs.items():
        seconds, first_line, megabytes = map(statistics.median, zip(*results, strict=True))
        print(
            f"{model.name}: {seconds:.2f} s, {len(titles) / seconds:.0f} a second, {bert / seconds:.1f}x; "
            f"first line {first_line:.2f} s; peak memory {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
