from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from newsmonitor.errors import UserError

SCHEDULE = ("rate", "epochs", "batch", "patience", "minutes", "crf", "seed")


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise ArgumentTypeError("must be more than 0")
        return value

    return number


class Command(BaseCommand):
    help = "Fine-tune an encoder on labelled files, or rebuild the shipped model. Run it again to resume."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="JSON lines, CSV or CoNLL")
        add("--output", type=Path, required=True, help="the model file to write")
        add("--valid", type=Path, action="append", default=[], help="validation file (default: a tenth)")
        add("--set", help="the label set that a CSV's labels belong to")
        add("--encoder", help="a Hugging Face name or a folder (default: the multilingual MiniLM)")
        add("--layers", type=positive(int), help="the encoder's depth (default: its own)")
        add("--keep-case", action="store_true", help="let letter case count; by default text is lower-cased")
        add("--rate", type=positive(float), help="the highest learning rate (default: 1e-4)")
        add("--epochs", type=positive(int), help="default: 4")
        add("--batch", type=positive(int), help="default: 32")
        add("--patience", type=positive(int), help="stop after so many epochs with no gain; keep the best")
        add("--minutes", type=positive(float), help="finish within about this time")
        add("--crf", action=BooleanOptionalAction, help="a CRF over entity tags (default: on)")
        add("--seed", type=int, help="default: 0")
        add("--rebuild", type=Path, metavar="FOLDER", help="run the shipped model's recipe on this data")

    def handle(self, *args: Any, files: list[Path], output: Path, **options: Any) -> None:
        from apps.analysis.training.examples import read_examples

        if bool(files) == bool(options["rebuild"]):
            raise UserError("Give either labelled files or --rebuild FOLDER.")
        train, valid = (
            [example for path in paths for example in read_examples(path, options["set"])]
            for paths in (files, options["valid"])
        )
        if missing := [name for name in ("torch", "transformers", "torchcrf", "onnx") if not find_spec(name)]:
            raise UserError(f"Training needs {missing[0]}. In the project's folder: pip install '.[train]'")
        if not output.parent.is_dir() or output.is_dir():
            raise UserError(f"Cannot write {output}: it must be a file in a folder that exists.")

        from apps.analysis.training.finetune import finetune
        from apps.analysis.training.recipe import Recipe
        from apps.analysis.training.trainer import Schedule

        given = {name: value for name, value in options.items() if value is not None}
        schedule = {name: given[name] for name in SCHEDULE if name in given}
        shape = {name: given[name] for name in ("encoder", "layers", "keep_case") if given.get(name)}
        if files:
            finetune(train, valid, output, Schedule(**schedule), **shape, report=self.report)
        elif schedule or valid or shape.keys() - {"layers"}:
            raise UserError("--rebuild has its own settings, and takes only --layers and --output.")
        else:
            Recipe(options["rebuild"], Path(f"{output}.work"), report=self.report).build(output, **shape)
        self.stdout.write(f"Wrote {output}")

    def report(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
