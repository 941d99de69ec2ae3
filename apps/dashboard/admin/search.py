"""The admin's search box finds what the dashboard's does, and also headlines that are not counted."""

import re

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Func, OuterRef, Q, QuerySet, Subquery, Value

from apps.analysis.models import Fact
from apps.analysis.wordsearch import Matches, tsquery
from apps.ingest.models import Headline, Membership, Monitor, Todo

# Words are common if so many of the latest facts have them. PostgreSQL misjudges that for a word's start.
COMMON, LATEST = 30, 3000
# Headlines without facts have no index of words, so only the newest of each kind are read.
UNCOUNTED = 5000


class Among(Func):
    """Unlike IN, this has PostgreSQL gather the values first, and never walk the list in hope of a match."""

    template = "%(expressions)s)"
    arg_joiner = " = ANY("
    output_field = BooleanField()


def title_search(rows: QuerySet, text: str, headline_field: str, monitor: Monitor | None) -> QuerySet:
    """`monitor` is the one that the rows are filtered by, which narrows the search too."""
    text = text.strip()[:200]
    if not (query := tsquery(text)):
        return rows.none() if text else rows
    facts = Fact.objects.filter(monitor=monitor) if monitor else Fact.objects.all()
    latest = facts.order_by("-day", "-headline").annotate(found=Matches("words", Value(query)))
    counted: Func
    if sum(latest.values_list("found", flat=True)[:LATEST]) >= COMMON:
        # Walking down the list fills a page long before the index has gathered every match.
        words = Subquery(Fact.objects.filter(headline=OuterRef(headline_field)).values("words")[:1])
        counted = Matches(words, Value(query))
    else:
        matches = facts.filter(Matches("words", Value(query))).values("headline")
        counted = Among(headline_field, ArraySubquery(matches))
    return rows.filter(Q(counted) | Q(**{f"{headline_field}__in": _uncounted(query)}))


def _uncounted(query: str) -> list[int]:
    headlines = Headline.objects.order_by("-pk").values("pk")
    kinds = [
        Membership.objects.filter(off_topic=True).order_by("-headline").values("headline"),
        headlines.filter(todo__gt=Todo.NOTHING),
        headlines.filter(todo__lt=Todo.NOTHING),
    ]
    first, *others = (kind[:UNCOUNTED] for kind in kinds)
    terms = re.findall(r"'(.+?)'(:\*)?", query)
    words = [Q(title__iregex=r"\m" + re.escape(word) + ("" if begins else r"\M")) for word, begins in terms]
    return list(Headline.objects.filter(*words, pk__in=first.union(*others)).values_list("pk", flat=True))
