"""The admin's search box finds what the dashboard's does, and also headlines that are not counted."""

import re

from django.db.models import OuterRef, Q, QuerySet, Subquery, Value

from apps.analysis.models import Fact
from apps.analysis.wordsearch import Matches, tsquery
from apps.ingest.models import Headline, Membership, Monitor, Todo

# Words are common if so many of the latest facts have them. PostgreSQL misjudges that for a word's start.
COMMON, LATEST = 30, 3000
# Headlines without facts have no index of words, so only the newest of each kind are read.
UNCOUNTED = 5000


def title_search(rows: QuerySet, text: str, headline_field: str, monitor: Monitor | None) -> QuerySet:
    """`monitor` is the one that the rows are filtered by, which narrows the search too."""
    text = text.strip()[:200]
    if not (query := tsquery(text)):
        return rows.none() if text else rows
    facts = Fact.objects.filter(monitor=monitor) if monitor else Fact.objects.all()
    latest = facts.order_by("-day", "-headline").annotate(found=Matches("words", Value(query)))
    uncounted = _uncounted(text)
    if sum(latest.values_list("found", flat=True)[:LATEST]) >= COMMON:
        # Walking down the list fills a page long before the index has gathered every match.
        words = Subquery(Fact.objects.filter(headline=OuterRef(headline_field)).values("words")[:1])
        return rows.filter(Q(Matches(words, Value(query))) | Q(**{f"{headline_field}__in": uncounted}))
    counted = facts.filter(Matches("words", Value(query))).values("headline")
    found = counted.union(Headline.objects.filter(pk__in=uncounted).values("pk"))
    return rows.filter(**{f"{headline_field}__in": found})


def _uncounted(text: str) -> list[int]:
    headlines = Headline.objects.order_by("-pk").values("pk")
    kinds = [
        Membership.objects.filter(off_topic=True).order_by("-headline").values("headline"),
        headlines.filter(todo__gt=Todo.NOTHING),
        headlines.filter(todo__lt=Todo.NOTHING),
    ]
    first, *others = (kind[:UNCOUNTED] for kind in kinds)
    words = [Q(title__iregex=rf"\m{word}") for word in re.findall(r"[^\W_]+", text)]
    found = Headline.objects.filter(*words, pk__in=first.union(*others))
    return list(found.values_list("pk", flat=True)) if words else []
