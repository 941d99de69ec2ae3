from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.analysis.analyse import analyse, relabel_all
from apps.analysis.management.options import add_engine, chosen_labeller
from apps.ingest.models import Headline, Todo
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Label, place and count the headlines that are pending."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--all", action="store_true", help="label everything again; corrections stay")
        add_engine(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        labeller = chosen_labeller(options)
        total = (Headline.objects.all() if options["all"] else Headline.objects.pending()).count()
        with progress("Analysing", total) as advance:
            if options["all"]:
                relabel_all(labeller, advance)
            analyse(labeller, advance)
        self.stdout.write(f"Analysed {total:,} headlines.")
        if failed := Headline.objects.filter(todo=Todo.FAILED).count():
            self.stderr.write(f"{failed:,} could not be labelled; --all tries them again.")
