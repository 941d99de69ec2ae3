"""Reading a monitor's keywords, and matching titles against them."""

import re
import unicodedata
from dataclasses import dataclass

from newsmonitor.errors import UserError

MAX_KEYWORDS = 200
MAX_LENGTH = 200
WORD = re.compile(r"[^\W_]+")
ACCENT = re.compile("[\u0300-\u036f]")
# A comma or OR parts keywords as a new line does, unless it stands inside quotes.
SEPARATOR = re.compile(r'(?:[,;]|\bOR\b)(?=(?:[^"]*"[^"]*")*[^"]*$)')
AND = re.compile(r'\bAND\b(?=(?:[^"]*"[^"]*")*[^"]*$)')

PREFIX = "di|ter|ber|per|diper|memper|anti|pasca|pra|non"
CLITIC = "(?:nya|lah|kah|pun)?"
# What follows me- and pe- depends on the word's first letter, and takes the place of k, p, s and t.
NASALS = {"bfvp": "m", "cdjzt": "n", "aeioughk": "ng", "s": "ny"}
SWALLOWED = "kpst"
# Shorter words are mostly abbreviations, and with affixes spell other words: terapi is not about api.
SHORTEST_ROOT = 4


def fold(text: str) -> str:
    return ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


@dataclass(frozen=True)
class Phrase:
    text: str
    exact: bool

    @property
    def words(self) -> list[str]:
        return WORD.findall(fold(self.text))

    @property
    def core(self) -> str:
        """Letters that every match holds, for narrowing a search before matching."""
        return max((word[1:] if _swallows(word) else word for word in self.words), key=len)

    def pattern(self, language: str) -> re.Pattern[str]:
        forms = [word if self.exact else _forms(word, language) for word in self.words]
        return re.compile("(?<![a-z0-9])" + r"[\W_]*".join(forms) + "(?![a-z0-9])")


Keyword = tuple[Phrase, ...]  # A title must hold them all.


def parse(text: str) -> list[Keyword]:
    text = re.sub("[“”„]", '"', text)
    keywords = []
    for line in text.splitlines():
        if len(line) > MAX_LENGTH:
            raise UserError(f"A line may have {MAX_LENGTH} characters at most. Put each keyword on its own.")
        for keyword in filter(str.strip, SEPARATOR.split(line)):
            keywords.append(tuple(_phrase(part.strip(), line.strip()) for part in AND.split(keyword)))
        if len(keywords) > MAX_KEYWORDS:
            raise UserError(f"There may be {MAX_KEYWORDS} keywords at most.")
    return list(dict.fromkeys(keywords))


class Matcher:
    """Called with a title, says whether it holds a keyword and no exclusion."""

    def __init__(self, keywords: str, exclusions: str = "", language: str = "id") -> None:
        self.keywords = parse(keywords)
        self._wanted, self._unwanted = (
            [[(phrase.core, phrase.pattern(language)) for phrase in keyword] for keyword in found]
            for found in (self.keywords, parse(exclusions))
        )

    def __call__(self, title: str) -> bool:
        folded = fold(title)
        return _holds(folded, self._wanted) and not _holds(folded, self._unwanted)


def _holds(title: str, keywords: list[list[tuple[str, re.Pattern[str]]]]) -> bool:
    return any(all(core in title and form.search(title) for core, form in keyword) for keyword in keywords)


def _phrase(part: str, line: str) -> Phrase:
    exact = part.startswith('"') and part.endswith('"')
    phrase = Phrase(" ".join((part[1:-1] if exact else part).split()), exact)
    if not phrase.words:
        raise UserError(f"A word is missing in “{line}”.")
    if '"' in phrase.text:
        raise UserError(f"In “{line}”, put quotes around a whole phrase, and AND between phrases.")
    if not exact and re.search(r"(^|\s)-\w|\bNOT\b", part):
        raise UserError(f"In “{line}”, move the unwanted word to the exclusions.")
    if not exact and re.search(r"[()*]", part):
        raise UserError(f"In “{line}”, brackets and * have no meaning. Put each alternative on its own line.")
    return phrase


def _swallows(word: str) -> bool:
    return len(word) >= SHORTEST_ROOT and word[0] in SWALLOWED and word[1] in "aeiou"


def _forms(word: str, language: str) -> str:
    if not word.isalpha():
        return word
    if language != "id":
        return f"{word}(?:e?s)?" if language == "en" else word
    if len(word) < SHORTEST_ROOT:
        return f"{word}(?:nya)?"
    nasal = next((sound for letters, sound in NASALS.items() if word[0] in letters), "")
    stems = f"(?:{PREFIX})?{word}|[mp]e{nasal}{word[1:] if _swallows(word) else word}"
    # After a vowel these would spell other words: gulai is not about gula.
    suffixes = "kan|an" if word[-1] in "aeiou" else "kan|an|i|asi|isasi|ator"
    return f"(?:(?:{stems})(?:{suffixes})?|ke{word}an){CLITIC}"
