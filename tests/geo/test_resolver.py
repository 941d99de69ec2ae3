import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.geo.resolver import Location, Resolver, Span

KINDS = {"[": "PLACE", "{": "ORGANISATION", "<": "PERSON"}


def parse(marked):
    """Split a title from its spans, which are marked [place], {organisation} and <person>."""
    title, spans = "", []
    for part in re.split(r"([\[{<].*?[\]}>])", marked):
        if part[:1] in KINDS:
            spans.append(Span(len(title), len(title) + len(part) - 2, KINDS[part[0]]))
            part = part[1:-1]
        title += part
    return title, spans


def place(marked, taught=None):
    return Resolver(taught).place(*parse(marked))


def provinces(marked, taught=None):
    return " ".join(code.removeprefix("ID-") for code in place(marked, taught).provinces)


def texts(marked):
    title, _ = parse(marked)
    return [title[mention.start : mention.end] for mention in place(marked).mentions]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Campak di [Sumut] dan [Kab. Gunung Kidul]", "SU YO"),
        ("Banjir di [Ujung Pandang]", "SN"),
        ("Posko Dibuka di [Bandara El Tari]", "NT"),
        ("Pasien Dirujuk ke {RSUD dr. Sutomo}", "JI"),
        ("{BEM Unhas} Gelar Donor Darah", "SN"),
        ("Siswa {SMPN 3 Lewoleba} Diperiksa", "NT"),
        ("Sidak di [Pasar Ikan Lamongan]", "JI"),
        ("Bidan di [Kecamatan Wulanggitang] Kewalahan", "NT"),
        ("Air Bersih Tiba di [Desa Doudo]", "JI"),
        ("Perbaikan [Tol Pandaan-Malang] Rampung", "JI"),
    ],
)
def test_names_are_placed_in_any_letter_case(marked, expected, case):
    assert provinces(case(marked)) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Klinik Baru di [Depok]", "JB"),
        ("Klinik Baru di [Depok], [Sleman]", "YO"),
        ("Dirujuk dari [Depok] ke [Sleman]", "JB YO"),
        ("Waspada di [Jakarta], [Bandung], [Surabaya]", "JB JI JK"),
        ("Macet di [Jalan Sudirman]", "JK"),
        ("Macet di [Jalan Sudirman] [Pekanbaru]", "RI"),
        ("Polda [Metro] Buka Posko", "JK"),
        ("Polres [Metro] [Bekasi] Buka Posko", "JB"),
        ("Wali Kota [Metro] Buka Posko", "LA"),
        ("Vila di [Puncak] Penuh", "JB"),
        ("Distrik di [Puncak] Kekurangan Obat", "PT"),
        ("Pemkab [Bogor] Bantu Pengungsi di [Puncak]", "JB"),
        ("Bupati [Puncak] Lantik Bidan", "PT"),
        ("Bupati [Manggarai] Rapat di [Jakarta]", "JK NT"),
        ("Rel dari [Velodrome] ke [Manggarai]", "JK"),
        ("Stunting di [Manggarai] Turun", "NT"),
        ("Tawuran di [Manggarai] Reda", "JK"),
        ("Bupati [Banjar] Lantik Bidan", "KS"),
        ("Wali Kota [Banjar] Lantik Bidan", "JB"),
        ("Malaria di [Papua] Turun", "PA"),
        ("Malaria di [Timika], [Papua] Turun", "PT"),
        ("Gubernur [Papua] Kirim Obat ke [Wamena]", "PA PE"),
        ("Longsor di [Sukaraja]", ""),
        ("Bupati [Seluma] Tinjau Longsor di [Sukaraja]", "BE"),
    ],
)
def test_context_decides_between_meanings(marked, expected):
    assert provinces(marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Nasib Malang Pasien Batu Ginjal",
        "Nyamuk Serang Warga, Pemda Buru-buru Bertindak",
        "Kembali ke Diri Sendiri",
        "Resep Nasi [Padang] Rendah Garam",
        "{Persib Bandung} Kalahkan {Bali United}",
        "{Persib} [Bandung] Kalahkan [Bali] United",
        "Laba {Bank Jatim} Naik",
        "{MUI} Terbitkan Fatwa",
        "<Bima> Pulang dari Rumah Sakit",
        "Abu [Merapi] dan Luapan [Bengawan Solo]",
        "Tarif [Tol Solo-Ngawi] Naik",
        "Pohon Tumbang di [Jalan Surabaya]",
        "Antrean di [Bandara] dan [Stadion]",
    ],
)
def test_lookalikes_and_names_in_doubt_place_nothing(marked):
    assert provinces(marked) == ""


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Rabies Meluas di Lembata", ["Lembata"]),
        ("Dinkes Malang Buka Posko", ["Malang"]),
        ("Polio di [Papua] Barat Daya", ["Papua Barat Daya"]),
        ("Antrean di Bandara <Sam Ratulangi>", ["Bandara Sam Ratulangi"]),
        ("Wali Kota [Kupang] Sakit", ["Kupang"]),
        ("Kapolda [Metro] Sakit", ["Metro"]),
    ],
)
def test_spans_are_mended_and_clear_names_recovered(marked, expected):
    assert texts(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Kapal Tiba di [Pelabuhan Tanjung] Perak", "JI"),
        ("Pria di [Medan Tikam] Tetangga", "SU"),
        ("Pasukan Berlatih di [Padang Tandus]", ""),
        ("{Manado} Tambah Puskesmas", "SA"),
        ("{Semeru} Erupsi Lagi", "JI"),
        ("Mengenang <Rasuna Said>", ""),
        ("{Manado} Kalahkan Tuan Rumah", ""),
        ("{Bulog Merauke} Salurkan Beras", "PS"),
        ("{Satya Wacana Salatiga} Lolos ke Final IBL", ""),
        ("{PT Semen Padang} Buka Klinik", ""),
        ("Camat Penjaringan Tinjau Posyandu", "JK"),
    ],
)
def test_a_span_of_the_wrong_length_or_kind_is_still_read(marked, expected):
    assert provinces(marked) == expected


