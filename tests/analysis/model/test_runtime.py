import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.analysis.model import SHIPPED, Model
from newsmonitor.errors import UserError

TITLES = [
    "Banjir Bandang Terjang Kota Bima, Tiga Warga Tewas",
    "Kasus DBD di Kupang Turun Drastis, Semua Pasien Sembuh",
    "Jadwal Imunisasi di Kendari Pekan Ini",
    "Jokowi Bertemu Pimpinan KPK di Makassar",
    "Takut Efek Samping, Warga Tolak Vaksin",
    "Measles outbreak kills five children",
    "",
    "🙂",
]


@pytest.fixture(scope="module")
def model():
    return Model.load()


def comparable(prediction):
    return prediction.answers, prediction.spans, prediction.vector.tolist(), prediction.scores.tolist()


def test_tells_bad_news_from_good_and_from_neither(model):
    said = [each.answers["sentiment"].values for each in model.predict(TITLES[:3])]
    assert said == [["negative"], ["positive"], ["neutral"]]


def test_finds_people_organisations_and_places(model):
    [prediction] = model.predict([title := TITLES[3]])
    found = [(title[start:end], kind) for start, end, kind in prediction.spans]
    assert found == [("Jokowi", "PERSON"), ("KPK", "ORGANISATION"), ("Makassar", "PLACE")]


def test_gives_stance_and_concerns(model):
    answers = model.predict([TITLES[4]])[0].answers
    assert (answers["stance"].values, answers["concerns"].values) == (["anti"], ["side-effect"])


def test_a_title_gets_the_same_alone_and_in_any_batch(model):
    words = " ".join(TITLES).split()
    titles = [" ".join(words[start : start + length]) for start in range(20) for length in (1, 5, 8)]
    alone = [comparable(model.predict([title])[0]) for title in titles]
    assert [comparable(each) for each in model.predict(titles)] == alone
    assert [comparable(each) for each in model.predict(titles[::-1])] == alone[::-1]


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_letter_case_changes_nothing(model, case):
    recased = model.predict([case(title) for title in TITLES])
    assert list(map(comparable, recased)) == list(map(comparable, model.predict(TITLES)))


def test_vectors_are_of_unit_length_and_near_for_like_subjects(model):
    titles = ["Banjir rendam ratusan rumah", "Sungai meluap, permukiman tergenang", "Harga saham bank naik"]
    flood, river, shares = (each.vector / 127 for each in model.predict(titles))
    assert np.linalg.norm(flood) == pytest.approx(1, abs=0.02)
    assert flood @ river > flood @ shares


@settings(max_examples=60)
@given(st.text(st.characters() | st.sampled_from([" ", "\ud800", "\x00", "\u200b", "İ"])))
def test_any_text_gets_an_answer_with_spans_inside_it(model, text):
    [prediction] = model.predict([f"{text} di Bandung {text}"])
    edges = [edge for span in prediction.spans for edge in span[:2]]
    assert edges == sorted(edges)
    assert all(0 <= edge <= 2 * len(text) + 12 for edge in edges)
    assert 1 / 3 <= prediction.answers["sentiment"].confidence <= 1


def test_a_very_long_text_is_judged_by_its_start(model):
    long, longer = model.predict([f"{TITLES[0]} " * 100, f"{TITLES[0]} " * 100_000])
    assert comparable(long) == comparable(longer)


def test_no_titles_give_no_predictions(model):
    assert model.predict([]) == []


def test_the_shipped_file_is_under_40_megabytes():
    assert SHIPPED.stat().st_size < 40_000_000


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:5_000_000] + bytes([content[5_000_000] ^ 1]) + content[5_000_001:],
    ],
    ids=["empty", "cut short", "one bit of a weight"],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    (path := tmp_path / "damaged.model").write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(UserError, match=r"damaged\.model is damaged"):
        Model.load(path)


def test_a_file_of_another_format_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "later.model", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": 99}))
    with pytest.raises(UserError, match="has format 99"):
        Model.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.model: No such file"):
        Model.load(tmp_path / "nowhere.model")
