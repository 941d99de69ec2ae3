"""The key under which all spellings of a name meet: "Kab. Gunung Kidul" and "KABUPATEN GUNUNGKIDUL"."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")

_VARIANTS = {
    "kab": "kabupaten",
    "kec": "kecamatan",
    "kel": "kelurahan",
    "kep": "kepulauan",
    "prov": "provinsi",
    "propinsi": "provinsi",
    "jl": "jalan",
    "jln": "jalan",
    "gn": "gunung",
    "tj": "tanjung",
    "sumatra": "sumatera",
    "mall": "mal",
    "univ": "universitas",
    # News names one hospital with any of these, and with or without its namesake's titles.
    **dict.fromkeys(["rs", "rsu", "rsd", "rsud", "rsup", "rsupn"], "rumahsakit"),
    **dict.fromkeys(["dr", "prof"], ""),
}


@lru_cache(maxsize=1 << 15)
def fold_word(word: str) -> str:
    if not word.isascii():
        word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))
    word = word.casefold()
    if len(word) > 4:  # The spelling of before 1972 lives on in names: Soetomo, Djamil.
        word = word.replace("oe", "u").replace("dj", "j")
    return _VARIANTS.get(word, word)


def fold(name: str) -> str:
    """A name without case, accents, spaces, punctuation or the usual abbreviations."""
    return "".join(map(fold_word, WORD.findall(name)))


def folded(names: str) -> frozenset[str]:
    """The keys of a list of words that are separated by spaces."""
    return frozenset(map(fold, names.split()))
