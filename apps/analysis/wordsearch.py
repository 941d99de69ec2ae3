"""Finding headlines by their words. Titles are split in SQL and queries in Python, by the same patterns.

PostgreSQL's own parser depends on the locale, and in "C" takes a curly quote for a letter.
"""

import re
import unicodedata

from django.db import models

ACCENTS = "[\u0300-\u036f]"
BREAKS = "[^a-z0-9\u00df-\u00f6\u00f8-\u1fff\u3040-\ud7ff]+"
# "divaksin" and "terpapar" are found under "vaksin" and "papar" as well.
PREFIXED = r"\m(?:di|ter|ber)([a-z]{4,})"
LONGEST_TITLE = 5000
LONGEST_WORD = 100
SHORTEST_BEGINNING = 5  # So that "bali" does not find "balita".


def words_sql(title: str) -> str:
    """The tsvector of a column of titles."""
    plain = f"""regexp_replace(normalize(left({title}, {LONGEST_TITLE}), NFKD), '{ACCENTS}', '', 'g')"""
    spaced = f"""regexp_replace(lower({plain}), '{BREAKS}', ' ', 'g')"""
    words = f"""string_to_array(regexp_replace({spaced}, '{PREFIXED}', '\\& \\1', 'g'), ' ')"""
    return f"array_to_tsvector(ARRAY(SELECT left(w, {LONGEST_WORD}) FROM unnest({words}) w WHERE w <> ''))"


def tsquery(text: str) -> str:
    """Each word must begin a word of the title, or be one if short or in quotes. Empty for no words."""
    terms = []
    for position, part in enumerate(re.split('["“”]', text)):
        plain = re.sub(ACCENTS, "", unicodedata.normalize("NFKD", part))
        for word in filter(None, re.split(BREAKS, plain.lower())):
            whole = position % 2 or len(word) < SHORTEST_BEGINNING
            terms.append(f"'{word[:LONGEST_WORD]}'{'' if whole else ':*'}")
    return " & ".join(dict.fromkeys(terms))


class Matches(models.Func):
    """A tsvector, and the text of a tsquery, which is taken as it is."""

    template = "%(expressions)s::tsquery"
    arg_joiner = " @@ "
    output_field = models.BooleanField()
