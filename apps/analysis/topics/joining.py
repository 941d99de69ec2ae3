"""What a fact takes from its headline's vector: a sketch, and the topic that it joins."""

from collections.abc import Collection

import numpy as np

from apps.analysis.models import Embedding
from apps.analysis.topics.vectors import sketch


def sketches(ids: Collection[int]) -> dict[int, str]:
    rows = Embedding.objects.filter(pk__in=ids).values_list("pk", "vector")
    return {pk: sketch(np.frombuffer(vector, np.int8)) for pk, vector in rows}


def topics(ids: Collection[int]) -> dict[tuple[int, int], int]:
    """By headline and monitor."""
    return {}
