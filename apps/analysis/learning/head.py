"""Logistic regression on a text's vector and its hashed words, with no torch and no Django.

Where the shipped model already answers the question, its scores are the starting point and the head
learns only what to add to them. So a few examples move it a little, and many move it a lot.
"""

import io
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from apps.analysis.model import decoding
from apps.analysis.model.decoding import Answer
from apps.analysis.model.file import LabelSet
from apps.analysis.model.words import MAX_CHARACTERS

FORMAT = 1  # Raise it when the features change: stored weights then mean something else.
HASHED = {"n_features": 2**20, "alternate_sign": False, "norm": None, "binary": True, "dtype": np.float32}
# Pieces of words let "divaksin" learn from "vaksinasi".
HASHERS = [
    HashingVectorizer(ngram_range=(1, 2), **HASHED),
    HashingVectorizer(analyzer="char_wb", ngram_range=(4, 4), **HASHED),
]
VECTOR_WEIGHT = 1.0
PRIOR_WEIGHT = 0.1
PENALTIES = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
FOLDS = 4
ENOUGH_TO_CHOOSE = 1000  # held-out rows


class Inputs(NamedTuple):
    texts: Sequence[str]
    vectors: np.ndarray  # (texts, width), as the model gives them.
    prior: np.ndarray | None = None  # (texts, labels): the shipped model's calibrated scores.

    def take(self, rows: Sequence[int]) -> Inputs:
        prior = None if self.prior is None else self.prior[list(rows)]
        return Inputs([self.texts[row] for row in rows], self.vectors[list(rows)], prior)


@dataclass(frozen=True)
class LightHead:
    labels: list[str]
    multi: bool
    buckets: np.ndarray  # The hashed words that it has met.
    rarity: np.ndarray  # The inverse document frequency of each.
    centre: np.ndarray  # The mean vector.
    weights: np.ndarray  # (features, labels)

    @classmethod
    def fit(
        cls,
        inputs: Inputs,
        truth: Sequence[Collection[str]],
        labels: Sequence[str],
        *,
        multi: bool = False,
        weights: Sequence[float] | None = None,
        seed: int = 0,
    ) -> LightHead:
        """`truth` has each text's labels. The penalty is chosen on folds of these examples alone."""
        words = _hashed(inputs.texts)
        buckets, frequency = np.unique(words.indices, return_counts=True)
        rarity = (1 + np.log((1 + len(truth)) / (1 + frequency))).astype(np.float32)
        centre = inputs.vectors.mean(axis=0, dtype=np.float32)
        features = _features(inputs, words[:, buckets], rarity, centre)
        targets = np.array([[label in values for label in labels] for values in truth], np.float32)
        shares = _balance(targets, multi) * np.array(weights or 1, np.float32).reshape(-1, 1)
        problem = Problem(features, targets, shares, multi)
        folds = np.array([zlib.crc32(f"{seed} {text.lower()}".encode()) % FOLDS for text in inputs.texts])
        return cls(list(labels), multi, buckets, rarity, centre, problem.solve(*problem.choose(folds)))

    def scores(self, inputs: Inputs) -> np.ndarray:
        words = _hashed(inputs.texts)[:, self.buckets]
        return _features(inputs, words, self.rarity, self.centre).scores(self.weights)

    def predict(self, inputs: Inputs) -> list[Answer]:
        if not inputs.texts:
            return []
        return decoding.answers(LabelSet("", self.labels, self.multi), self.scores(inputs))

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        np.savez(stored, allow_pickle=False, **vars(self))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> LightHead:
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            fields: dict[str, Any] = dict(arrays)
        return cls(fields.pop("labels").tolist(), bool(fields.pop("multi")), **fields)


class Features(NamedTuple):
    dense: np.ndarray
    words: sparse.csr_matrix
    offset: np.ndarray

    def scores(self, weights: np.ndarray) -> np.ndarray:
        width = self.dense.shape[1]
        return self.offset + self.dense @ weights[:width] + self.words @ weights[width:]


