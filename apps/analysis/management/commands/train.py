import json
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from apps.analysis import extras
from apps.analysis.management.options import aligned
from apps.analysis.training.examples import Example, read_examples
from apps.analysis.training.staff import read_staff
from apps.analysis.vader import PREPROCESSING
from newsmonitor.errors import UserError

SCHEDULE = ("rate", "epochs", "batch", "patience", "minutes", "crf", "seed")
SHAPE = ("encoder", "layers", "keep_case")
COMPARING = ("test", "methods", "seeds", "preprocess", "json")


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise ArgumentTypeError("must be more than 0")
        return value

    return number


class Command(BaseCommand):
    help = "Fine-tune an encoder, compare classifiers or rebuild the shipped model. Run it again to resume."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        flag: dict[str, Any] = {"action": "store_true", "default": None}
        add = parser.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="JSON lines, CSV or CoNLL")
        add("--staff", **flag, help="learn from staff's labels, but those that `evaluate --staff` scores")
        add("--valid", type=Path, action="append", help="validation file (default: a tenth)")
        add("--set", help="the label set that a CSV's labels belong to, to take from staff, or to compare on")
        add("--output", type=Path, help="the model file to write")
        add("--seed", type=int, help="default: 0")
        add("--rebuild", type=Path, metavar="FOLDER", help="run the shipped model's recipe on this data")

        add = parser.add_argument_group("fine-tuning").add_argument
        add("--encoder", help="a Hugging Face name or a folder (default: the multilingual MiniLM)")
        add("--layers", type=positive(int), help="the encoder's depth (default: its own)")
        add("--keep-case", **flag, help="let letter case count; by default text is lower-cased")
        add("--rate", type=positive(float), help="the highest learning rate (default: 1e-4)")
        add("--epochs", type=positive(int), help="default: 4")
        add("--batch", type=positive(int), help="default: 32")
        add("--patience", type=positive(int), help="stop after so many epochs with no gain; keep the best")
        add("--minutes", type=positive(float), help="finish within about this time")
        add("--crf", action=BooleanOptionalAction, help="a CRF over entity tags (default: on)")

        add = parser.add_argument_group("comparing").add_argument
        add("--compare", **flag, help="score classifiers on one split; with --output, the fine-tuned one too")
        add("--test", type=Path, action="append", help="test file (default: a fifth)")
        add(
            "--methods",
            metavar="A,B",
            help="logistic, svm, bayes, knn, mlp, xgboost, lightgbm (each also as NAME-chain, for several "
            "labels), head, transformer (default: all)",
        )
        add("--seeds", type=positive(int), help="default: 5")
        add("--preprocess", choices=PREPROCESSING, help="stem and drop stop words before TF-IDF")
        add("--json", **flag, help="print JSON, and the table on standard error")

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        check_options(bool(files), given)
        if "rebuild" in given:
            from apps.analysis.training.recipe import Recipe

            recipe = Recipe(given["rebuild"], Path(f"{given['output']}.work"), report=self.report)
            recipe.build(given["output"], **pick(given, SHAPE))
        else:
            train = read_all(files, given.get("set"))
            if "staff" in given:
                train += read_staff(given.get("set"), held_out=False)
            if "compare" in given:
                self.compare(train, given)
                return
            self.finetune(train, read_all(given.get("valid", []), given.get("set")), given)
        self.stdout.write(f"Wrote {given['output']}")

    def finetune(self, train: Sequence[Example], valid: Sequence[Example], given: dict[str, Any]) -> Path:
        from apps.analysis.training.finetune import finetune
        from apps.analysis.training.trainer import Schedule

        schedule = Schedule(**pick(given, SCHEDULE))
        finetune(train, valid, given["output"], schedule, **pick(given, SHAPE), report=self.report)
        return given["output"]

    def compare(self, train: list[Example], given: dict[str, Any]) -> None:
        from apps.analysis.training import comparison

        slug = comparison.only_set(train, given.get("set"))
        valid, test = (read_all(given.get(part, []), slug) for part in ("valid", "test"))
        if "staff" in given and not test:
            test = read_staff(slug, held_out=True)
        seeds = [given.get("seed", 0) + turn for turn in range(given.get("seeds", 5))]
        label_set, splits = comparison.make_splits(comparison.Split(train, valid, test), slug, seeds)
        finetune = partial(self.finetune, given=given) if "output" in given else None
        methods = comparison.Methods(label_set, given.get("preprocess", "none"), finetune)
        names = methods.choose(given.get("methods", "").replace(",", " ").split(), self.report)

        results = {}
        for name in names:
            results[name] = comparison.summary(list(comparison.run(methods, name, splits)))
            self.report(f"{name}: macro-F1 {results[name]['valid_macro_f1']['mean']:.3f} on validation")
        best = max(results, key=lambda name: results[name]["valid_macro_f1"]["mean"])
        sizes = {part: len(rows) for part, rows in splits[seeds[0]]._asdict().items()}
        caption = "{}: {train:,} training, {valid:,} validation and {test:,} test examples".format(
            slug, **sizes
        )
        table = f"{caption}\n{as_table(results)}\nBest on validation: {best}"
        if "json" in given:
            self.report(table)
            whole = {
                "set": slug,
                "labels": label_set.labels,
                "sizes": sizes,
                "best": best,
                "methods": results,
            }
            self.stdout.write(json.dumps(whole, indent=2))
        else:
            self.stdout.write(table)

    def report(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def check_options(files: bool, given: dict[str, Any]) -> None:
    if (files or "staff" in given) == ("rebuild" in given):
        raise UserError("Give either examples (labelled files, --staff) or --rebuild FOLDER.")
    if "rebuild" in given and pick(
        given, [*SCHEDULE, *COMPARING, "encoder", "keep_case", "valid", "compare"]
    ):
        raise UserError("--rebuild has its own settings, and takes only --layers and --output.")
    if "compare" not in given and (stray := pick(given, COMPARING)):
        raise UserError(f"--{min(stray)} needs --compare.")
    if not 0 <= given.get("seed", 0) < 2**31:
        raise UserError(f"--seed must be from 0 to {2**31 - 1}.")
    if output := given.get("output"):
        extras.require("Training", "torch", "transformers", "torchcrf", "onnx")
        if not output.parent.is_dir() or output.is_dir():
            raise UserError(f"Cannot write {output}: it must be a file in a folder that exists.")
    elif "compare" not in given or pick(given, [*SCHEDULE, *SHAPE]).keys() - {"seed"}:
        raise UserError("Fine-tuning needs --output, the model file to write.")


def pick(given: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: given[name] for name in names if name in given}


def read_all(paths: Sequence[Path], slug: str | None) -> list[Example]:
    return [example for path in paths for example in read_examples(path, slug)]


def as_table(results: dict[str, dict[str, Any]]) -> str:
    """Means over the seeds, with the standard deviation of the test macro-F1."""
    measures = ["valid_macro_f1", "accuracy", "precision", "recall", "micro_f1", "macro_f1", "kappa"]
    rows = [["method", "seeds", *measures, "seconds"]]
    for name, result in results.items():
        cells = {measure: f"{result[measure]['mean']:.3f}" for measure in measures}
        if (spread := result["macro_f1"]["sd"]) is not None:
            cells["macro_f1"] += f" ±{spread:.3f}"
        rows.append([name, str(len(result["runs"])), *cells.values(), f"{result['seconds']['mean']:.1f}"])
    return aligned(rows)
