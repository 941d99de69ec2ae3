"""The province of a regional outlet, from the place in its host or its name."""

import re
from collections.abc import Iterator
from functools import lru_cache

from apps.geo import gazetteer
from apps.geo.gazetteer import Sort
from apps.geo.phrases import Words
from apps.geo.spelling import fold

# Hosts run words together. A short or ambiguous name counts only if the rest is made of these,
# which tells radarpati from simpatinews.
_MASTHEAD_WORDS = """
    antara ayo bangsa berita bicara bisnis cakra channel daily detak detik e editor ekspres ekspos
    express fajar fokus gema go hai hallo halo harian headline hits id independen info inews ini inilah
    inside jurnal kab kabar kanal kata kini kita klik koran kota lensa lintas media memo metro net news
    nusa nusantara online pedia pemkab pemko pemkot pers pikiran pojok portal pos post prov radar radio
    rakyat raya rri satu seputar sinar suara terkini the times today top tribun tribune tv update viva warta
    zona
"""
_MASTHEAD = re.compile(f"(?:{'|'.join(_MASTHEAD_WORDS.split())}|\\d)*")
# Everyday words in which a place's name hides: Bintan, Tual, Bali.
_HIDING_PLACES = re.compile("bintang|f?aktual|kembali|global|balik(?!papan)|balita")
# Also words, but hardly ever in a masthead.
_PLAIN_IN_MASTHEADS = frozenset({"babel", "kupang", "malang", "medan", "padang", "solo", "sulut"})
# Named after a place, read in the whole country.
_NATIONAL = ("jakartapost", "jakartaglobe", "koranjakarta")
# Words of mastheads and sections that are far more common than the places so called.
_NOT_PLACES = frozenset(
    {"metro", "puncak", "batu", "ibukota", "tim", "harmoni", "katedral", "ampera", "merak", "medanmerdeka"}
)


@lru_cache(maxsize=4096)
def outlet_province(host: str, name: str) -> str | None:
    """ID-JI for jatim.antaranews.com or "Radar Malang"; None for a national outlet or when in doubt."""
    if any(national in fold(f"{host} {name}") for national in _NATIONAL):
        return None
    # A host's first label is its most specific: bogor.jabarnews.example.
    labels = [*host.split(".")[:-1], *name.split(".")[:1]]
    for found in (*(_in_label(fold(label)) for label in labels), _in_words(name)):
        if provinces := set(found):
            return provinces.pop() if len(provinces) == 1 else None
    return None


def _province(key: str) -> str | None:
    entry = gazetteer.names().get(key)
    if entry and entry.sort in (Sort.AREA, Sort.LANDMARK) and key not in _NOT_PLACES:
        return entry.locations[0].province
    return None


def _in_label(label: str) -> Iterator[str]:
    """The province of the longest name in a run of letters."""
    label = _HIDING_PLACES.sub("media", label[:63])  # as long as a host's label can be
    for length in range(len(label), 2, -1):
        for start in range(len(label) - length + 1):
            key = label[start : start + length]
            if province := _province(key):
                sides = [_MASTHEAD.fullmatch(side) for side in (label[:start], label[start + length :])]
                plain = key in _PLAIN_IN_MASTHEADS or key not in gazetteer.homonyms()
                if all(sides) or (any(sides) and plain and length > 3 and key in gazetteer.areas()):
                    yield province
                    return


def _in_words(name: str) -> Iterator[str]:
    for phrase in Words(name).find(gazetteer.names()):
        if phrase.entry.sort is Sort.AREA and (province := _province(phrase.key)):
            yield province
