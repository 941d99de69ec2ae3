from apps.ingest.models import Monitor

VACCINE_BRANDS = [
    "sinovac",
    "astrazeneca",
    "moderna",
    "pfizer",
    "sinopharm",
    "novavax",
    "sputnik-v",
    "janssen",
    "zifivax",
]
STARTING_MONITORS = [
    {
        "slug": "covid-19-vaccines",
        "name": "Vaksin COVID-19",
        "keywords": "\n".join(["vaksin", "vaksinasi", "covid AND vaksin", *VACCINE_BRANDS]),
        "watched_names": "\n".join(VACCINE_BRANDS),
    },
    {"slug": "immunisation", "name": "Imunisasi", "keywords": "imunisasi"},
    {"slug": "dengue", "name": "Demam berdarah", "keywords": "demam berdarah\ndbd\ndengue"},
    {"slug": "measles", "name": "Campak", "keywords": "campak\nrubela\nrubella"},
    {"slug": "food-poisoning", "name": "Keracunan makanan", "keywords": "keracunan"},
]


def seed(**kwargs: object) -> None:
    if not Monitor.objects.exists():
        Monitor.objects.bulk_create(Monitor(public=True, **fields) for fields in STARTING_MONITORS)
