"""Fill an empty data folder with invented, labelled headlines over four years, to measure speed on.

    NEWSMONITOR_HOME=/tmp/million python benchmarks/generate.py 1000000

Days, outlets, places and words are as skewed as in real news. Labels are drawn by chance, a title's
vector is the sum of a random one for each word, and all rows are counted by the product's own `recount`.
"""

import argparse
import os
import random
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from itertools import accumulate, product

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsmonitor.settings")
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.utils import timezone  # noqa: E402

from apps.analysis.model.runtime import Model  # noqa: E402
from apps.analysis.models import Embedding, Entity, Label, LabelSet, Placement  # noqa: E402
from apps.analysis.recount import recount  # noqa: E402
from apps.geo import gazetteer  # noqa: E402
from apps.ingest import coverage  # noqa: E402
from apps.ingest.models import Headline, Media, Membership, Monitor  # noqa: E402
from newsmonitor import database  # noqa: E402
from newsmonitor.bulk import copy_rows  # noqa: E402
from newsmonitor.progress import progress  # noqa: E402

DAYS, OUTLETS, THEMES, BATCH = 1461, 2000, 150, 10_000
# A monitor's share of the headlines, and the words that they are about.
SUBJECTS = {
    "covid-19-vaccines": (
        88,
        ["Vaksin", "Vaksinasi", "Vaksin Covid-19", "Booster", "Sinovac", "AstraZeneca"],
    ),
    "immunisation": (3, ["Imunisasi", "Imunisasi Polio"]),
    "dengue": (4, ["DBD", "Demam Berdarah"]),
    "measles": (1, ["Campak", "Rubela"]),
    "food-poisoning": (4, ["Keracunan", "Keracunan Makanan"]),
}
VERBS = {
    "negative": "Menipis Ditolak Tertunda Dikeluhkan Melonjak Langka Diprotes Terhambat Kedaluwarsa",
    "neutral": "Dijadwalkan Dibahas Dipantau Didata Ditinjau Dijelaskan Berlanjut Dimulai Diumumkan",
    "positive": "Tercapai Dipercepat Diapresiasi Lancar Tuntas Disambut Membaik Sukses Diperluas",
}
COMMON = (
    "Warga dan untuk Kasus Anak Dinkes Dosis Lansia Ini Ribuan Hari Siswa Puskesmas Stok Target Pemerintah "
    "Sekolah Capaian Jadwal Lokasi Syarat Guru Nakes Pasien Desa Bupati Gubernur Polres Persen Gratis Massal "
    "Kedua Pekan Data Baru Usai Hingga Belum Sudah Jelang Lebaran Pedagang Pasar Rumah Sakit Efek Samping "
    "Balita Posyandu Banjir Hoaks Anggaran Relawan Santri Buruh Pelajar Antrean Distribusi Sertifikat "
    "Ambulans"
)
SYLLABLES = "ba ka ra ma ta sa la na pa ri si mi ku tu lu ng an ar un do we jo ge"
ORGANISATIONS = ["Kemenkes", "BPOM", "IDI", "MUI", "WHO", "Bio Farma", "DPR", "Satgas"]
ABROAD = ["India", "Malaysia", "Jepang", "Inggris", "Brasil", "Australia"]
COLUMNS = {
    Headline: "id title url media_id published_on language story file_only todo",
    Membership: "headline_id monitor_id",
    Label: "headline_id set_id model_values confidence version",
    Entity: "headline_id start end kind name province_id regency_id foreign",
    Placement: "headline_id foreign",
    Embedding: "headline_id encoder vector",
}

MODEL = Model.load()

dice = random.Random(0)


@cache
def word_vector(word: str) -> np.ndarray:
    return np.random.default_rng(list(word.encode())).standard_normal(MODEL.width, np.float32)


class Urn:
    """Draws by weight; without weights, by Zipf's law."""

    def __init__(self, items, weights=None):
        self.items = list(items)
        self.totals = list(accumulate(weights or (1 / rank for rank in range(3, len(self.items) + 3))))

    def draw(self, k):
        return dice.choices(self.items, cum_weights=self.totals, k=k)

    def one(self):
        return self.draw(1)[0]


