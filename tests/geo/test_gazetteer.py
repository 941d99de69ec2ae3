import csv
import json
from collections import Counter
from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest

from apps.geo import gazetteer
from apps.geo.outlets import outlet_province
from apps.geo.resolver import Resolver
from apps.geo.spelling import fold


def test_all_provinces_and_regencies_are_known():
    assert len(gazetteer.provinces()) == 38
    assert len(gazetteer.regencies()) == 514
    for regency in gazetteer.regencies().values():
        assert gazetteer.names()[fold(regency.name)].locations == ((regency.province, regency.code),)


def test_no_written_name_has_two_rows():
    lists = ("aliases", "landmarks", "institutions", "abroad", "wide", "lookalikes")
    keys = Counter(fold(row[0]) for name in lists for row in gazetteer.read(f"written/{name}.csv"))
    assert [key for key, count in keys.items() if count > 1] == []


def test_villages_are_sorted_for_the_binary_search():
    rows = [",".join(row) for row in gazetteer.read("derived/villages.csv")]
    assert rows == sorted(rows)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ID-JB", "ID-JB"),
        ("jb", "ID-JB"),
        ("Prov. Sumatra Utara", "ID-SU"),
        ("D.I. Yogyakarta", "ID-YO"),
        ("Kep. Bangka Belitung", "ID-BB"),
        ("West Papua", "ID-PB"),
        ("NTT", "ID-NT"),
        ("Bandung", None),
        ("", None),
    ],
)
def test_provinces_are_found_as_lists_spell_them(text, code):
    assert gazetteer.find_province(text) == code


def test_search_names_keep_their_title_where_they_are_also_words():
    names = gazetteer.plain_names("ID-JI")
    assert {"Jawa Timur", "Jatim", "Surabaya", "Kota Batu", "Kabupaten Malang"} <= set(names)
    assert not {"Batu", "Malang"} & set(names)


@pytest.mark.parametrize(
    ("host", "name", "code"),
    [
        ("jatim.kantorberita.example", "Kantor Berita", "ID-JI"),
        ("contoh.example", "Radar Bogor", "ID-JB"),
        ("balipos.example", "", "ID-BA"),
        ("contohbalikpapan.example", "", "ID-KI"),
        ("kabarpapuabarat.example", "", "ID-PB"),
        ("radarlombok.example", "", "ID-NB"),
        ("dinkes.sikkakab.example", "", "ID-NT"),
        ("simpatinews.example", "Simpati News", None),
        ("globalindo.example", "Global Indo", None),
        ("faktual.example", "Bintang Faktual", None),
        ("metro.contoh.example", "Metro Contoh", None),
        ("contoh.example", "The Jakarta Post", None),
        ("", "", None),
    ],
)
def test_an_outlet_is_regional_if_its_host_or_name_holds_a_place(host, name, code):
    assert outlet_province(host, name) == code


def test_every_province_has_a_shape_wound_for_d3():
    shapes = json.loads((files("frontend") / "static/data/provinces.json").read_text())
    assert shapes.keys() == gazetteer.provinces().keys()
    for polygons in shapes.values():
        for steps, *_ in polygons:
            outline = np.cumsum(steps, axis=0).tolist()
            assert outline[0] == outline[-1]
            assert sum((x2 - x1) * (y2 + y1) for (x1, y1), (x2, y2) in pairwise(outline)) > 0


def test_the_sample_names_every_province_on_invented_outlets():
    rows = list(csv.DictReader((files("apps.ingest") / "data/sample.csv").read_text().splitlines()))
    named = {code for row in rows for code in Resolver().place(row["title"], []).provinces}
    assert named == set(gazetteer.provinces())
    assert all(row["host"].endswith(".example") for row in rows)
