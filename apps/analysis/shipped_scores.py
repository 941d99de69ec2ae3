"""What benchmarks/label_accuracy.py measured of the shipped model. Reading it loads no model."""

import json
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).parent / "model" / "scores.json"


@cache
def read() -> dict[str, Any]:
    return json.loads(FILE.read_bytes()) if FILE.exists() else {}
