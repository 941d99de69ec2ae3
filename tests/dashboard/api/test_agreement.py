"""Every endpoint agrees with a plain count, under random filters, imports and corrections."""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

from apps.analysis.corrections import MARKED, correct, off_topic
from apps.analysis.recount import forget, recount
from apps.geo import gazetteer
from apps.ingest.models import Media
from tests import factories as make

PROVINCES = ["ID-JB", "ID-JI", "ID-BA", "ID-AC"]
REGENCIES = ["32.04", "32.73", "35.78", "51.71"]
TONES = ["negative", "neutral", "positive"]
WORDS = ["banjir", "vaksin", "vaksinasi", "warga"]
LABELS = ["stance:anti", "stance:pro", "concerns:rushed", "concerns:pharma"]
MONITORS = ["immunisation", "covid-19-vaccines"]
OUTLETS = {"kabar.example": None, "warta.example": None, "radar.example": "ID-JI"}
LEVELS = ["factual", "unverified", "unknown"]


def province(code):
    return code if code.startswith("ID-") else gazetteer.regencies()[code].province


@dataclass
class Known:
    """A headline as the test knows it, without the database."""

    words: list
    day: date | None
    tone: str
    places: list
    foreign: bool
    host: str | None
    language: str
    story: int
    labels: set
    monitors: set
    staff_places: list | None = None
    id: int = field(init=False)

    def tags(self):
        tags = {province(code): "named" for code in self.places}
        if self.staff_places is not None:
            return {code: tags.get(code, "staff") for code in self.staff_places}
        return tags or {code: "outlet" for code in [OUTLETS.get(self.host)] if code}

    def regencies(self, asked):
        named = set(self.places) & set(asked.get("regency", REGENCIES))
        counting = self.tagged(asked)
        return {code for code in named if province(code) in counting}

    def tagged(self, asked, *, anywhere=False):
        codes = {
            code for code, basis in self.tags().items() if basis in asked.get("basis", ["named", "staff"])
        }
        return codes if anywhere else codes & set(asked.get("province", PROVINCES))

    def provinces(self, asked):
        return set(map(province, self.regencies(asked))) if "regency" in asked else self.tagged(asked)


class World:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.rows = []
        self.levels = {host: self.dice.choice(LEVELS) for host in OUTLETS}
        self.outlets = {
            host: make.outlet(host, province_id=home, listed_level=self.levels[host])
            for host, home in OUTLETS.items()
        }

    def some(self, choices, least=1, most=2):
        return self.dice.sample(list(choices), self.dice.randint(least, most))

    def day(self):
        return date(2023, 12, 20) + timedelta(self.dice.randrange(90))

    def add(self):
        dice, places = self.dice, self.some(PROVINCES + REGENCIES, 0, 3)
        labels = {dice.choice(LABELS[:2]), *self.some(LABELS[2:], 0)}
        row = Known(
            *(self.some(WORDS), self.day() if dice.random() < 0.9 else None, dice.choice(TONES), places),
            *(not places and dice.random() < 0.3, dice.choice([None, *OUTLETS]), dice.choice(["id", "en"])),
            *(dice.randrange(20), labels, set(self.some(MONITORS))),
        )
        answers = {
            slug: [label.partition(":")[2] for label in labels if label.startswith(slug)]
            for slug in ("stance", "concerns")
        }
        row.id = make.labelled(
            *(" ".join(row.words).title(), row.tone, places, row.foreign),
            labels=answers,
            monitors=row.monitors,
            day=row.day,
            media=self.outlets.get(row.host),
            language=row.language,
            story=row.story,
        ).pk
        self.rows.append(row)

    def change(self):
        row, kind = self.dice.choice(self.rows), self.dice.randrange(7)
        if kind < 2:
            row.tone = self.dice.choice(TONES)
            correct([row.id], None, {"sentiment": [row.tone]})
        elif kind < 4:
            row.staff_places = self.dice.choice([None, self.some(PROVINCES, 0), self.some(PROVINCES)])
            correct([row.id], None, {"provinces": row.staff_places})
        elif kind == 4 and row.monitors:
            correct([row.id], None, {off_topic(slug := min(row.monitors)): MARKED})
            row.monitors.remove(slug)
        elif kind == 5:
            forget([row.id])
            self.rows.remove(row)
        elif row.host:
            self.levels[row.host] = self.dice.choice(LEVELS)
            Media.objects.filter(host=row.host).update(staff_level=self.levels[row.host])
            recount([other.id for other in self.rows if other.host == row.host])

    def question(self):
        first, last = sorted([self.day(), self.day()])
        choices = {
            "province": self.some(PROVINCES),
            "regency": self.some(REGENCIES, most=3),
            "sentiment": self.some(TONES),
            "credibility": self.some(LEVELS),
            "basis": self.some(["named", "staff", "outlet"], most=3),
            "foreign": self.dice.random() < 0.3,
            "placed": self.dice.random() < 0.5,
            "media": self.some(OUTLETS),
            "language": self.some(["id", "en"], most=1),
            "label": self.some(LABELS),
            "q": self.dice.choice(WORDS),
        }
        names = self.some([*choices, "province", "basis"], 0, 3) + self.some(["from", "to"], 0)
        choices |= {"from": first, "to": last}
        return {"monitor": self.dice.choice(MONITORS)} | {name: choices[name] for name in names}

    def select(self, asked):
        tests = {
            "monitor": lambda row, slug: slug in row.monitors,
            "from": lambda row, day: row.day and row.day >= day,
            "to": lambda row, day: row.day and row.day <= day,
            "province": lambda row, _: row.provinces(asked),
            "regency": lambda row, _: row.provinces(asked),
            "sentiment": lambda row, tones: row.tone in tones,
            "credibility": lambda row, levels: self.levels.get(row.host, "unknown") in levels,
            "basis": lambda row, _: True,
            "foreign": lambda row, wanted: (row.foreign and not row.tags()) == wanted,
            "placed": lambda row, wanted: bool(row.tagged(asked, anywhere=True)) == wanted,
            "media": lambda row, hosts: row.host in hosts,
            "language": lambda row, codes: row.language in codes,
            "label": lambda row, labels: all(
                any(other[:6] == label[:6] and other in row.labels for other in labels) for label in labels
            ),
            "q": lambda row, text: any(word.startswith(text) for word in row.words),
        }
        rows = [row for row in self.rows if row.monitors]
        rows = [row for row in rows if all(tests[name](row, value) for name, value in asked.items())]
        return sorted(rows, key=lambda row: (row.day or date.min, row.id), reverse=True)


