from apps.analysis.models import learning, topics
from apps.analysis.models.counts import NATION, Count, Departure, Fact
from apps.analysis.models.labels import (
    SENTIMENT,
    STANCE,
    Audit,
    Correction,
    Embedding,
    Label,
    LabelSet,
    Sentiment,
)
from apps.analysis.models.places import Basis, Entity, Placement, ProvinceTag

__all__ = [
    "NATION",
    "SENTIMENT",
    "STANCE",
    "Audit",
    "Basis",
    "Correction",
    "Count",
    "Departure",
    "Embedding",
    "Entity",
    "Fact",
    "Label",
    "LabelSet",
    "Placement",
    "ProvinceTag",
    "Sentiment",
    "learning",
    "topics",
]