@dataclass(frozen=True)
class Problem:
    """scikit-learn's logistic regression takes no offset, so the loss is written out."""

    features: Features
    targets: np.ndarray
    shares: np.ndarray  # What each row counts for or, with several labels, each cell.
    multi: bool

    def take(self, rows: np.ndarray) -> Problem:
        features = Features(*(part[rows] for part in self.features))
        return Problem(features, self.targets[rows], self.shares[rows], self.multi)

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient by the scores."""
        scores = self.features.scores(weights)
        if self.multi:
            losses = np.logaddexp(0, scores) - scores * self.targets
        else:
            losses = (np.logaddexp.reduce(scores, axis=1, keepdims=True) - scores) * self.targets
        errors = decoding.probabilities(scores, self.multi) - self.targets
        return float((losses * self.shares).sum(dtype=np.float64)), errors * self.shares

    def solve(self, penalty: float, start: np.ndarray | None = None) -> np.ndarray:
        dense, words, _ = self.features
        shape = (dense.shape[1] + words.shape[1], self.targets.shape[1])

        def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
            loss, errors = self.loss(flat.reshape(shape).astype(np.float32))
            gradient = np.vstack([dense.T @ errors, words.T @ errors]).ravel()
            return loss + penalty * (flat @ flat) / 2, gradient + penalty * flat

        first = (np.zeros(shape) if start is None else start).ravel()
        options = {"maxiter": 100, "ftol": 1e-4, "maxcor": 5}
        found = optimize.minimize(objective, first, jac=True, method="L-BFGS-B", options=options)
        return found.x.reshape(shape).astype(np.float32)

    def choose(self, folds: np.ndarray) -> tuple[float, np.ndarray | None]:
        """Lower the penalty until the held-out loss rises. Also gives weights to start from."""
        splits: list[tuple[Problem, Problem]] = []
        for fold in np.unique(folds):
            if sum(len(held.targets) for _, held in splits) < ENOUGH_TO_CHOOSE:
                splits.append((self.take(folds != fold), self.take(folds == fold)))
        least, chosen = np.inf, PENALTIES[0]
        best: list[Any] = [None] * len(splits)
        for penalty in PENALTIES:
            fits = [rest.solve(penalty, start) for (rest, _), start in zip(splits, best, strict=True)]
            loss = sum(held.loss(fit)[0] for (_, held), fit in zip(splits, fits, strict=True))
            if loss >= least:
                break
            least, chosen, best = loss, penalty, fits
        return chosen, best[0]


def _hashed(texts: Sequence[str]) -> sparse.csr_matrix:
    cut = [text[:MAX_CHARACTERS] for text in texts]
    return sparse.hstack([hasher.transform(cut) for hasher in HASHERS], "csr")


def _features(inputs: Inputs, words: sparse.csr_matrix, rarity: np.ndarray, centre: np.ndarray) -> Features:
    rows = len(inputs.texts)
    dense = [(inputs.vectors - centre) * (VECTOR_WEIGHT / 127), np.ones((rows, 1))]
    offset = np.zeros((rows, 1))
    if inputs.prior is not None:
        offset = inputs.prior
        dense.append(offset * PRIOR_WEIGHT)  # So that it can learn to trust the shipped model less.
    weighted = normalize(words.multiply(rarity).tocsr()) if len(rarity) else words
    return Features(np.hstack(dense, dtype=np.float32), weighted, offset.astype(np.float32))


def _balance(targets: np.ndarray, multi: bool) -> np.ndarray:
    """Rare labels count for more, but by the square root: full balance would say them far too often."""
    sizes = np.maximum(targets.sum(axis=0), 1)
    if multi:
        return np.where(targets, np.sqrt(sizes.max() / sizes), 1)
    shares = targets @ sizes[:, None] ** -0.5
    return shares / shares.mean()