@pytest.mark.parametrize(
    ("marked", "regency"),
    [
        ("Bupati [Bogor] Hadir", "32.01"),
        ("Pemkot [Bogor] Hadir", "32.71"),
        ("Hujan di [Bogor]", None),
        ("Hujan di [Maumere]", "53.07"),
        ("Hujan di [Jambi]", None),
        ("Wali Kota [Jambi] Hadir", "15.71"),
    ],
)
def test_regency_is_given_only_where_the_name_gives_one(marked, regency):
    assert [mention.regency for mention in place(marked).mentions] == [regency]


@pytest.mark.parametrize(
    ("marked", "foreign"),
    [
        ("Polio di [Papua] Nugini", True),
        ("Kolera di [Myanmar] dan [Lagos]", True),
        ("[RI] Kirim Obat ke [Gaza]", False),
        ("Turis [Australia] Dirawat di [Bali]", False),
        ("Cara Mencegah Flu", False),
    ],
)
def test_foreign_means_only_foreign_places(marked, foreign):
    assert place(marked).foreign is foreign


def test_taught_names_override_the_gazetteer():
    taught = {"kampungrekaan": Location("ID-MA", "81.71"), "puncak": None}
    assert provinces("Banjir di [Kampung Rekaan] dan [Puncak]", taught) == "MA"
    assert provinces("Banjir di [Kampung Rekaan] dan [Puncak]") == "JB"


def test_only_the_start_of_an_endless_line_is_read():
    assert provinces("Jambi " * 100_000 + "Aceh") == "JA"


WORDS = "Papua Barat di Kota Wali Jalan Sudirman Polda Metro RS dr Desa 2 - , 🦟 İ Tol Solo Nasi Padang"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=30), st.data())
def test_every_span_lies_in_one_of_the_ordered_mentions(title, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(title)), max_size=8)))
    kinds = st.sampled_from(list(KINDS.values()))
    spans = [Span(start, end, data.draw(kinds)) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    mentions = Resolver().place(title, spans).mentions
    edges = [edge for mention in mentions for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    assert all(any(m.start <= span.start and span.end <= m.end for m in mentions) for span in spans)


def test_real_headlines_with_their_labelled_spans(shared_data):
    found, wanted = set(), set()
    for number, line in enumerate((shared_data / "headlines/valid.jsonl").read_text().splitlines()):
        row = json.loads(line)
        spans = [Span(entity["start"], entity["end"], entity["kind"]) for entity in row["entities"]]
        found |= {(number, code) for code in Resolver().place(row["title"], spans).provinces}
        wanted |= {(number, code) for code in row["provinces"]}
    assert len(found & wanted) > 0.97 * max(len(found), len(wanted))
