"""Rebuild apps/ingest/data/sample.csv, the invented headlines that fill the map on a first start.

python scripts/build_sample.py
"""

import csv
import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from apps.geo import gazetteer
from apps.geo.spelling import fold

SAMPLE = Path(__file__).parent.parent / "apps/ingest/data/sample.csv"
TEMPLATES = tomllib.loads(Path(__file__).with_name("sample_templates.toml").read_text(encoding="utf-8"))
DAYS = 42

NATIONAL = [
    ("Harian Contoh", "hariancontoh.example"),
    ("Kabar Rekaan", "kabarrekaan.example"),
    ("Warta Umpama", "wartaumpama.example"),
    ("Lentera Fiksi", "lenterafiksi.example"),
    ("Sehat Andaikan", "sehatandaikan.example"),
]
REGIONAL = {
    "ID-AC": ("Rekaan Aceh", "aceh.kabarrekaan.example"),
    "ID-SU": ("Contoh Medan Pos", "contohmedanpos.example"),
    "ID-JB": ("Rekaan Jabar", "jabar.kabarrekaan.example"),
    "ID-JT": ("Umpama Jateng", "jateng.wartaumpama.example"),
    "ID-JI": ("Gema Fiksi Surabaya", "gemafiksisurabaya.example"),
    "ID-NT": ("Suara Contoh Kupang", "suaracontohkupang.example"),
    "ID-KI": ("Umpama Kaltim", "kaltim.wartaumpama.example"),
    "ID-SN": ("Pelita Fiksi Makassar", "pelitafiksimakassar.example"),
    "ID-PA": ("Rekaan Papua", "papua.kabarrekaan.example"),
}
# Each is (templates, province, regencies, days since it began, headlines).
OUTBREAKS = [
    ("dengue", "ID-NT", ["Sikka", "Kupang", "Ende", "Flores Timur", "Lembata"], 16, 40),
    ("poisoning", "ID-SN", ["Gowa", "Maros", "Takalar", "Bulukumba"], 10, 22),
]

chance = random.Random(38)
used: set[str] = set()
Row = tuple[str, int, str, str]


def invent(templates: Sequence[str], place: str = "", province: str = "") -> str:
    while True:
        title = re.sub(r"<(.*?)>", lambda m: chance.choice(m[1].split("|")), chance.choice(templates)).format(
            place=place,
            province=province,
            few=chance.randint(2, 7),
            dozens=chance.randint(12, 68),
            hundreds=chance.randint(104, 480),
        )
        if title not in used:
            used.add(title)
            return title


def publish(title: str, days_ago: int, province: str | None) -> Iterator[Row]:
    """One outlet's headline, and now and then the same wire copy in others."""
    first = REGIONAL[province] if province in REGIONAL and chance.random() < 0.6 else chance.choice(NATIONAL)
    others = [outlet for outlet in NATIONAL if outlet != first]
    for outlet in [first, *chance.sample(others, chance.choices([0, 1, 2], [94, 4, 2])[0])]:
        yield title, days_ago, *outlet


def local_news(province: gazetteer.ProvinceInfo) -> Iterator[Row]:
    regencies = [r for r in gazetteer.regencies().values() if r.province == province.code]
    searched = gazetteer.plain_names(province.code)
    places = [r.plain_name for r in regencies if r.plain_name in searched and len(r.plain_name) < 20]
    short = [name for name in searched if " " not in name and fold(name) not in map(fold, places)]
    # News follows people, less than in proportion; the capital and the outbreaks' provinces get extra.
    count = round(2 + 3 * (province.population / 1e6) ** 0.6)
    count += {"ID-JK": 16, "ID-NT": 10, "ID-SN": 6}.get(province.code, 0)
    mood = chance.uniform(-12, 10)
    for _ in range(count):
        tone = chance.choices(["bad", "plain", "good"], [30 + mood, 36, 34 - mood])[0]
        name = chance.choice([province.name, *short[:1]])
        title = invent(TEMPLATES["local"][tone], chance.choice(places), name)
        yield from publish(title, chance.randint(1, DAYS), province.code)


def headlines() -> Iterator[Row]:
    for province in gazetteer.provinces().values():
        yield from local_news(province)
    for subject, code, places, began, count in OUTBREAKS:
        for _ in range(count):
            title = invent(
                TEMPLATES["outbreak"][subject], chance.choice(places), gazetteer.provinces()[code].name
            )
            yield from publish(title, round(chance.triangular(1, began, 3)), code)
    for subject, count in (("national", 54), ("abroad", 10)):
        for _ in range(count):
            # Regional outlets reprint national news too.
            reprinter = chance.choice([None, None, chance.choice(list(REGIONAL))])
            yield from publish(invent(TEMPLATES["unplaced"][subject]), chance.randint(1, DAYS), reprinter)


if __name__ == "__main__":
    with SAMPLE.open("w", encoding="utf-8", newline="") as file:
        rows = sorted(headlines(), key=lambda row: (-row[1], row))
        csv.writer(file, lineterminator="\n").writerows([("title", "days_ago", "outlet", "host"), *rows])
