"""The shipped model's scores, worded for the method page."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.analysis import shipped_scores

TASKS = {
    "sentiment": _("Sentiment"),
    "provinces": _("Provinces"),
    "entities": _("Names of places, people and organisations"),
    "stance": _("Stance"),
    "concerns": _("Concerns"),
}
TEST_SETS = {
    "test.jsonl": _("Indonesian news on all subjects"),
    "test-health.jsonl": _("Health news, and news from outside Java"),
    "cnbc-headlines": _("Market news from CNBC Indonesia"),
    "semeval-headlines": _("News in English (SemEval-2007)"),
}


def rows() -> list[dict[str, Any]]:
    return [
        row | {"name": TASKS[row["task"]], "set": TEST_SETS[row["set"]]}
        for row in shipped_scores.read().get("scores", [])
    ]
