from apps.analysis.models import SENTIMENT, LabelSet, Sentiment
from apps.ingest.models import Monitor

CONCERNS = [
    *("side-effect", "ineffective", "rushed", "pharma", "mandatory", "unnecessary"),
    *("political", "conspiracy", "ingredients", "country", "religious"),
]
VACCINE_SETS: dict[str, dict[str, object]] = {
    "stance": {"name": "Stance", "labels": ["anti", "neutral", "pro"]},
    "concerns": {"name": "Concerns", "labels": CONCERNS, "multi": True},
}


def seed(**kwargs: object) -> None:
    LabelSet.objects.get_or_create(slug=SENTIMENT, defaults={"name": "Sentiment", "labels": Sentiment.values})
    for slug, defaults in VACCINE_SETS.items():
        label_set, created = LabelSet.objects.get_or_create(slug=slug, defaults=defaults)
        if created:
            label_set.monitors.set(Monitor.objects.filter(slug__in=["covid-19-vaccines", "immunisation"]))
