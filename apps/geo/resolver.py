"""From a title and the tagger's spans to provinces.

The names of one title decide each other, and whatever is still in doubt stays unplaced.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from apps.geo import cues, gazetteer
from apps.geo.gazetteer import Entry, Location, Sort, common
from apps.geo.phrases import Words
from apps.geo.reading import ORGANISATION, PERSON, PLACE, Name, Span, read

__all__ = ["ORGANISATION", "PERSON", "PLACE", "Location", "Mention", "Placement", "Resolver", "Span"]

_FOREIGN = (Sort.ABROAD, Sort.FOREIGN_CITY)
_WELL_KNOWN = (Sort.AREA, Sort.LANDMARK, Sort.INSTITUTION)
# People still say "Timika, Papua" of the provinces that were split off in 2022.
_SPLIT_FROM_PAPUA = frozenset({"ID-PB", "ID-PD", "ID-PE", "ID-PS", "ID-PT"})


class Mention(NamedTuple):
    start: int
    end: int
    kind: str
    province: str | None = None
    regency: str | None = None
    foreign: bool = False


class Placement(NamedTuple):
    mentions: list[Mention]
    provinces: list[str]
    foreign: bool  # names only foreign places


class Resolver:
    """`taught` maps folded names to where they are, or to None for no place, and overrides the gazetteer."""

    def __init__(self, taught: Mapping[str, Location | None] | None = None) -> None:
        self.taught = taught or {}

    def place(self, title: str, spans: Iterable[Span]) -> Placement:
        """Every span comes back as a mention, mended if need be, with any clear name that was missed."""
        words = Words(title)
        names = read(words, spans)
        if self.taught:
            self._apply_taught(words, names)
        if known := [name for name in names if name.entry]:
            _settle(words, known)
        mentions = [_mention(name) for name in names]
        provinces = sorted({mention.province for mention in mentions if mention.province})
        at_home = provinces or any(name.sort is Sort.WIDE for name in known)
        return Placement(mentions, provinces, not at_home and any(mention.foreign for mention in mentions))

    def _apply_taught(self, words: Words, names: Iterable[Name]) -> None:
        for name in names:
            key = words.key(name.first, name.last)
            if key in self.taught and name.span.kind != PERSON:
                name.entry, name.location = Entry(Sort.SETTLED), self.taught[key]


def _mention(name: Name) -> Mention:
    province, regency = name.location or (None, None)
    return Mention(*name.span, province, regency, name.sort in _FOREIGN)


def _settle(words: Words, names: Sequence[Name]) -> None:
    for name in names:
        if name.sort in _WELL_KNOWN:
            name.location = _usual(words, name, names)
    for name, following in pairwise(names):
        if following.sort is Sort.AREA and name.last == following.first and name.sort is not Sort.SETTLED:
            _read_as_address(words, name, following)

    anchors = [name.location for name in names if name.location and not _is_doubtful(name)]
    abroad = any(name.sort is Sort.ABROAD for name in names)
    for name in filter(_is_doubtful, names):
        if near := [at for anchor in anchors for at in _meanings_within(name, anchor)]:
            name.location = common(near)
        elif name.sort is Sort.LANDMARK:
            name.location = None if anchors and words.at(name.first) not in cues.SITES else name.location
        elif name.key in gazetteer.homonyms() and not _is_titled(words, name):
            name.location = None
        elif name.sort is Sort.DISTRICT or not (anchors or abroad):
            name.location = common(_options(name))


def _is_titled(words: Words, name: Name) -> bool:
    """Whether the title itself calls this a district or a village."""
    return not (cues.DISTRICTS | cues.VILLAGES).isdisjoint((words.before(name.first), words.at(name.first)))


def _options(name: Name) -> Sequence[Location]:
    return name.entry.locations if name.entry else ()


def _is_doubtful(name: Name) -> bool:
    """Whether many places go by this name, so that it gives way to the others in the title."""
    if name.sort is Sort.LANDMARK:
        return name.key in gazetteer.homonyms()
    return name.sort in (Sort.DISTRICT, Sort.VILLAGE)


def _usual(words: Words, name: Name, names: Sequence[Name]) -> Location | None:
    """The usual meaning of a well-known name, unless the rest of the title points to another."""
    options, before = _options(name), words.before(name.first)
    if before in cues.REGENCY or before in cues.CITY:
        title = "kabupaten" if before in cues.REGENCY else "kota"
        if governed := gazetteer.areas().get(title + name.key):
            return governed.locations[0]
    if hint := gazetteer.hints().get(name.key):
        nearby = {at.province for other in names if other is not name for at in _options(other)[:1]}
        beside = hint.location.province in nearby and before not in cues.OFFICES
        if options[0].province not in nearby and (beside or not hint.words.isdisjoint(words.keys)):
            return hint.location
    if not options[0].regency:
        return options[0]
    return common([at for at in options if at.province == options[0].province])


def _read_as_address(words: Words, name: Name, area: Name) -> None:
    """In "Depok, Sleman" or "Jalan Sudirman Pekanbaru", the second name says where the first is."""
    gap = words.gap(area.first)
    if not area.location or gap not in ("", ","):
        return
    if name.location and name.location.province == area.location.province:
        return
    if area.key in ("papua", "papuabarat"):
        meanings = [at for at in _options(name) if at.province in _SPLIT_FROM_PAPUA]
        if meanings:
            name.location = area.location = common(meanings)
            name.entry = area.entry = Entry(Sort.SETTLED)
            return
    if inside := _meanings_within(name, area.location):
        name.location = common(inside)
    elif (
        not gap
        and name.sort not in (*_FOREIGN, Sort.WIDE, Sort.LOOKALIKE)
        and (name.sort is not Sort.AREA or name.key in gazetteer.homonyms())
    ):
        name.location = area.location
    else:
        return
    name.entry = Entry(Sort.SETTLED)


def _meanings_within(name: Name, area: Location) -> list[Location]:
    """The places of this name in an area's province.

    Villages share names so often that one counts only in the same regency, if the name is known otherwise.
    """
    if own := [at for at in _options(name) if at.province == area.province]:
        return [at for at in own if at == area] or own
    district, village = gazetteer.districts().get(name.key), gazetteer.village(name.key)
    others = [at for at in district.locations if at.province == area.province] if district else []
    if area.regency:
        return [at for at in (*others, *(village.locations if village else ())) if at == area]
    return others
