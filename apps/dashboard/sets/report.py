"""A trained model's scores, laid out for its set's page."""

from typing import Any

from django.utils.translation import gettext as _

from apps.analysis import audit
from apps.analysis.learning import adoption
from apps.analysis.models import LabelSet
from apps.analysis.models.learning import Head

# The plot's frame within the learning curve's picture.
LEFT, RIGHT, TOP, BOTTOM = 40, 400, 10, 160


def describe(label_set: LabelSet, head: Head, current: Head | None, encoder: str) -> dict[str, Any]:
    found, known = head.report, dict(label_set.choices)
    new, old = found.get("new", {}), found.get("current", {})
    names = [known.get(label, label) for label in found["labels"]]
    usable = head.encoder == encoder
    return found | {
        "head": head,
        "usable": usable,
        "fitted_size": sum(found["origins"].values()),
        "safe": adoption.safe(head, current),
        "verdict": _verdict(head, current) if usable else _("It was fitted on another encoder. Train again."),
        "rival": adoption.answerer(label_set, Head(pk=head.rival) if head.rival else None),
        "rows": [
            {
                "name": name,
                "fitted": found["fitted"].get(label, 0),
                "tested": found["tested"].get(label, 0),
                "new": new.get("labels", {}).get(label),
                "current": old.get("labels", {}).get(label),
            }
            for label, name in zip(found["labels"], names, strict=True)
        ],
        "matrix": new
        and {
            "label_set": label_set,
            "columns": audit.columns(names, multi=label_set.multi),
            "rows": list(zip(names, new["confusion"], strict=True)),
        },
        "plot": new and _plot(found["curve"], old.get("f1")),
    }


def _verdict(head: Head, current: Head | None) -> str:
    found = head.report
    if head == current:
        return _("This model is in use.")
    if not found["size"]:
        return _("It has no score: only staff's labels and files that people labelled are scored on.")
    if head.rival != (current and current.pk):
        return _("Another model has been put to use since this one was scored. Train again to compare them.")
    if "current" not in found:
        return _("No model answers this set yet.")
    if "better" not in found:
        return _("Too few examples are held out to compare it with the model in use.")
    if found["better"]:
        return _("It scores better than the model in use.")
    return _("It scores no better than the model in use.")


def _plot(curve: list[tuple[int, list[float]]], level: list[float] | None) -> dict[str, Any]:
    """Sizes double from each point to the next, so the points are evenly spaced."""

    def height(score: float) -> int:
        return round(BOTTOM - score * (BOTTOM - TOP))

    step = (RIGHT - LEFT) / len(curve)
    return {
        "grid": [(score, height(score)) for score in (0, 0.25, 0.5, 0.75, 1)],
        "level": level and height(level[0]),
        "points": [
            {"size": size, "score": score[0], "x": round(LEFT + step * (n + 0.5))}
            | dict(zip(("y", "low", "high"), map(height, score), strict=True))
            for n, (size, score) in enumerate(curve)
        ],
    }