def tones(rows, key):
    return Counter((value, row.tone) for row in rows for value in key(row))


def reported(results, key):
    assert all(row["headlines"] == sum(row[tone] for tone in TONES) for row in results)
    return +Counter({(row[key], tone): row[tone] for row in results for tone in TONES})


def check(api, world):
    asked = world.question()
    rows, interval = world.select(asked), world.dice.choice(["day", "week", "month"])

    def start(row):
        back = row.day and {"day": 0, "week": row.day.weekday(), "month": row.day.day - 1}[interval]
        return [str(row.day - timedelta(back))] if row.day else []

    figures = api.read("map/", **asked)
    assert reported([figures["total"] | {"all": 0}], "all") == tones(rows, lambda row: [0]), asked
    assert reported(figures["provinces"], "code") == tones(rows, lambda row: row.provinces(asked)), asked
    assert figures["unplaced"] == sum(not row.provinces(asked) for row in rows), asked
    periods = api.read("timeline/", interval=interval, **asked)["periods"]
    assert reported(periods, "start") == tones(rows, start), asked
    cells = Counter((day, code) for row in rows for day in start(row) for code in row.provinces(asked))
    assert api.read("peak/", interval=interval, **asked)["headlines"] == max(cells.values(), default=0), asked
    regencies = api.read("regencies/", **asked)["results"]
    assert reported(regencies, "code") == tones(rows, lambda row: row.regencies(asked)), asked

    if world.dice.random() < 0.3:
        del asked["monitor"]
        rows = world.select(asked)
    outlets = api.read("media/", **asked)["results"]
    assert reported(outlets, "host") == tones(rows, lambda row: filter(None, [row.host])), asked
    assert api.ids(limit=11, **asked) == [row.id for row in rows], asked
    exported = csv.DictReader(io.StringIO(api.csv(**asked).removeprefix("\ufeff")))
    assert [(int(row["id"]), row["sentiment"], set(row["provinces"].split())) for row in exported] == [
        (row.id, row.tone, row.tagged(asked, anywhere=True)) for row in rows
    ], asked
    stories = api.read("headlines/", fold="story", **asked)["results"]
    copies = Counter(row.story for row in rows)
    assert sorted((row["story"], row["copies"]) for row in stories) == sorted(copies.items()), asked


@pytest.mark.parametrize("seed", range(3))
def test_every_endpoint_agrees_with_a_plain_count(api, seed):
    world = World(seed)
    for _round in range(3):
        for _ in range(15):
            world.add()
        for _ in range(10):
            world.change()
        for _ in range(6):
            check(api, world)
