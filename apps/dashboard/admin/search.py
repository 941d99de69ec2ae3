"""The admin's search box finds what the dashboard's does, and also headlines that are not counted."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Value
from django.db.models.expressions import RawSQL

from apps.analysis import wordsearch
from apps.analysis.models import Fact
from apps.ingest.models import Headline, Membership, Todo

FEW = 5000
# Headlines without facts have no index of words, so only the newest of each kind are read.
UNCOUNTED = 2000


def title_search(rows: QuerySet, text: str, headline_field: str) -> QuerySet:
    if not text.strip():
        return rows
    if not (query := wordsearch.tsquery(text[:200])):
        return rows.none()
    facts = Fact.objects.filter(wordsearch.Matches("words", Value(query)))
    some = list(facts.values_list("headline", flat=True)[:FEW])
    found = Q(**{f"{headline_field}__in": some + _uncounted(query)})
    if len(some) == FEW:  # So common that walking the list finds a page sooner than gathering them all.
        found |= Q(Exists(facts.filter(headline=OuterRef(headline_field))))
    return rows.filter(found)


def _uncounted(query: str) -> list[int]:
    headlines = Headline.objects.order_by("-pk").values("pk")
    off_topic = Membership.objects.filter(off_topic=True).order_by("-headline").values("headline")
    kinds = [headlines.filter(todo__gt=Todo.NOTHING), headlines.filter(todo__lt=Todo.NOTHING)]
    ids = (
        off_topic[:UNCOUNTED].union(*(kind[:UNCOUNTED] for kind in kinds)).values_list("headline", flat=True)
    )
    words = RawSQL(wordsearch.words_sql("title"), [])
    matching = Headline.objects.filter(wordsearch.Matches(words, Value(query)), pk__in=list(ids))
    return list(matching.values_list("pk", flat=True))
