"""Which labels have been scored on enough examples to be shown to the public."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

# With fewer true test examples, a label's F1 has an interval that covers most of the scale.
FEWEST_TO_SCORE = 10
SCORES = Path(__file__).parents[1] / "model" / "scores.json"


def scored(sizes: Mapping[str, int]) -> list[str]:
    return [label for label, size in sizes.items() if size >= FEWEST_TO_SCORE]


@cache
def scored_as_shipped(slug: str) -> list[str]:
    scores = json.loads(SCORES.read_bytes()) if SCORES.exists() else {}
    return scored(scores.get("label_counts", {}).get(slug, {}))
