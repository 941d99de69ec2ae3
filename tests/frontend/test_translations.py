import polib
import pytest
from django.conf import settings

CATALOGUES = settings.LOCALE_PATHS[0] / "id" / "LC_MESSAGES"


def translations(entries):
    return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural[0] for entry in entries}


@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_the_compiled_catalogue_matches_its_source(domain):
    """Both are committed, since installing from Git compiles nothing."""
    source = polib.pofile(CATALOGUES / f"{domain}.po")

    assert translations(polib.mofile(CATALOGUES / f"{domain}.mo")) == translations(
        source.translated_entries()
    )


def test_the_address_outranks_the_browsers_language(client, db):
    def title(query, preferred):
        return client.get(f"/method/{query}", headers={"Accept-Language": preferred}).text

    assert "Cara pengukuran" in title("", "id")
    assert "Cara pengukuran" in title("?lang=id", "en")
    assert "How it is measured" in title("?lang=en", "id")
    assert "How it is measured" in title("?lang=tlh", "en")


def test_a_missing_page_says_so_in_the_readers_language_and_leads_to_the_map(client, db):
    response = client.get("/nothing/", headers={"Accept-Language": "id"})

    assert response.status_code == 404
    assert '<a href="/">Buka peta</a>' in response.text
