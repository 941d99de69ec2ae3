import json
import stat
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsmonitor import backups
from newsmonitor.errors import UserError
from tests.installation import Installation

RELEASES = sorted(Path(__file__).with_name("fixtures").glob("backup-*.zip"))


def installation(folder):
    site = Installation(folder / "data")
    site.home.mkdir()
    with site.cluster.in_use():
        yield site


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    for site in installation(tmp_path_factory.mktemp("source")):
        site.run("restore", RELEASES[-1])
        yield site


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    yield from installation(tmp_path_factory.mktemp("target"))


def contents(site):
    tables = site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {
        "indexes": sorted(site.sql("SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'")),
        "keys": sorted(site.sql("SELECT conname FROM pg_constraint WHERE contype = 'f'")),
        "next id": site.sql("SELECT last_value FROM ingest_headline_id_seq"),
        **{name: sorted(site.sql(f"SELECT row::text FROM {name} row")) for [name] in tables},
    }


def rewritten(original, path, name, change):
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(path, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return path


def test_a_backup_opens_in_another_folder_with_everything(source, target, tmp_path):
    (source.home / "ours.model").write_bytes(b"weights")
    file = tmp_path / "a backup.zip"
    source.run("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    target.run("restore", file)
    assert contents(target) == contents(source)
    for name in ("secret-key", "ours.model"):
        assert (target.home / name).read_bytes() == (source.home / name).read_bytes()


@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.stem)
def test_every_releases_backup_restores(target, file):
    target.run("restore", file, "--overwrite")
    assert target.sql("SELECT count(*) FROM ingest_headline WHERE title LIKE '%Kafé%'") == [(1,)]
    corrected = "SELECT staff_values FROM analysis_label WHERE staff_values IS NOT NULL"
    assert target.sql(corrected) == [(["positive"],)]


def test_data_is_not_overwritten_unasked(source):
    assert "--overwrite" in source.refusal("restore", RELEASES[-1])


def test_rows_that_do_not_load_change_nothing(source, tmp_path):
    file = rewritten(RELEASES[-1], tmp_path / "bad.zip", "tables/ingest_headline", lambda rows: b"")
    before = contents(source)
    assert "Nothing was changed" in source.run("restore", file, "--overwrite", check=False).stderr
    assert contents(source) == before


@given(st.data())
def test_a_cut_or_flipped_file_is_refused_or_reads_the_same(tmp_path_factory, data):
    def members(path):
        with zipfile.ZipFile(path) as archive:
            return [archive.read(f"tables/{name}") for name in backups.Backup(path).tables]

    damaged = bytearray(RELEASES[-1].read_bytes())
    at = data.draw(st.integers(0, len(damaged) - 1))
    damaged[at:] = b"" if data.draw(st.booleans()) else bytes([damaged[at] ^ 0xFF]) + damaged[at + 1 :]
    file = tmp_path_factory.getbasetemp() / "damaged.zip"
    file.write_bytes(damaged)
    try:
        backups.Backup(file)
    except UserError:
        return
    assert members(file) == members(RELEASES[-1])


def test_a_newer_releases_backup_is_refused(tmp_path):
    def newer(manifest):
        return json.dumps(json.loads(manifest) | {"migrations": [["ingest", "9999_later"]]})

    with pytest.raises(UserError, match="newer release"):
        backups.Backup(rewritten(RELEASES[-1], tmp_path / "new.zip", backups.MANIFEST, newer))


def test_a_newer_releases_data_folder_is_refused(source):
    source.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('ingest', '9999_later', now())")
    line = source.refusal("migrate")
    source.sql("DELETE FROM django_migrations WHERE name = '9999_later'")
    assert "newer release" in line


def test_the_database_is_backed_up_before_it_is_migrated(source):
    source.sql("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    source.run("migrate")
    [file] = source.home.glob("backups/*-before-upgrade.zip")
    assert "django_session" not in backups.Backup(file).tables
    assert source.sql("SELECT FROM django_session") == []


def test_a_backup_does_not_replace_another_kind_of_file(source, tmp_path):
    file = tmp_path / "headlines.csv"
    file.write_text("title\n")
    assert "not a newsmonitor backup" in source.refusal("backup", file)
    assert file.read_text() == "title\n"
