"""Runs the public commands for the benchmarks, as a user would."""

import argparse
import csv
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"


def newsmonitor(*arguments: object) -> str:
    print("newsmonitor", *arguments, file=sys.stderr, flush=True)
    done = subprocess.run([sys.executable, MANAGE, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def evaluate(path: Path, *options: object) -> dict[str, Any]:
    """By task and measure, over all rows."""
    return json.loads(newsmonitor("evaluate", path, "--json", *options))["files"][str(path)]["all"]


def compare(*arguments: object) -> dict[str, Any]:
    return json.loads(newsmonitor("train", "--compare", "--json", *arguments))


def official_split(folder: Path) -> list[object]:
    valid = ["--valid", folder / "valid.csv"] if (folder / "valid.csv").exists() else []
    return [folder / "train.csv", *valid, "--test", folder / "test.csv"]


def write_examples(path: Path, labels: dict[str, str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *labels.items()])
    return path


def interval(score: dict[str, float]) -> str:
    return "{value:.3f} ({low:.3f} to {high:.3f})".format(**score)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, as docs/method.md has it."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def data_parser(description: str | None, parts: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds benchmarks/ and headlines/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    return parser
