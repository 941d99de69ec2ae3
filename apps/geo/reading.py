"""Square the tagger's spans with the gazetteer, and find what each could stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apps.geo import cues, gazetteer
from apps.geo.gazetteer import Entry, Location, Sort
from apps.geo.phrases import Phrase, Words

PLACE, PERSON, ORGANISATION = "PLACE", "PERSON", "ORGANISATION"


class Span(NamedTuple):
    start: int
    end: int
    kind: str


@dataclass(slots=True)
class Name:
    """A span on its way to being a mention. `first` and `last` count words, as in a slice."""

    span: Span
    first: int
    last: int
    key: str = ""  # of the part that was recognised
    entry: Entry | None = None
    location: Location | None = None

    @property
    def sort(self) -> Sort | None:
        return self.entry.sort if self.entry else None


def read(words: Words, spans: Iterable[Span]) -> list[Name]:
    """The names of a title, in order and without overlaps."""
    names: list[Name] = []
    for start, end, kind in sorted(spans):
        if not names or start >= names[-1].span.end:
            names.append(Name(Span(start, end, kind), *words.within(start, end)))
    phrases = words.find(gazetteer.names())
    for phrase in phrases:
        _mend(words, names, phrase)
    for name in names:
        if not name.entry and name.span.kind != PERSON and name.first < name.last:
            inner = [phrase for phrase in phrases if name.first <= phrase.first and phrase.last <= name.last]
            name.key, name.entry = _interpret(words, name, inner)
        if name.entry and _is_brand(words, name):
            name.entry = Entry(Sort.LOOKALIKE)
    return names


def _mend(words: Words, names: list[Name], phrase: Phrase) -> None:
    """Give a known name to the spans inside it. If it is clearly a place, it replaces them, or is added."""
    first, last, key, entry = phrase
    touched = [name for name in names if name.first < last and first < name.last]
    kinds = {name.span.kind for name in touched}
    if any(name.first < first or name.last > last for name in touched):
        if kinds == {PLACE} and _is_cut(phrase, touched):
            _join(words, names, touched, first, last, PLACE)
        return
    exact = len(touched) == 1 and (touched[0].first, touched[0].last) == (first, last)
    # In "Polda [Metro]" the span is only the place, and the whole says which one.
    titled = entry.sort is Sort.INSTITUTION and kinds == {PLACE} and words.at(first) in cues.COMMANDS
    if (exact and PLACE in kinds) or titled or entry.sort is Sort.LOOKALIKE:
        for name in touched:
            name.key, name.entry = key, entry
    elif _is_clear(words, phrase, kinds):
        if not touched and words.before(first) in cues.SITES and not any(n.last == first for n in names):
            first -= 1
        kind = ORGANISATION if entry.sort is Sort.INSTITUTION and kinds != {PLACE} else PLACE
        joined = _join(words, names, touched, first, last, kind)
        joined.key, joined.entry = key, entry


def _is_cut(phrase: Phrase, touched: Sequence[Name]) -> bool:
    """Whether a span ends or starts inside a known name, as in "[Pelabuhan Tanjung] Perak"."""
    whole = any(name.first <= phrase.first and phrase.last <= name.last for name in touched)
    return not whole and phrase.key not in gazetteer.homonyms() and not any(name.entry for name in touched)


def _join(words: Words, names: list[Name], parts: Sequence[Name], first: int, last: int, kind: str) -> Name:
    """Put one name in the place of `parts`, reaching at least from word `first` to `last`."""
    start = min([words.starts[first], *(name.span.start for name in parts)])
    end = max([words.ends[last - 1], *(name.span.end for name in parts)])
    joined = Name(Span(start, end, kind), *words.within(start, end))
    names[:] = sorted([joined, *(name for name in names if name not in parts)], key=lambda name: name.span)
    return joined


def _is_clear(words: Words, phrase: Phrase, kinds: set[str]) -> bool:
    """Whether a known name is a place, although the tagger marked it as `kinds`, in part or not at all."""
    before, sort = words.before(phrase.first), phrase.entry.sort
    homonym = phrase.key in gazetteer.homonyms()
    if sort is Sort.INSTITUTION:
        return not homonym or bool(kinds - {PERSON})
    if (
        sort is Sort.FOREIGN_CITY
        or before in cues.BRANDS
        or (before in cues.STREETS and _is_namesake(phrase))
    ):
        return False
    if PLACE in kinds:
        return not (homonym and sort is Sort.DISTRICT)
    if homonym:
        titled = before in cues.OFFICES and before not in cues.PROVINCE
        pointed = before in ("di", "asal") and phrase.key not in cues.COMMON_WORDS
        if sort is not Sort.AREA:
            return before in cues.DISTRICTS and phrase.key in gazetteer.districts()
        return (titled or pointed) and not words.is_doubled(phrase.last)
    if sort is Sort.DISTRICT:
        return before in cues.OFFICES
    # A landmark of several words is often named after someone: Rasuna Said.
    plain = sort is Sort.AREA or (sort is Sort.LANDMARK and phrase.last - phrase.first == 1)
    if kinds and (not plain or (ORGANISATION in kinds and _is_sport(words))):
        return before in cues.OFFICES or before in cues.POINTERS
    return sort is not Sort.WIDE


def _is_sport(words: Words) -> bool:
    """Whether a town's name may stand for its team."""
    return not cues.SPORT.isdisjoint(words.keys)


