import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from apps.analysis.evaluation import Figure, evaluate
from apps.analysis.management.options import add_engine, add_model, aligned, chosen_labeller
from apps.analysis.training.examples import read_examples
from apps.analysis.training.staff import read_staff
from newsmonitor.errors import UserError

Report = dict[str, list[Figure]]


class Command(BaseCommand):
    help = "Score a model on labelled files or on staff's labels, by subset, with sizes and 95% intervals."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="JSON lines, CSV or CoNLL")
        parser.add_argument("--staff", action="store_true", help="staff's labels that training never sees")
        parser.add_argument(
            "--set", help="the label set that a CSV's labels belong to, or to take from staff"
        )
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        add_model(parser)
        add_engine(parser)

    def handle(self, *args: Any, files: list[Path], language: str, **options: Any) -> None:
        if not files and not options["staff"]:
            raise UserError("Give labelled files or --staff.")
        examples = {
            str(path): [replace(row, language=language) for row in read_examples(path, options["set"])]
            for path in files
        }
        if options["staff"]:
            examples["--staff"] = read_staff(options["set"], held_out=True)
        labeller = chosen_labeller(options)
        reports = {name: evaluate(labeller, rows) for name, rows in examples.items()}
        if options["json"]:
            nested = {name: as_json(report) for name, report in reports.items()}
            whole = {"model": labeller.version, "engine": options["engine"], "files": nested}
            self.stdout.write(json.dumps(whole, indent=2))
        else:
            self.stdout.write("\n\n".join(f"{name}\n{as_table(report)}" for name, report in reports.items()))


def as_json(report: Report) -> dict[str, Any]:
    """Nested by subset, task and measure."""
    nested: dict[str, Any] = {subset: {} for subset in report}
    for subset, figures in report.items():
        for task, measure, size, score in figures:
            nested[subset].setdefault(task, {})[measure] = {**score.rounded(), "size": size}
    return nested


def as_table(report: Report) -> str:
    rows = [("subset", "task", "measure", "size", "score (95% interval)")]
    for subset, figures in report.items():
        rows += [(subset, task, measure, str(size), str(score)) for task, measure, size, score in figures]
    return aligned(rows)
