"""What benchmarks/label_accuracy.py measured of the shipped model."""

import json
from functools import cache
from typing import Any

from apps.analysis.model.file import SHIPPED

SCORES = SHIPPED.with_name("scores.json")


@cache
def shipped() -> dict[str, Any]:
    return json.loads(SCORES.read_bytes()) if SCORES.exists() else {}
