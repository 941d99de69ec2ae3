import gzip
import json
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import pytest

from apps.ingest.files import source, workbook
from apps.ingest.files.headlines import HeadlineFile, Options
from apps.ingest.files.tables import Problem
from newsmonitor.errors import UserError

ROWS = [('Dinkes: "Stok Aman", Café Buka', date(2021, 5, 3)), ("DBD Naik di Bogor", date(2021, 5, 14))]
CSV = 'judul,tanggal\n"Dinkes: ""Stok Aman"", Café Buka",03/05/2021\nDBD Naik di Bogor,14/05/2021\n'
OBJECTS = [{"title": title, "publishedAt": str(day)} for title, day in ROWS]
GOOGLE = "https://news.google.com/rss/articles/CBMiDkFVX3lxTE9wYXF1ZQ"


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(HeadlineFile(path, Options(**options)))

    return read


def pairs(entries):
    return [entry.where if isinstance(entry, Problem) else (entry.title, entry.day) for entry in entries]


def xlsx(path, merge="A99:A99", **sheets):
    """A workbook of text cells, given by reference: {"A1": "judul"}."""
    names = list(enumerate(sheets))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        root = f'<Relationship Id="w" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        listed = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in names)
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>')
        parts = (
            f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/{n}.xml"/>'
            for n, _ in names
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{''.join(parts)}</Relationships>")
        for n, name in names:
            cells = (
                f'<c r="{at}" t="inlineStr"><is><t>{escape(v)}</t></is></c>' for at, v in sheets[name].items()
            )
            book.writestr(
                f"xl/worksheets/{n}.xml",
                f"<worksheet><sheetData><row>{''.join(cells)}</row></sheetData>"
                f'<mergeCells><mergeCell ref="{merge}"/></mergeCells></worksheet>',
            )
    return path.read_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.CSV", "sep=,\nDaftar Judul Berita\n\n" + CSV + ",\n \n"),
        ("a.csv", CSV.replace("judul,tanggal", " Judul Utama , Tgl. Tayang ")),
        ("a.csv", CSV.replace("DBD", "judul,tanggal\n\nDBD")),
        ("a.csv", 'judul;tanggal\nDinkes: "Stok Aman", Café Buka;3 Mei 2021\nDBD Naik di Bogor;14 Mei 2021'),
        ("a.txt", 'date\ttitle\n44319\tDinkes: "Stok Aman", Café Buka\n44330\tDBD\xa0Naik di Bogor\0\n'),
        ("a.csv", CSV.replace('""', "&quot;").replace("é", "&#233;")),
        ("a.json", json.dumps(OBJECTS, indent=2)),
        ("a.json", json.dumps({"tags": ["x"], "meta": {"n": 2}, "articles": OBJECTS})),
        ("a.json", "\n".join(map(json.dumps, OBJECTS))),
        ("a.jsonl.gz", gzip.compress("\n\n".join(map(json.dumps, OBJECTS)).encode())),
        ("export", json.dumps(OBJECTS)),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_files_as_people_save_them_read_alike(read, name, content):
    assert pairs(read(content, name)) == ROWS


def test_every_sheet_with_a_header_is_read(read, tmp_path):
    book = xlsx(
        tmp_path / "b.xlsx",
        Catatan={"A1": "Baca dulu"},
        Mei={
            "B2": "Laporan",
            "B4": "Judul",
            "C4": "Tanggal",
            "B5": ROWS[0][0],
            "C5": "3 Mei 2021",
            "C7": "x",
        },
        Lain={"A1": "date", "B1": "title", "A2": "2021-05-14", "B2": ROWS[1][0]},
    )
    assert pairs(read(book, "a.xlsx")) == ["Catatan, row 1", ROWS[0], "Mei, row 7", ROWS[1]]
    assert pairs(read(gzip.compress(book), "a.xlsx.gz", sheet="Lain")) == [ROWS[1]]


def test_a_date_merged_over_several_rows_dates_each(read, tmp_path):
    cells = {"B2": "tanggal", "C2": "judul", "B3": "3 Mei 2021", "C3": "Satu", "C4": "Dua", "C5": "Tiga"}
    items = read(xlsx(tmp_path / "b.xlsx", merge="B3:B4", S=cells), "a.xlsx")
    assert [item.day for item in items] == [date(2021, 5, 3), date(2021, 5, 3), None]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_option(read, encoding):
    with pytest.raises(UserError, match="--encoding"):
        read(CSV.encode(encoding))
    assert pairs(read(CSV.encode(encoding), encoding=encoding)) == ROWS


def test_unreadable_rows_are_reported_and_cost_no_others(read):
    lines = [
        '"Kutip terbuka,2021-05-01',
        "Satu,2021-05-02",
        '"Dua\nbaris",',
        "Koma, liar,2021-05-03",
        ",2021-05-04",
    ]
    entries = read("\n".join(["title,date", *lines, "Tiga,kemarin", "Terpot"]))
    assert pairs(entries) == [
        *("line 2", ("Satu", date(2021, 5, 2)), ("Dua baris", None)),
        *("line 6", "line 7", "line 8", "line 9"),
    ]


def test_quotation_marks_in_an_unquoted_tsv_are_text(read):
    titles = ['"Aman" Kata Dinkes', '"Kutip terbuka', "Biasa", 'Layar 6"']
    assert [
        item.title for item in read("title\tx\n" + "".join(f"{t}\t1\n" for t in titles), "a.tsv")
    ] == titles


def test_a_single_column_keeps_its_commas_and_is_undated(read):
    (item,) = read("text\nSafe, free, and near\n", language="en")
    assert (item.title, item.day, item.language) == ("Safe, free, and near", None, "en")


def test_entities_are_decoded_even_if_escaped_twice(read):
    (item,) = read("judul,url\nR&D &amp;amp; &amp;quot;Uji&quot; &copy,\n")
    assert item.title == 'R&D & "Uji" &copy'


def test_columns_are_found_by_their_best_name_or_by_option(read):
    content = "content,Judul Utama,waktu,Tanggal Posting,image_url,x\nIsi,Judul,10:00,2021-05-03,http://a.example/1,Y\n"
    assert read(content)[0][:3] == ("Judul", "", date(2021, 5, 3))
    assert read(content, title_column="X")[0].title == "Y"


def test_full_title_wins_where_it_is_filled(read):
    source = "\"{'href': 'https://kabar.example', 'title': 'Kabar - Terkini'}\""
    rows = [
        f"Vaksin Ti... - Kabar - Terkini,Vaksin Tiba,{GOOGLE},{source}",
        f"A - B - Kabar - Terkini,,{GOOGLE},{source}",
    ]
    items = read("\n".join(["title,full_title,link,source", *rows]))
    assert [(item.title, item.host) for item in items] == [
        (t, "https://kabar.example") for t in ("Vaksin Tiba", "A - B")
    ]


@pytest.mark.parametrize(
    ("rows", "titles"),
    [
        ([("Jakarta - Bogor Macet - detikNews", "Detik")], ["Jakarta - Bogor Macet"]),
        ([("Satu - Kabar Kita", ""), ("Dua - Warta", "")], ["Satu", "Dua"]),
        ([("Jakarta - Bogor Macet", "Detik")], ["Jakarta - Bogor Macet"]),
        ([("Jakarta - Bogor Macet", ""), ("Dua", "")], ["Jakarta - Bogor Macet", "Dua"]),
    ],
)
def test_googles_suffix_is_stripped_only_where_there_is_one(read, rows, titles):
    content = "judul,sumber,link\n" + "".join(f"{title},{outlet},{GOOGLE}\n" for title, outlet in rows)
    assert [item.title for item in read(content)] == titles


def test_googles_summary_names_the_suffix_even_where_other_titles_have_none(read):
    summary = '"<font color=""#6f6f6f"">Kabar - Riau</font>"'
    content = f"judul,link,ringkasan\nSatu\xa0- Kabar - Riau,{GOOGLE},{summary}\nDua,{GOOGLE},{summary}\n"
    assert [item.title for item in read(content)] == ["Satu", "Dua"]


def test_a_table_pasted_from_a_chat_loses_its_fences(read):
    assert pairs(read(f"```csv\n{CSV}```\n")) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "\n \n", {}, "has no rows"),
        ("a.csv", "title,date\n", {}, "has no rows"),
        ("a.csv", "a,b\n1,2\n", {}, '--title-column. It has: "a", "b"'),
        ("a.csv", CSV, {"date_column": "kapan"}, 'no column "kapan"'),
        ("a.csv", "title,tgl a,tgl b\nx,,\n", {}, "--date-column"),
        ("a.csv", "title,date\nx,besok\n", {}, "line 2: 'besok'"),
        ("a.csv", CSV, {"encoding": "klingon"}, "not known"),
        ("a.csv", CSV, {"language": "English"}, "--language"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], {}, "cut-off gzip"),
        ("a.json", json.dumps(OBJECTS)[:-20], {}, "not valid JSON after item 1"),
        ("a.json", '{"title": {"0": "x"}}', {}, "no list of objects"),
        ("a.jsonl", "{oops\n", {}, "line 1: not valid JSON"),
        ("a.xlsx", b"PK\x03\x04 rusak", {}, "not a readable"),
        ("a.xls", b"\xd0\xcf\x11\xe0", {}, "Save it as .xlsx"),
        ("a.csv", "title\n" + "x" * 1_100_000, {}, "limit of 1,000,000 characters"),
        ("a.json", '[{"title": "' + "x" * 1_300_000, {}, "limit of 1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_a_file_that_cannot_be_used_gets_a_message_with_the_cause(read, name, content, options, cause):
    with pytest.raises(UserError, match=cause):
        read(content, name, **options)


def test_a_workbook_with_bytes_missing_gets_a_message(read, tmp_path):
    book = xlsx(tmp_path / "b.xlsx", S={"A1": "title", "A2": "Satu"})
    with pytest.raises(UserError, match="not a readable"):
        read(book[:60] + book[63:], "a.xlsx")


def test_limits_hold_after_unpacking(read, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="cells"):
        read(xlsx(tmp_path / "b.xlsx", S={"A1": "title", "ZZ20000": "x"}), "a.xlsx")
    with pytest.raises(UserError, match="lines"):
        read(gzip.compress(b"title" + b"\n" * 6_000_000), "a.csv.gz")
    monkeypatch.setattr(source, "MAX_BYTES", 10**6)
    monkeypatch.setattr(workbook, "MAX_BYTES", 10**6)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read(gzip.compress(b"x" * 2 * 10**6), "a.csv.gz")
    with pytest.raises(UserError, match="limit of 1 MB"):
        read(xlsx(tmp_path / "b.xlsx", S={"A1": "x" * 2 * 10**6}), "a.xlsx")


@pytest.mark.parametrize(
    ("name", "rows", "skipped", "first_day"),
    [
        ("bisnis-day-first.csv", 300, 0, date(2018, 7, 23)),
        ("detik-2022.xlsx", 1980, 0, date(2021, 12, 16)),
        ("google-news-2025-id.csv", 400, 0, date(2013, 5, 15)),
        ("kompas-april-2021.csv", 300, 0, date(2021, 4, 25)),
        ("pln-mixed-dates.xlsx", 726, 7, date(2024, 12, 17)),
        ("spreadsheet-month-first.csv", 200, 0, date(2024, 10, 25)),
    ],
)
def test_real_exports(shared_data, name, rows, skipped, first_day):
    entries = list(HeadlineFile(shared_data / "exports" / name, Options()))
    items = [entry for entry in entries if not isinstance(entry, Problem)]
    assert (len(entries), len(entries) - len(items), items[0].day) == (rows, skipped, first_day)
    assert all(item.day for item in items)
