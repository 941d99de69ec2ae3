"""Finding the topics of some titles, from their words and their vectors."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from apps.analysis.ngrams import Phrases
from apps.analysis.topics import graph
from apps.analysis.topics.sorter import NONE, Sorter, best, meaning, telling_words
from apps.analysis.topics.vectors import unit

SMALLEST = 8  # different titles
LEAST_ALIKE = 0.14  # How like the rest of its topic's core a title is, on average.
RARE = 0.015  # A word in fewer titles than this share weighs no more: it cannot mark a topic.
SAME_SUBJECT = 0.65  # Communities whose centres are this alike are one topic.
TERMS, WORDS = 40, 10
PHRASES_IN_NAME, LONGEST_PHRASE = 3, 3
USUAL = 0.6  # A phrase stands for a word in a name if this share of the word's titles have it.


class Cluster(NamedTuple):
    name: str
    words: list[str]
    centre: np.ndarray
    terms: dict[str, float]
    members: np.ndarray  # Positions among the titles, most typical first.


class Corpus:
    """Titles as the clustering compares them. The result depends on their order, so the caller fixes that."""

    def __init__(self, titles: Sequence[str], vectors: np.ndarray) -> None:
        self.titles, self.units = titles, unit(vectors)
        self.mean = self.units.mean(axis=0)
        self.words = [telling_words(title) for title in titles]
        counts = Counter(chain.from_iterable(self.words))
        self.vocabulary = list(counts)
        columns = {word: column for column, word in enumerate(counts)}
        lengths = np.array([len(words) for words in self.words])
        held = np.array([columns[word] for words in self.words for word in words], np.int32)
        self.holds = sparse.csr_array(
            (np.ones(len(held), np.float32), held, np.r_[0, lengths.cumsum()]), (len(titles), len(columns))
        )
        self.shares = np.array(list(counts.values())) / len(titles)
        self.rarity = np.log(np.maximum(self.shares, RARE)) / np.log(RARE)
        self.meaning = meaning(self.units, self.mean)
        self.wording = self.holds.copy()
        self.wording.data = (self.rarity[held] / np.sqrt(np.repeat(lengths, lengths))).astype(np.float32)

    def clusters(self) -> list[Cluster]:
        """Largest first. Titles that fit none are left out."""
        labels = graph.communities(graph.neighbours(self.meaning, self.wording))
        cores = map(self._core, _groups(self._join_alike(labels)))
        groups = [core for core in cores if len(core) >= SMALLEST]
        if not groups:
            return []
        profiles = [(self.units[group].mean(axis=0), self._terms(group)) for group in groups]
        fits = Sorter(self.mean, *zip(*profiles, strict=True)).fits(self.words, self.units)
        # The titles of a topic that ends up too small go to their second choice, as later ones will.
        sizes = np.bincount(best(fits) + 1, minlength=len(groups) + 1)[1:]
        fits[:, sizes < SMALLEST] = -1
        labels, clusters = best(fits), []
        for label in np.unique(labels[labels != NONE]):
            (members,) = np.nonzero(labels == label)
            members = members[np.argsort(-fits[members, label], kind="stable")]
            words, (centre, terms) = self._words(members), profiles[label]
            clusters.append(Cluster(self._name(members, words), words, centre, terms, members))
        return sorted(clusters, key=lambda cluster: -len(cluster.members))

    def _join_alike(self, labels: np.ndarray) -> np.ndarray:
        """A formula that is printed daily, such as prayer times, fills many communities with one subject."""
        if len(groups := _groups(labels)) < 2:
            return labels
        labels = np.full(len(labels), NONE)
        for label, group in enumerate(groups):
            labels[group] = label
        members = graph.membership(labels)
        centres = sparse.hstack([sparse.csr_array(members @ self.meaning), members @ self.wording], "csr")
        products = (centres @ centres.T).toarray()
        # Without each title's likeness to itself, which would set two small groups of one subject apart.
        sizes, own = members.sum(axis=1), members @ _squares(self.meaning, self.wording)
        lengths = np.sqrt(((products.diagonal() - own) * sizes / (sizes - 1)).clip(1e-6))
        apart = 1 - products / np.outer(lengths, lengths)
        tree = linkage(apart[np.triu_indices(len(groups), 1)].round(4).clip(0), "average")
        return np.where(labels == NONE, NONE, fcluster(tree, 1 - SAME_SUBJECT, "distance")[labels])

    def _core(self, members: np.ndarray) -> np.ndarray:
        """Every title lands in some community. Shed the strays, until those left are all alike."""
        while len(members) >= SMALLEST:
            parts = self.meaning[members], self.wording[members]
            alike = (sum(part @ part.sum(axis=0) for part in parts) - _squares(*parts)) / (len(members) - 1)
            if alike.min() >= LEAST_ALIKE:
                break
            members = members[alike > min(LEAST_ALIKE, np.quantile(alike, 0.1))]
        return members

    def _terms(self, members: np.ndarray) -> dict[str, float]:
        counts = self.holds[members].sum(axis=0)
        weights = (counts - self.shares * len(members)) * (counts > 1) * self.rarity
        top = _largest(weights, TERMS)
        pulls = unit(weights[top]) * self.rarity[top] * 0.5**0.5
        return {self.vocabulary[word]: round(float(pull), 4) for word, pull in zip(top, pulls, strict=True)}

    def _words(self, members: np.ndarray) -> list[str]:
        """Those that are both common in the topic and rarer outside it."""
        counts = self.holds[members].sum(axis=0)
        shares = counts / len(members)
        scores = shares * np.log(np.maximum(shares / self.shares, 1)) * (counts > 1)
        return [self.vocabulary[word] for word in _largest(scores, WORDS)]

    def _name(self, members: np.ndarray, words: list[str]) -> str:
        """Its first words, each in the phrase that it mostly stands in: "KRI Nanggala, Kapal Selam"."""
        phrases = Phrases((self.titles[member] for member in members), LONGEST_PHRASE)
        counts = phrases.counts
        chosen: list[str] = []
        for word in words:
            used = {part for phrase in chosen for part in phrase.split()}
            usual = [
                phrase
                for phrase, count in counts.items()
                if (phrase == word or count >= max(3, USUAL * counts[word]))
                and word in (parts := phrase.split())
                and used.isdisjoint(parts)
            ]
            if usual and len(chosen) < PHRASES_IN_NAME:
                chosen.append(max(usual, key=lambda phrase: (phrase.count(" "), counts[phrase], phrase)))
        holders = phrases.holders(chosen)
        return ", ".join(phrases.written(phrase, holders[phrase]) for phrase in chosen)


def _squares(meaning: np.ndarray, wording: sparse.csr_array) -> np.ndarray:
    """Each title's likeness to itself."""
    return (meaning**2).sum(axis=1) + (wording**2).sum(axis=1)


def _groups(labels: np.ndarray) -> list[np.ndarray]:
    """The members of each label that has enough."""
    found, sizes = np.unique(labels[labels != NONE], return_counts=True)
    return [np.flatnonzero(labels == label) for label in found[sizes >= SMALLEST]]


def _largest(scores: np.ndarray, limit: int) -> np.ndarray:
    (positive,) = np.nonzero(scores > 0)
    return positive[np.argsort(-scores[positive], kind="stable")[:limit]]
