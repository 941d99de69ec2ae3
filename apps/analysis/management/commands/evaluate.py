import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand

if TYPE_CHECKING:
    from apps.analysis.evaluation import Figure

Report = dict[str, list["Figure"]]


class Command(BaseCommand):
    help = "Score a model on labelled files, by subset, with sizes and 95% intervals."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="JSON lines, CSV or CoNLL")
        parser.add_argument(
            "--model", type=Path, help="a file written by `train` (default: the shipped model)"
        )
        parser.add_argument("--set", help="the label set that a CSV's labels belong to")
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")

    def handle(self, *args: Any, files: list[Path], model: Path | None, **options: Any) -> None:
        from apps.analysis.evaluation import evaluate
        from apps.analysis.labeller import Labeller
        from apps.analysis.training.examples import read_examples

        examples = {str(path): read_examples(path, options["set"]) for path in files}
        labeller = Labeller(model_path=model)
        reports = {name: evaluate(labeller, rows) for name, rows in examples.items()}
        if options["json"]:
            nested = {name: as_json(report) for name, report in reports.items()}
            self.stdout.write(json.dumps({"model": labeller.version, "files": nested}, indent=2))
        else:
            self.stdout.write("\n\n".join(f"{name}\n{as_table(report)}" for name, report in reports.items()))


def as_json(report: Report) -> dict[str, Any]:
    """Nested by subset, task and measure."""
    nested: dict[str, Any] = {subset: {} for subset in report}
    for subset, figures in report.items():
        for task, measure, size, score in figures:
            rounded = {name: round(value, 4) for name, value in score._asdict().items()}
            nested[subset].setdefault(task, {})[measure] = {**rounded, "size": size}
    return nested


def as_table(report: Report) -> str:
    rows = [("subset", "task", "measure", "size", "score (95% interval)")]
    for subset, figures in report.items():
        rows += [(subset, task, measure, str(size), str(score)) for task, measure, size, score in figures]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