class Newsroom:
    def __init__(self):
        made_up = ["".join(parts).title() for parts in product(SYLLABLES.split(), repeat=3)]
        made_up += [word + ending for word in made_up for ending in ("kan", "nya")]
        dice.shuffle(made_up)
        self.words, self.names = Urn(COMMON.split() + made_up), Urn(made_up[-5000:])
        self.themes = Urn(dice.sample(made_up[200:-5000], 5) for _ in range(THEMES))
        provinces = gazetteer.provinces().values()
        self.provinces = Urn(provinces, [province.population for province in provinces])
        regencies = defaultdict(list)
        for regency in gazetteer.regencies().values():
            regencies[regency.province].append(regency)
        self.regencies = {code: Urn(some) for code, some in regencies.items()}
        self.subjects = Urn(SUBJECTS, [share for share, _words in SUBJECTS.values()])
        self.monitors = {monitor.slug: monitor for monitor in Monitor.objects.filter(slug__in=SUBJECTS)}
        self.tones = Urn(VERBS, [27, 43, 30])
        self.stances = Urn(["neutral", "pro", "anti"], [55, 40, 5])
        self.concerns = Urn(LabelSet.objects.get(slug="concerns").labels)
        levels = Urn(
            ["factual", "administrative", "unverified", "government", "unknown"], [40, 15, 30, 5, 10]
        )
        self.outlets = Urn(
            Media.objects.bulk_create(
                Media(
                    host=f"kabar{name.lower()}.example",
                    name=f"Kabar {name}",
                    listed_level=levels.one(),
                    province_id=self.provinces.one().code if rank > 20 and dice.random() < 0.6 else None,
                )
                for rank, name in enumerate(list(dict.fromkeys(made_up))[:OUTLETS])
            )
        )

    def place(self):
        if dice.random() < 0.04:
            return self.names.one(), "PLACE", None, None, False
        province = self.provinces.one()
        if dice.random() < 0.35:
            return province.name, "PLACE", province.code, None, False
        regency = self.regencies[province.code].one()
        return regency.plain_name, "PLACE", province.code, regency.code, False

    def story(self):
        """A title, its names with their spans, its labels and its monitors."""
        slug, tone, luck = self.subjects.one(), self.tones.one(), dice.random()
        names = [self.place() for _ in range((luck < 0.5) + (luck < 0.06) + (luck < 0.01))]
        if luck > 0.93:
            names.append((dice.choice(ABROAD), "PLACE", None, None, True))
        if dice.random() < 0.3:
            names.append((dice.choice(ORGANISATIONS), "ORGANISATION", None, None, False))
        if dice.random() < 0.2:
            names.append((self.names.one(), "PERSON", None, None, False))
        start = [*self.words.draw(2), dice.choice(SUBJECTS[slug][1]), dice.choice(VERBS[tone].split())]
        title, entities = " ".join(start), []
        for name, kind, *where in names:
            title += " di " if kind == "PLACE" else ", Kata "
            entities.append((len(title), len(title) + len(name), kind, gazetteer.fold(name), *where))
            title += name
        theme = dice.sample(self.themes.one(), 3) if dice.random() < 0.7 else self.words.draw(3)
        title += ", " + " ".join(theme + self.words.draw(dice.randint(0, 2)))
        slugs = {slug, "immunisation"} if dice.random() < 0.03 else {slug}
        labels = {"sentiment": [tone]}
        if slugs & {"covid-19-vaccines", "immunisation"}:
            labels["stance"] = [self.stances.one()]
            labels["concerns"] = self.concerns.draw(dice.random() < 0.15)
        return title, entities, labels, [self.monitors[slug].pk for slug in slugs], luck > 0.93

    def write(self, first_id, days):
        rows, last_day = defaultdict(list), None
        for pk, day in enumerate(days, first_id):
            if day != last_day or dice.random() > 0.15:  # Otherwise another outlet runs the same story.
                (title, entities, labels, monitors, foreign), story = self.story(), dice.getrandbits(48)
                vector = sum(map(word_vector, title.replace(",", "").split()))
                vector = np.rint(vector * (127 / np.linalg.norm(vector))).astype(np.int8).tobytes()
            outlet, last_day = self.outlets.one(), day
            url = f"https://{outlet.host}/{pk}/{'-'.join(title.lower().replace(',', '').split()[:8])}"
            rows[Headline].append((pk, title, url, outlet.pk, day, "id", story, False, 0))
            rows[Membership] += [(pk, monitor) for monitor in monitors]
            rows[Label] += [
                (pk, *label, 1 - 0.6 * dice.random() ** 3, "generated") for label in labels.items()
            ]
            rows[Entity] += [(pk, *entity) for entity in entities]
            rows[Placement].append((pk, foreign))
            rows[Embedding].append((pk, MODEL.encoder, vector))
        for model, columns in COLUMNS.items():
            copy_rows(model, columns.split(), rows[model])


def calendar(last: date) -> Urn:
    """Quiet weekends, waves of interest, and a few days on which collection failed."""
    days = [last - timedelta(back) for back in range(DAYS) if back < 30 or back % 211 > 1]
    waves = [(dice.choice(days), dice.uniform(1, 6), dice.uniform(5, 60)) for _ in range(10)]
    weights = [
        (0.6 if day.weekday() > 4 else 1)
        * (1 + sum(height / (1 + ((day - peak).days / width) ** 2) for peak, height, width in waves))
        for day in days
    ]
    return Urn(days, weights)


def generate(size: int) -> None:
    newsroom, collected = Newsroom(), calendar(timezone.localdate() - timedelta(1))
    days = sorted(collected.draw(size))
    with connection.cursor() as cursor, progress("Generating", size) as advance:
        # The rows are sound by construction, and checking their foreign keys would take most of the time.
        cursor.execute("SET session_replication_role = replica; SET synchronous_commit = off")
        for done in range(0, size, BATCH):
            batch = days[done : done + BATCH]
            with transaction.atomic():
                newsroom.write(done + 1, batch)
                if (done // BATCH).bit_count() <= 1:
                    cursor.execute("ANALYZE")
                recount(range(done + 1, done + len(batch) + 1))
            advance(len(batch))
        cursor.execute("SELECT setval(pg_get_serial_sequence('ingest_headline', 'id'), %s)", [size])
        cursor.execute(
            "INSERT INTO ingest_headlinekey (hash, headline_id)"
            " SELECT md5(url)::uuid, id FROM ingest_headline ORDER BY 1"
        )
        for monitor in newsroom.monitors.values():
            coverage.record(monitor, "file", collected.items, "complete")
        Monitor.objects.update(interval=None)
        cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("size", type=int, help="how many headlines")
    size = parser.parse_args().size
    with database.ready():
        if Headline.objects.exists():
            parser.error("this data folder already has headlines. Set NEWSMONITOR_HOME to a new one.")
        generate(size)
