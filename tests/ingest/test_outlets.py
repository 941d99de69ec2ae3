from io import StringIO

import pytest
from django.core.management import call_command

from apps.ingest.files.listings import Entry, sites
from apps.ingest.listings import load
from apps.ingest.models import Headline, Listing, Media, Todo
from apps.ingest.sample import load_sample
from apps.ingest.store import Item, store
from newsmonitor.errors import UserError
from tests.factories import monitor

pytestmark = pytest.mark.django_db

LIST = [
    Entry("Kabar", ["kabar.example"], "factual"),
    Entry("Kabar Cetak", ["kabar.example"], "administrative"),
    Entry("Kabar Kota", ["kota.kabar.example"], "administrative"),
    Entry("Radio Sehat", [], "factual"),
    Entry("Blog", ["resmi.blogspot.com"], "factual"),
]


def outlet_of(host="", name=""):
    item = Item(f"Berita {host} {name}", host and f"https://{host}/1", outlet=name)
    return Headline.objects.get(pk__in=store([item], [monitor()]).ids).media


def import_media(path, *options):
    output = StringIO()
    call_command("import_media", path, *options, stdout=output, stderr=output)
    return output.getvalue()


@pytest.mark.parametrize("list_first", [True, False])
def test_hosts_match_by_whole_labels_and_the_most_specific_wins(list_first):
    expected = {
        "www.kabar.example": "factual",
        "lain.kabar.example": "factual",
        "m.kota.kabar.example": "administrative",
        "palsukabar.example": "unverified",
        "kabar.example.palsu.example": "unverified",
        "resmi.blogspot.com": "factual",
        "lain.blogspot.com": "unverified",
        "dinkes.jabarprov.go.id": "government",
        "bukango.id": "unverified",
    }
    if list_first:
        load(LIST, complete=True)
    ids = {host: outlet_of(host).pk for host in expected}
    if not list_first:
        load(LIST, complete=True)
    assert {host: Media.objects.get(pk=pk).credibility for host, pk in ids.items()} == expected


def test_nobody_is_unverified_on_a_partial_list():
    load(LIST, complete=False)
    assert outlet_of("lain.example").credibility == "unknown"


def test_a_name_is_matched_only_when_there_is_no_site():
    load(LIST, complete=True)
    assert outlet_of(name="RADIO SEHAT").credibility == "factual"
    assert outlet_of(name="Radio  Sehat") == outlet_of(name="radio-sehat")
    assert outlet_of(name="kabar").host == "kabar.example"
    assert outlet_of(name="Tak Dikenal").credibility == "unknown"
    assert outlet_of("radiosehat.example", "Radio Sehat").credibility == "unverified"


def test_desks_are_one_outlet_and_regional_sites_their_own():
    assert outlet_of("tren.kompas.com") == outlet_of("www.kompas.com") == outlet_of(name="Kompas")
    assert outlet_of("www.antaranews.com").province_id is None
    assert outlet_of("jatim.antaranews.com").province_id == "ID-JI"
    assert outlet_of(name="Radar Bogor").province_id == "ID-JB"
    assert outlet_of("kabar.example", "Google News").name == "kabar.example"


def test_a_new_list_recounts_what_it_changes_and_spares_staffs_word_and_the_sample():
    load_sample()
    load(LIST, complete=True)
    dropped, corrected = outlet_of("kabar.example"), outlet_of("kota.kabar.example")
    Media.objects.filter(pk=corrected.pk).update(staff_level="factual", province="ID-BA", name="Kota")
    Headline.objects.update(todo=Todo.NOTHING)
    load(LIST[3:], complete=True)
    corrected.refresh_from_db()
    assert (corrected.credibility, corrected.province_id, corrected.name) == ("factual", "ID-BA", "Kota")
    assert [(row.media, row.media.credibility) for row in Headline.objects.pending()] == [
        (dropped, "unverified")
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("htpps://WWW.Kabar.co.id/", "kabar.co.id"),
        ("www,kabar,com", "kabar.com"),
        ("Kabar. Co. Id", "kabar.co.id"),
        ("http/www.kabar.com/redaksi", "kabar.com"),
        (
            "kabar.com,warta.id atau pelita.net; surya.co.id/sinar.com",
            "kabar.com warta.id pelita.net surya.co.id sinar.com",
        ),
        ("kabar.com / redaksi@warta.com", "kabar.com"),
        *(
            (cell, "")
            for cell in ("-", "gmail.com", "blogspot.com", "facebook.com/kabar", "warta.com/kabar", "co.id")
        ),
    ],
)
def test_websites_are_read_as_typed(cell, expected):
    assert sites(cell) == expected.split()


def test_import_media_reports_unusable_rows_and_never_lowers_on_no_status(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "Nama Media;Website;Status\nKabar;kabar.example;Terverifikasi Administrasi & Faktual\n"
        "Warta;warta.example;Belum Terverifikasi Faktual\nRadio;a@gmail.com;Terverifikasi Administratif\n"
    )
    output = import_media(path)
    assert "Skipped line 3" in output
    assert "No website on line 4" in output
    path.write_text("nama_media\nkabar.example\nbaru.example\n")
    assert "--level factual" in import_media(path)
    assert dict(Media.objects.values_list("host", "credibility")) == {
        "kabar.example": "factual",
        "baru.example": "administrative",
    }


@pytest.mark.parametrize("content", ["nama,website\n", "nama,website\nRadio,-\n", "a,b\n1,2\n"])
def test_a_useless_complete_file_leaves_the_list(tmp_path, content):
    load(LIST, complete=True)
    before = set(Listing.objects.values_list())
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(UserError):
        import_media(tmp_path / "a.csv", "--complete")
    assert set(Listing.objects.values_list()) == before


def test_real_lists(shared_data):
    assert "1735 entries" in import_media(shared_data / "outlets/dewan-pers-2022.csv")
    assert "875 entries" in import_media(
        shared_data / "outlets/dewan-pers-2026-factual.csv", "--level=factual"
    )
    assert outlet_of("health.kompas.com").credibility == "factual"
    assert not Listing.objects.filter(key="gmail.com").exists()
