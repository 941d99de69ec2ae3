"""From a title and the tagger's spans to provinces.

Three steps: `_read` mends the spans against the gazetteer and finds what each could mean, `_settle` lets
the names of one title decide each other, and whatever is still in doubt stays unplaced.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apps.geo import cues, gazetteer
from apps.geo.gazetteer import Entry, Location, Sort
from apps.geo.phrases import Phrase, Words

__all__ = ["Location", "Mention", "Placement", "Resolver", "Span"]

PLACE, PERSON, ORGANISATION = "PLACE", "PERSON", "ORGANISATION"

FOREIGN = (Sort.ABROAD, Sort.FOREIGN_CITY)
WELL_KNOWN = (Sort.AREA, Sort.LANDMARK, Sort.INSTITUTION)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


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


@dataclass(slots=True)
class _Name:
    """A span on its way to being a mention. `first` and `last` count words, as in a slice."""

    span: Span
    first: int
    last: int
    entry: Entry | None = None
    key: str = ""
    taught: bool = False
    location: Location | None = None

    @property
    def sort(self) -> Sort | None:
        return self.entry.sort if self.entry else None


class Resolver:
    """`taught` maps folded names to where they are, or to None for no place, and overrides the gazetteer."""

    def __init__(self, taught: Mapping[str, Location | None] | None = None) -> None:
        self.taught = taught or {}
        self.index = gazetteer.names()
        self.homonyms = gazetteer.homonyms()

    def place(self, title: str, spans: Iterable[Span]) -> Placement:
        """Every span comes back as a mention, mended if need be, with any clear name that was missed."""
        words = Words(title)
        names = self._read(words, spans)
        if not any(name.entry for name in names):
            return Placement([Mention(*name.span) for name in names], [], False)
        _settle(words, names)
        mentions = [Mention(*n.span, *(n.location or (None, None)), n.sort in FOREIGN) for n in names]
        provinces = sorted({mention.province for mention in mentions if mention.province})
        at_home = provinces or any(name.sort is Sort.WIDE for name in names)
        return Placement(mentions, provinces, not at_home and any(mention.foreign for mention in mentions))

    def _read(self, words: Words, spans: Iterable[Span]) -> list[_Name]:
        names: list[_Name] = []
        for start, end, kind in sorted(spans):
            if not names or start >= names[-1].span.end:
                names.append(_Name(Span(start, end, kind), *words.within(start, end)))
        phrases = words.find(self.index)
        for phrase in phrases:
            self._mend(words, names, phrase)
        for name in names:
            if name.span.kind == PERSON:
                continue
            if not name.entry:
                inner = [p for p in phrases if name.first <= p.first and p.last <= name.last]
                self._interpret(words, name, inner)
            if _is_brand(words, name):
                name.entry = None
            for key in (words.key(name.first, name.last), name.key) if self.taught else ():
                if key in self.taught:
                    location = self.taught[key]
                    name.entry, name.taught = location and Entry(Sort.LANDMARK, (location,)), True
                    break
        return names

    def _mend(self, words: Words, names: list[_Name], phrase: Phrase) -> None:
        """Square the tagger's spans with one known name in the title."""
        first, last, key, entry = phrase
        touched = [name for name in names if name.first < last and first < name.last]
        if any(name.first < first or name.last > last for name in touched):
            return
        exact = len(touched) == 1 and (touched[0].first, touched[0].last) == (first, last)
        if exact and touched[0].span.kind == PLACE:
            touched[0].entry, touched[0].key = entry, key
        elif entry.sort is Sort.LOOKALIKE or (entry.sort is Sort.INSTITUTION and touched):
            for name in touched:
                if name.span.kind != PERSON or key not in self.homonyms:
                    name.entry, name.key = entry, key
                    if name.span.kind == PERSON and entry.sort is Sort.INSTITUTION:
                        name.span = name.span._replace(kind=ORGANISATION)
        elif self._is_clear(words, phrase, touched) and self.taught.get(key, True):
            kind = ORGANISATION if entry.sort is Sort.INSTITUTION else PLACE
            if exact and touched[0].span.kind == ORGANISATION:
                kind = ORGANISATION
            start = min([words.starts[first], *(name.span.start for name in touched)])
            end = max([words.ends[last - 1], *(name.span.end for name in touched)])
            names[:] = [name for name in names if name not in touched]
            names.append(_Name(Span(start, end, kind), first, last, entry, key))
            names.sort(key=lambda name: name.span)

    def _is_clear(self, words: Words, phrase: Phrase, touched: Sequence[_Name]) -> bool:
        """Whether a known name is a place although the tagger did not mark it so."""
        before, sort = words.at(phrase.first - 1), phrase.entry.sort
        if sort is Sort.FOREIGN_CITY or before in cues.NAMESAKES or before in cues.BRANDS:
            return False
        if phrase.key in self.homonyms:
            return sort is Sort.AREA and before in cues.OFFICES
        if sort is Sort.DISTRICT:
            return before in cues.OFFICES or any(name.span.kind == PLACE for name in touched)
        return bool(touched) or sort is not Sort.WIDE

    def _interpret(self, words: Words, name: _Name, inner: Sequence[Phrase]) -> None:
        """Make what we can of a span that is not itself a known name."""
        keys = words.keys[name.first : name.last]
        if not keys:
            return
        if name.span.kind == ORGANISATION and keys[0] not in cues.LOCAL_BODIES:
            inner = [phrase for phrase in inner if phrase.entry.sort is Sort.INSTITUTION]
        elif keys[0] in cues.NAMESAKES and keys[1:2] != ["raya"]:
            inner = [phrase for phrase in inner if phrase.first != name.first + 1]
        else:
            for key in _cores(keys):
                if entry := self.index.get(key) or gazetteer.village(key):
                    name.entry, name.key = entry, key
                    return
        known = [p for p in inner if p.entry.sort is not Sort.FOREIGN_CITY]
        known = [p for p in known if p.key not in self.homonyms or p.entry.sort is Sort.AREA]
        if not known:
            return
        if len(known) > 1 and words.is_route(known[0].last, known[-1].first):
            ends = [{at.province for at in phrase.entry.locations} for phrase in known]
            shared = set.intersection(*ends)
            name.entry = Entry(Sort.DISTRICT, tuple(map(Location, shared))) if shared else Entry(Sort.WIDE)
        else:
            best = max(known, key=lambda p: (p.entry.sort not in (Sort.DISTRICT, Sort.WIDE), p.first))
            name.entry, name.key = best.entry, best.key


