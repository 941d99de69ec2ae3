"""Indonesia's provinces and regencies, and every name we know for a place. Read from data/ on first use."""

import csv
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from apps.geo.spelling import fold, folded

DATA = Path(__file__).parent / "data"


class ProvinceInfo(NamedTuple):
    code: str
    name: str
    name_en: str
    population: int


class RegencyInfo(NamedTuple):
    code: str
    name: str
    province: str

    @property
    def plain_name(self) -> str:
        """The name without its leading "Kabupaten" or "Kota"."""
        return self.name.partition(" ")[2]


class Location(NamedTuple):
    province: str
    regency: str | None = None


class Sort(Enum):
    AREA = auto()  # a province, regency or city, by any of its names
    LANDMARK = auto()  # a town, neighbourhood, island, mountain, road or building that makes the news
    INSTITUTION = auto()  # a campus, hospital or regional body
    DISTRICT = auto()
    VILLAGE = auto()
    WIDE = auto()  # Indonesian, but in no one province
    ABROAD = auto()
    FOREIGN_CITY = auto()  # known only from a long list, so often also a word or a person
    LOOKALIKE = auto()  # holds a place's name and is none: nasi padang, Bali United
    SETTLED = auto()  # decided for one title, by staff or by the name next to it


class Entry(NamedTuple):
    """What a name stands for. An area's, landmark's or institution's usual meaning comes first."""

    sort: Sort
    locations: tuple[Location, ...] = ()


class Hint(NamedTuple):
    """The less usual of a name's two well-known meanings, and the words that point to it."""

    location: Location
    words: frozenset[str]


def common(options: Sequence[Location]) -> Location | None:
    """As much as all the options agree on."""
    if len(set(options)) == 1:
        return options[0]
    provinces = {at.province for at in options}
    return Location(provinces.pop()) if len(provinces) == 1 else None


def read(name: str) -> Iterator[list[str]]:
    """The rows of a data file, without its header."""
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        next(rows)
        yield from rows


@cache
def provinces() -> dict[str, ProvinceInfo]:
    """By ISO 3166-2 code, from west to east as the government lists them."""
    populations = {code: int(population) for code, population in read("derived/populations.csv")}
    return {
        code: ProvinceInfo(code, name, name_en, populations[code])
        for code, _, name, name_en in read("written/provinces.csv")
    }


@cache
def regencies() -> dict[str, RegencyInfo]:
    """Regencies and cities, by the Ministry of Home Affairs' code."""
    return {
        code: RegencyInfo(code, name, province) for code, name, province, _ in read("derived/regencies.csv")
    }


@cache
def locations(codes: str) -> tuple[Location, ...]:
    """Read codes of provinces or regencies, separated by spaces."""
    return tuple(
        Location(code) if code in provinces() else Location(regencies()[code].province, code)
        for code in codes.split()
    )


@cache
def _province_keys() -> dict[str, str]:
    keys = {fold(name): where for name, where in read("written/aliases.csv") if where in provinces()}
    for code, name, name_en, _ in provinces().values():
        keys |= dict.fromkeys(map(fold, (code, code.removeprefix("ID-"), name, name_en)), code)
    return keys


def find_province(text: str) -> str | None:
    """The code for "ID-JB", "jb", "Prov. Jawa Barat", "West Java" or "Jabar"."""
    return _province_keys().get(fold(text).removeprefix("provinsi").removesuffix("province"))


@cache
def areas() -> dict[str, Entry]:
    """Provinces, regencies and cities, by the folded form of each of their names."""
    codes: dict[str, str] = {}
    for regency in regencies().values():
        plain = fold(regency.plain_name)
        codes[plain] = f"{codes.get(plain, '')} {regency.code}"
        codes[fold(regency.name)] = regency.code
    for code, name, name_en, _ in provinces().values():
        for key in {fold(name), fold(name_en)}:
            codes[key] = f"{code} {codes.get(key, '')}"
    codes |= {fold(name): where for name, where in read("written/aliases.csv")}
    return {key: Entry(Sort.AREA, locations(where)) for key, where in codes.items()}


@cache
def districts() -> dict[str, Entry]:
    entry = cache(lambda where: Entry(Sort.DISTRICT, locations(where)))
    return {key: entry(where) for key, where in read("derived/districts.csv")}


@cache
def names() -> dict[str, Entry]:
    """Everything but villages, by folded name. Of two meanings, the one that is added later wins."""
    index = dict.fromkeys((key for (key,) in read("derived/cities.csv")), Entry(Sort.FOREIGN_CITY))
    index |= districts()
    for code, _, _, capital in read("derived/regencies.csv"):
        if capital:
            index.setdefault(fold(capital), Entry(Sort.DISTRICT, locations(code)))
    index |= dict.fromkeys((fold(name) for (name,) in read("derived/countries.csv")), Entry(Sort.ABROAD))
    index |= areas()
    for file, sort in (("landmarks", Sort.LANDMARK), ("institutions", Sort.INSTITUTION)):
        index |= {fold(name): Entry(sort, locations(where)) for name, where in read(f"written/{file}.csv")}
    for file, sort in (("abroad", Sort.ABROAD), ("wide", Sort.WIDE), ("lookalikes", Sort.LOOKALIKE)):
        index |= dict.fromkeys((fold(name) for (name,) in read(f"written/{file}.csv")), Entry(sort))
    return index


@cache
def homonyms() -> frozenset[str]:
    """Names that are also words, people or brands, so that seeing one proves nothing."""
    return frozenset(fold(name) for (name,) in read("written/homonyms.csv"))


@cache
def hints() -> dict[str, Hint]:
    rows = read("written/hints.csv")
    return {fold(name): Hint(locations(where)[0], folded(words)) for name, where, words in rows}


@cache
def _village_rows() -> list[str]:
    return (DATA / "derived/villages.csv").read_text(encoding="utf-8").splitlines()[1:]


def village(key: str) -> Entry | None:
    # Few titles need one of these 60,000 rows, so they are searched in place instead of parsed.
    rows, prefix = _village_rows(), f"{key},"
    at = bisect_left(rows, prefix)
    if at < len(rows) and rows[at].startswith(prefix):
        return Entry(Sort.VILLAGE, locations(rows[at].removeprefix(prefix)))
    return None


def plain_names(province: str) -> list[str]:
    """What a search for a province's news should ask for: its names, then its regencies' and cities'.

    A name that is also a word, or mostly means somewhere else, keeps its "Kabupaten" or "Kota".
    """
    found = [provinces()[province].name]
    found += [name for name, where in read("written/aliases.csv") if where == province]
    found = [name for name in found if fold(name) not in homonyms()]
    for regency in regencies().values():
        if regency.province == province:
            key = fold(regency.plain_name)
            clear = key not in homonyms() and {at.province for at in names()[key].locations} == {province}
            found.append(regency.plain_name if clear else regency.name)
    return list(dict.fromkeys(found))
