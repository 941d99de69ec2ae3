"""Trying a monitor's keywords on the headlines that are already stored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.ingest import outlets
from apps.ingest.keywords import Matcher
from apps.ingest.models import Headline, Membership, Monitor, Todo
from apps.ingest.store import BATCH, join

PREVIEW_LIMIT = 20_000
EXAMPLES = 15
# Matching ignores accents and the database does not, so titles with such letters are always looked at.
ACCENTED = "[\u00c0-\u1eff]"


@dataclass
class Tally:
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, title: str) -> None:
        self.count += 1
        if len(self.examples) < EXAMPLES:
            self.examples.append(title)


@dataclass
class Preview:
    matching: Tally = field(default_factory=Tally)
    joining: Tally = field(default_factory=Tally)
    excluded: Tally = field(default_factory=Tally)
    leaving: Tally = field(default_factory=Tally)
    partial: bool = False  # Only the newest were looked at.


def preview(draft: Monitor) -> Preview:
    """What `apply` would do with these keywords, which need not be saved."""
    matches, has_keyword = draft.matcher(), Matcher(draft.keywords, language=draft.language)
    counted = Membership.objects.filter(monitor=draft.pk or 0).exclude(off_topic=True, unmatched=True)
    found = _candidates(matches).annotate(member=Exists(counted.filter(headline=OuterRef("pk"))))
    rows = found.order_by("-pk").values_list("title", "member")[:PREVIEW_LIMIT]
    members = _members(draft).order_by("-pk").values_list("headline__title", flat=True)[:PREVIEW_LIMIT]
    result = Preview(partial=PREVIEW_LIMIT in (len(rows), len(members)))
    for title, member in rows:
        if matches(title):
            result.matching.add(title)
            if not member:
                result.joining.add(title)
        elif has_keyword(title):
            result.excluded.add(title)
    for title in members:
        if not matches(title):
            result.leaving.add(title)
    return result


def apply(monitor: Monitor) -> None:
    """Take in what matches, and mark what no longer does as off-topic, until other keywords bring it back.

    Nothing is deleted, and what staff have said of a headline stands.
    """
    matches = monitor.matcher()
    join(monitor, _chosen(_candidates(matches), "title", matches, wanted=True))
    returning = monitor.memberships.filter(off_topic=True, unmatched=True)
    for rows, off_topic in (returning, False), (_members(monitor), True):
        chosen = _chosen(rows, "headline__title", matches, wanted=not off_topic)
        while batch := list(islice(chosen, BATCH)):
            with outlets.sole_writer():
                held = Headline.objects.filter(memberships__in=batch).held()
                Headline.objects.filter(pk__in=list(held.values_list("pk", flat=True))).mark(Todo.RECOUNT)
                rows.filter(pk__in=batch).update(off_topic=off_topic, unmatched=off_topic)


def _candidates(matches: Matcher) -> QuerySet[Headline]:
    """Collected headlines that may hold a keyword."""
    cores = {max((phrase.core for phrase in keyword), key=len) for keyword in matches.keywords}
    real = Membership.objects.filter(headline=OuterRef("pk"), monitor__in=Monitor.objects.real())
    likely = Q(title__iregex="|".join([*map(re.escape, sorted(cores)), ACCENTED]))
    return Headline.objects.filter(likely, Exists(real), file_only=False, merged_into=None)


def _members(monitor: Monitor) -> QuerySet[Membership]:
    """Those that keywords brought in, and that staff have not ruled on."""
    rows = Membership.objects.filter(monitor=monitor.pk or 0, off_topic=False, unmatched=False)
    return rows.filter(headline__file_only=False)


def _chosen(
    rows: QuerySet[Headline] | QuerySet[Membership], title: str, matches: Matcher, *, wanted: bool
) -> Iterator[int]:
    pairs = rows.values_list("pk", title).iterator(BATCH)
    return (pk for pk, text in pairs if matches(text) is wanted)