def _cores(keys: list[str]) -> Iterable[str]:
    """A span's words, then with fewer and fewer generic ones: "Pasar Kota Wonogiri" ends as "Wonogiri"."""
    while keys:
        yield "".join(keys)
        if keys[0] in cues.SETTLEMENTS or keys[0] in cues.FACILITIES or keys[0] == "jalan":
            keys = keys[1:]
        elif keys[-1] in cues.QUARTERS:
            keys = keys[:-1]
        else:
            return


def _is_brand(words: Words, name: _Name) -> bool:
    return words.joined(name.first) in cues.BRANDS or words.at(name.last) in cues.CLUB_ENDINGS


def _settle(words: Words, names: Sequence[_Name]) -> None:
    for name in names:
        if name.entry and name.entry.locations and name.sort in WELL_KNOWN:
            name.location = _usual(words, name, name.entry.locations)
    anchors = [name.location for name in names if name.location]
    abroad = any(name.sort is Sort.ABROAD for name in names)
    for name in names:
        if name.entry and name.entry.locations and not name.location:
            options = name.entry.locations
            near = [at for at in options if any(at.province == anchor.province for anchor in anchors)]
            if near or not (anchors or abroad):
                name.location = _common(near or options)


def _usual(words: Words, name: _Name, options: Sequence[Location]) -> Location | None:
    before = words.at(name.first - 1)
    for titles, kind in ((cues.REGENCY, "Kabupaten"), (cues.CITY, "Kota")):
        if before in titles:
            for at in options:
                if at.regency and gazetteer.regencies()[at.regency].name.startswith(kind):
                    return at
    return _common([at for at in options if at.province == options[0].province])


def _common(options: Sequence[Location]) -> Location | None:
    """As much as all the options agree on."""
    if len(set(options)) == 1:
        return options[0]
    provinces = {at.province for at in options}
    return Location(provinces.pop()) if len(provinces) == 1 else None
