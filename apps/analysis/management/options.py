"""What `label`, `analyse`, `evaluate` and `train` share on the command line."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from apps.analysis.labeller import ENGINES, Labeller
from apps.analysis.vader import OPUS_MT, PREPROCESSING
from newsmonitor.errors import UserError


def add_engine(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--engine", choices=ENGINES, default="model", help="vader: sentiment by translation and VADER")
    add(
        "--translator",
        metavar="NAME",
        help=f"for vader: a Hugging Face name or a folder (default: {OPUS_MT})",
    )
    add(
        "--preprocess",
        choices=PREPROCESSING,
        help="for vader: stem and drop stop words before translating (indonesian) or after (english)",
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, help="a file written by `train` (default: the shipped model)")
    parser.add_argument(
        "--language", choices=["id", "en"], default="id", help="of a file's texts (default: id)"
    )


def chosen_labeller(options: Mapping[str, Any]) -> Labeller:
    settings = {name: options[name] for name in ("translator", "preprocess") if options[name]}
    if settings and options["engine"] != "vader":
        raise UserError(f"--{min(settings)} needs --engine vader.")
    return Labeller(options["engine"], options.get("model"), **settings)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
