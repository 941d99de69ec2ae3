"""Makes new texts out of real headlines, for a teacher to label.

They need not be true or even grammatical: the student learns from what the teacher makes of them.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from apps.analysis.training.examples import Example
from apps.geo import gazetteer
from apps.geo.resolver import PLACE, Span

Words = list[str]


def place_names() -> tuple[list[str], list[str]]:
    """Names of provinces, regencies and their capitals; and those of landmarks and districts.

    Three quarters lie outside Java, where most of the news in the corpus does not.
    """
    areas = {info.name for info in gazetteer.provinces().values()}
    for _, name, _, capital in gazetteer.read("derived/regencies.csv"):
        areas |= {name.removeprefix("Kabupaten ").removeprefix("Kota "), capital}
    areas |= {name for name, _ in gazetteer.read("written/aliases.csv")}
    smaller = {name for name, _ in gazetteer.read("written/landmarks.csv")}
    # Districts are listed without their spaces, so only short names are likely to be spelt right.
    smaller |= {key.title() for key in gazetteer.districts() if len(key) < 11 and key.isalpha()}
    return sorted(areas), sorted(smaller)


class Augmenter:
    def __init__(self, titles: Sequence[str], seed: int = 0) -> None:
        self.random = random.Random(seed)
        self.titles = [words for title in titles if len(words := title.split()) > 2]
        self.areas, self.smaller = place_names()
        self.known = {name for name in self.areas if gazetteer.fold(name) not in gazetteer.homonyms()}
        self.uses: dict[str, list[tuple[Words, int]]] = defaultdict(list)
        for words in self.titles:
            for index, word in enumerate(words[:-1]):
                self.uses[word.lower()].append((words, index))

    def texts(self, count: int) -> list[str]:
        changes = (self.cross, self.join, self.substitute, self.drop, self.crop)
        made = []
        for change in self.random.choices(changes, (45, 15, 25, 10, 5), k=count):
            words = change(self.random.choice(self.titles))
            made.append(" ".join(self.relocate(words) if self.random.random() < 0.6 else words))
        return made

    def cross(self, words: Words) -> Words:
        """Goes on as another title does after a word that both have."""
        cut = self.random.randrange(1, len(words) - 1)
        return words[: cut + 1] + self._sequel(words[cut])

    def substitute(self, words: Words) -> Words:
        """Replaces a word or two with others that follow the same word elsewhere."""
        words = words.copy()
        for index in sorted(
            self.random.sample(range(1, len(words)), self.random.randint(1, 2)), reverse=True
        ):
            words[index] = self._sequel(words[index - 1])[0]
        return words

    def join(self, words: Words) -> Words:
        """One title's first clause and another's last, which often pull in different directions."""
        other = self.random.choice(self.titles)
        return words[: self._clause_end(words)] + other[self._clause_end(other) :]

    def drop(self, words: Words) -> Words:
        return [word for word in words if self.random.random() > 0.2] or words

    def crop(self, words: Words) -> Words:
        """A few words, as someone would type them into a search box."""
        start = self.random.randrange(len(words))
        return words[start : start + self.random.randint(1, 4)]

    def relocate(self, words: Words) -> Words:
        """Swaps the first well-known place for any other."""
        for start in range(len(words)):
            for end in (start + 3, start + 2, start + 1):
                phrase = " ".join(words[start:end])
                if (name := phrase.rstrip(",:?!")) in self.known:
                    return [*words[:start], self._place() + phrase[len(name) :], *words[end:]]
        return words

    def relocated(self, example: Example) -> Example | None:
        """A labelled example with one place swapped and its labels kept, if it names a well-known one."""
        text, spans = example.text, example.spans or []
        places = [span for span in spans if span.kind == PLACE and text[span.start : span.end] in self.known]
        if not places:
            return None
        old, name = self.random.choice(places), self._place()
        shift = len(name) - (old.end - old.start)
        moved = [
            Span(start + shift * (start >= old.end), end + shift * (end >= old.end), kind)
            for start, end, kind in spans
        ]
        return replace(example, text=text[: old.start] + name + text[old.end :], spans=moved, provinces=None)

    def _sequel(self, word: str) -> Words:
        words, index = self.random.choice(self.uses[word.lower()])
        return words[index + 1 :]

    def _clause_end(self, words: Words) -> int:
        return next((i + 1 for i, word in enumerate(words[:-1]) if word[-1] in ",:"), len(words) // 2)

    def _place(self) -> str:
        return self.random.choice(self.areas if self.random.random() < 0.6 else self.smaller)


def word_salads(words: Sequence[str], count: int, seed: int = 0) -> list[str]:
    """Runs of `words`, which are listed from common to rare. They stand in for a language with no corpus."""
    chance = random.Random(seed)
    drawn = iter(chance.choices(words, [1 / (rank + 50) ** 0.8 for rank in range(len(words))], k=12 * count))
    return [" ".join(next(drawn) for _ in range(chance.randint(1, 12))) for _ in range(count)]
