"""Runs without `django.setup()`, so that the first line is quick: import no database models here."""

import json
import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand

from apps.analysis.management.options import add_engine, add_model, chosen_labeller
from apps.analysis.streaming import line_batches, overlapped
from newsmonitor.errors import UserError


class Command(BaseCommand):
    help = "Label texts without the database: one text a line in, one JSON object a line out, in order."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="UTF-8 text (default: standard input)")
        add_model(parser)
        add_engine(parser)

    def handle(self, *args: Any, file: str, language: str, **options: Any) -> None:
        labeller = chosen_labeller(options)

        def answer(titles: list[str]) -> str:
            results = labeller.label(titles, [language] * len(titles))
            return "".join(f"{json.dumps(labeller.record(each))}\n" for each in results)

        with self.open(file) as source:
            try:
                for lines in overlapped(answer, line_batches(source)):
                    self.stdout.write(lines)
                    self.stdout.flush()
            except BrokenPipeError:
                # The reader has had enough, as `head` does. This keeps the flush at exit from failing too.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def open(self, file: str) -> BinaryIO:
        try:
            if file == "-":
                return open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
            return Path(file).open("rb", buffering=0)
        except OSError as error:
            raise UserError(f"Cannot read {file}: {error.strerror}.") from error
