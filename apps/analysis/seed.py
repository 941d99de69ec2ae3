from django.utils.translation import gettext_noop

from apps.analysis.models import SENTIMENT, LabelSet, Sentiment
from apps.analysis.tasks import analyse_pending, learn, look_up_names
from apps.analysis.topics.tasks import survey_due
from apps.ingest.models import Monitor
from newsmonitor.background import ANALYSIS, COLLECTION, every

STANCES = {"anti": gettext_noop("anti"), "neutral": gettext_noop("neutral"), "pro": gettext_noop("pro")}
CONCERNS = {
    "side-effect": gettext_noop("side effects"),
    "ineffective": gettext_noop("ineffective"),
    "rushed": gettext_noop("rushed or untested"),
    "pharma": gettext_noop("makers' motives"),
    "mandatory": gettext_noop("compulsion"),
    "unnecessary": gettext_noop("unnecessary"),
    "political": gettext_noop("politics"),
    "conspiracy": gettext_noop("conspiracy"),
    "ingredients": gettext_noop("ingredients"),
    "country": gettext_noop("country of origin"),
    "religious": gettext_noop("religion"),
}
VACCINE_SETS: dict[str, dict[str, object]] = {
    "stance": {"name": gettext_noop("Stance"), "labels": list(STANCES), "names": STANCES},
    "concerns": {
        "name": gettext_noop("Concerns"),
        "labels": list(CONCERNS),
        "names": CONCERNS,
        "multi": True,
    },
}


def seed(**kwargs: object) -> None:
    every(1, ANALYSIS, analyse_pending)
    every(1, ANALYSIS, learn)
    every(2, ANALYSIS, survey_due)
    every(5, COLLECTION, look_up_names)
    LabelSet.objects.get_or_create(slug=SENTIMENT, defaults={"name": "Sentiment", "labels": Sentiment.values})
    for slug, defaults in VACCINE_SETS.items():
        label_set, created = LabelSet.objects.update_or_create(slug=slug, defaults=defaults)
        if created:
            label_set.monitors.set(Monitor.objects.filter(slug__in=["covid-19-vaccines", "immunisation"]))
