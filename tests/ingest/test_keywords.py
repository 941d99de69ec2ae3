import pytest

from apps.ingest.keywords import Matcher, parse
from apps.ingest.queries import queries
from apps.ingest.seed import starting_monitors
from newsmonitor.errors import UserError


@pytest.mark.parametrize(
    ("keywords", "title"),
    [
        ("vaksin", "Lansia Sudah DIVAKSIN"),
        ("vaksin", "Vaksinasi dimulai"),
        ("vaksin", "Dinkes memvaksinasi guru"),
        ("vaksin", "Kelompok anti-vaksin"),
        ("tolak", "Penolakan meluas"),
        ("suntik", "Bidan menyuntikkan obat"),
        ("racun", "Siswa keracunan"),
        ("obat", "Pengobatan gratis"),
        ("demam berdarah", "Awas Demam\xa0Berdarah!"),
        ("sputnik-v", "Izin Sputnik V terbit"),
        ("covid", "Kasus COVID-19 naik"),
        ("covid-19", "Kasus #Covid19 naik"),
        ("covid AND vaksin", "Vaksin untuk Covid-19"),
        ("dbd, dengue", "Virus dengue"),
        ("dbd OR dengue", "Kasus DBD"),
        ("“campak”", "KLB campak"),
        ("kafe", "Kafé ditutup"),
        ("選挙", "衆院選挙の支援"),
    ],
)
def test_a_keyword_finds_its_forms(keywords, title):
    assert Matcher(keywords)(title)


@pytest.mark.parametrize(
    ("keywords", "title"),
    [
        ("demo", "Partai Demokrat"),
        ("api", "Terapi untuk sapi"),
        ("gula", "Resep gulai"),
        ("bali", "Pulang kembali"),
        ("imun", "Panen timun di Karimun"),
        ("demam berdarah", "Demam disertai hidung berdarah"),
        ("covid AND vaksin", "Vaksin polio"),
        ('"campak"', "Pacar dicampakkan"),
        ("h5n1", "Varian H5N12"),
        ("", "Apa saja"),
    ],
)
def test_a_keyword_leaves_other_words_alone(keywords, title):
    assert not Matcher(keywords)(title)


def test_an_exclusion_wins_over_a_keyword():
    matches = Matcher("keracunan", "gas AND tambang\nkeracunan asap")
    assert matches("Keracunan di kantin tambang")
    assert not matches("Pekerja tambang keracunan gas")
    assert not matches("Warga Keracunan Asap")


def test_an_english_edition_takes_plurals_and_no_indonesian_affixes():
    matches = Matcher("vaccine\nvert", language="en")
    assert matches("Vaccines arrive")
    assert not matches("Police divert traffic")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vaksin AND", "missing"),
        ("!!!", "missing"),
        ('"demam berdarah', "quotes"),
        ("vaksin -hoaks", "exclusions"),
        ("vaksin*", "no meaning"),
        ("a" * 300, "200 characters"),
        ("\n".join(map(str, range(300))), "200 keywords"),
    ],
)
def test_a_keyword_that_would_mislead_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("title", "slugs"),
    [
        ("Guru Divaksin Sinovac", {"covid-19-vaccines"}),
        ("Vaksinasi Campak Digelar di Sekolah", {"measles", "immunisation"}),
        ("Sapi di Desa Divaksin PMK", set()),
        ("Dicampakkan Pacar, Pemuda Menangis", set()),
        ("Klub Campakkan Kapten", set()),
        ("Puluhan Siswa Keracunan Nasi Kotak", {"food-poisoning"}),
        ("Dua Montir Keracunan Gas", set()),
        ("Pasien DBD Bertambah", {"dengue"}),
    ],
)
def test_the_starting_monitors_take_their_own_news(title, slugs):
    assert {monitor.slug for monitor in starting_monitors() if monitor.matcher()(title)} == slugs


def test_keywords_share_a_query_and_cannot_act_as_operators():
    found = queries(parse("dbd\ndemam berdarah\nsite:x.id\ncovid AND vaksin"), ["Jawa Barat", "Bogor"])
    assert list(map(str, found)) == [
        'dbd OR "demam berdarah" OR "site:x.id"',
        "covid vaksin",
        '(dbd OR "demam berdarah" OR "site:x.id") ("Jawa Barat" OR "Bogor")',
        'covid vaksin ("Jawa Barat" OR "Bogor")',
    ]
