from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.analysis.models import Fact
from apps.analysis.models.topics import FEWEST, Topic
from apps.analysis.topics.survey import survey
from apps.ingest.models import Headline, Monitor
from newsmonitor.errors import UserError
from newsmonitor.progress import progress


class Command(BaseCommand):
    help = "Find a monitor's topics, and list them. Staff's names, merges and hidden topics stay."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--monitor", required=True, metavar="SLUG")

    def handle(self, *, monitor: str, **options: Any) -> None:
        if not (chosen := Monitor.objects.filter(slug=monitor).first()):
            known = ", ".join(Monitor.objects.values_list("slug", flat=True)) or "none"
            raise UserError(f"There is no monitor {monitor!r}. Choose from: {known}.")
        if waiting := Headline.objects.pending().filter(memberships__monitor=chosen).count():
            self.stderr.write(f"{waiting:,} headlines still wait for `newsmonitor analyse` or the workers.")
        facts = Fact.objects.filter(monitor=chosen)
        with progress("Finding topics", facts.count()) as advance:
            made = survey(chosen, advance)
        if not made.enough:
            self.stdout.write(
                f"{monitor} has too few headlines for topics: {made.headlines:,} are labelled, "
                f"and it takes {FEWEST} with different titles."
            )
            return
        topics = list(Topic.objects.filter(monitor=chosen).heads().with_total().order_by("-total", "pk"))
        for topic in topics:
            self.stdout.write(f"{topic.total:>8,}  {topic.name}{' (hidden)' * topic.hidden}")
        held = sum(topic.total for topic in topics)
        self.stdout.write(f"{monitor}: {len(topics):,} topics hold {held:,} of {made.headlines:,} headlines.")
        if other := facts.exclude(headline__embedding__encoder=made.encoder).count():
            self.stderr.write(f"{other:,} were read by another model, and need `newsmonitor analyse --all`.")
