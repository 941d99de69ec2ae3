from apps.analysis.models import SENTIMENT, LabelSet, Sentiment
from apps.analysis.tasks import analyse_pending, look_up_names
from apps.ingest.models import Monitor
from newsmonitor.background import ANALYSIS, COLLECTION, every

CONCERNS = [
    *("side-effect", "ineffective", "rushed", "pharma", "mandatory", "unnecessary"),
    *("political", "conspiracy", "ingredients", "country", "religious"),
]
VACCINE_SETS: dict[str, dict[str, object]] = {
    "stance": {"name": "Stance", "labels": ["anti", "neutral", "pro"]},
    "concerns": {"name": "Concerns", "labels": CONCERNS, "multi": True},
}


def seed(**kwargs: object) -> None:
    every(1, ANALYSIS, analyse_pending)
    every(5, COLLECTION, look_up_names)
    LabelSet.objects.get_or_create(slug=SENTIMENT, defaults={"name": "Sentiment", "labels": Sentiment.values})
    for slug, defaults in VACCINE_SETS.items():
        label_set, created = LabelSet.objects.get_or_create(slug=slug, defaults=defaults)
        if created:
            label_set.monitors.set(Monitor.objects.filter(slug__in=["covid-19-vaccines", "immunisation"]))
