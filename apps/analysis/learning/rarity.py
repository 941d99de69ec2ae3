"""Which labels have been scored on enough examples to be shown to the public."""

from collections.abc import Mapping

from apps.analysis import shipped_scores

# With fewer true test examples, a label's F1 has an interval that covers most of the scale.
FEWEST_TO_SCORE = 10


def scored(sizes: Mapping[str, int]) -> list[str]:
    return [label for label, size in sizes.items() if size >= FEWEST_TO_SCORE]


def scored_as_shipped(slug: str) -> list[str]:
    return scored(shipped_scores.read().get("label_counts", {}).get(slug, {}))