def _is_namesake(phrase: Phrase) -> bool:
    """Whether a street of this name could be anywhere, as Jalan Surabaya is in Jakarta."""
    return phrase.entry.sort is not Sort.LANDMARK and phrase.key != "jakarta"


def _is_brand(words: Words, name: Name) -> bool:
    if name.sort is Sort.INSTITUTION or words.at(name.first) in cues.SITES:
        return False
    return words.before(name.first) in cues.BRANDS or words.at(name.last) in cues.CLUB_ENDINGS


def _interpret(words: Words, name: Name, inner: Sequence[Phrase]) -> tuple[str, Entry | None]:
    """Make what we can of a span that is not itself a known name, from the known names inside it."""
    keys = words.keys[name.first : name.last]
    if name.span.kind == ORGANISATION and (keys[0] not in cues.LOCAL_BODIES or len(keys) == 1):
        # "BEM UI" and "PLN Batam" are somewhere; "Bank Jatim" and "Persib Bandung" are not.
        branch = cues.BRANDS.isdisjoint(keys) and not _is_sport(words)
        inner = [
            phrase
            for phrase in inner
            if phrase.entry.sort is Sort.INSTITUTION
            or (
                branch
                and phrase.entry.sort is Sort.AREA
                and name.first < phrase.first
                and phrase.last == name.last
            )
        ]
    elif keys[0] in cues.STREETS and keys[1:2] != ["raya"]:
        inner = [phrase for phrase in inner if phrase.first > name.first + 1 or not _is_namesake(phrase)]
    elif found := _core(keys, pointed=words.before(name.first) in cues.BEFORE_VILLAGE):
        return found

    ends = [p for p in inner if p.entry.sort is not Sort.DISTRICT or p.key not in gazetteer.homonyms()]
    if len(ends) > 1 and words.is_route(ends[0].last, ends[-1].first):
        reached = ({at.province for at in phrase.entry.locations} for phrase in ends)
        shared = tuple(map(Location, sorted(set.intersection(*reached))))
        return "", Entry(Sort.DISTRICT, shared) if shared else Entry(Sort.WIDE)
    if telling := [phrase for phrase in inner if _is_telling(words, phrase, name)]:
        best = max(telling, key=lambda p: (p.entry.sort not in (Sort.DISTRICT, Sort.WIDE), p.first))
        return best.key, best.entry
    return "", None


def _is_telling(words: Words, phrase: Phrase, name: Name) -> bool:
    """Whether a known name says where a longer one is: "Pasar Ikan Lamongan" does, "Puncak Jokowi" not."""
    sort, at_end = phrase.entry.sort, phrase.last == name.last
    if phrase.key in gazetteer.homonyms():
        if phrase.first == name.first and sort is Sort.AREA:  # The span runs on: "di [Medan Tikam] Istri".
            return _is_clear(words, phrase, set())
        return at_end and sort in (Sort.AREA, Sort.ABROAD) and phrase.key not in cues.COMMON_WORDS
    return sort is not Sort.FOREIGN_CITY and (at_end or sort is not Sort.DISTRICT)


def _core(keys: list[str], *, pointed: bool) -> tuple[str, Entry] | None:
    """Drop generic words until a name is left: "Pasar Kota Wonogiri" is in Wonogiri.

    Almost any word is some village's name, so a village needs a word like "di" or "Desa" before it.
    """
    fallback = None
    dropped: list[str] = []
    while keys:
        key, head = "".join(keys), dropped[-1] if dropped else ""
        entry = gazetteer.names().get(key)
        if head in cues.VILLAGES and not (entry and entry.sort is Sort.LANDMARK):
            return (key, village) if (village := gazetteer.village(key)) else None
        if head in cues.DISTRICTS and key in gazetteer.districts():
            return key, gazetteer.districts()[key]
        if entry and (entry.sort is not Sort.DISTRICT or not dropped or key not in gazetteer.homonyms()):
            return key, entry
        # A market or a tower is too often named after something other than the one village so called.
        small = all(word in cues.VILLAGE_SIZED for word in dropped) if dropped else pointed and len(key) > 5
        if small and not fallback and key not in cues.GENERIC and (village := gazetteer.village(key)):
            fallback = key, village
        if keys[0] in cues.GENERIC or keys[0].isdigit():
            dropped.append(keys[0])
            keys = keys[1:]
        elif keys[-1] in cues.QUARTERS or keys[-1].isdigit():
            keys = keys[:-1]
        else:
            break
    return fallback
