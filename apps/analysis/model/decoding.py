"""Turns the network's scores into labels and entity spans.

Tag 0 is outside any entity. Kind k begins with tag 2k + 1 and goes on with tag 2k + 2.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from apps.analysis.model.file import LabelSet
from apps.geo.resolver import Span

# With calibrated probabilities, F1 peaks where the threshold is half the F1 that can be reached.
MULTI_THRESHOLD = 0.4


class Answer(NamedTuple):
    values: list[str]
    confidence: float | None  # The chance that `values` is exactly right. VADER gives none.


def probabilities(scores: np.ndarray, multi: bool) -> np.ndarray:
    if multi:
        return np.exp(-np.logaddexp(0, -scores))
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def answers(label_set: LabelSet, scores: np.ndarray) -> list[Answer]:
    """One answer for each row of `scores`, which has a column for each label."""
    chances = probabilities(scores.astype(np.float64) / label_set.temperature, label_set.multi)
    if label_set.multi:
        chosen = chances >= MULTI_THRESHOLD
        confidences = np.where(chosen, chances, 1 - chances).prod(axis=1)
    else:
        chosen = chances.argmax(axis=1)[:, None] == np.arange(len(label_set.labels))
        confidences = chances.max(axis=1)
    return [
        Answer([label for label, on in zip(label_set.labels, row, strict=True) if on], confidence)
        for row, confidence in zip(chosen.tolist(), confidences.round(4).tolist(), strict=True)
    ]


def best_paths(emissions: np.ndarray, lengths: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Viterbi over a whole batch of shape (texts, words, tags). Tags past a text's length are 0.

    `transitions[a, b]` scores tag b after tag a. Its extra last row and column stand for the text's
    start and end. A path can go on with an entity only after beginning it.
    """
    texts, width, tags = emissions.shape
    moves = transitions.astype(np.float32)
    for inside in range(2, tags, 2):
        moves[: inside - 1, inside] = moves[inside + 1 :, inside] = -np.inf

    best = moves[tags, :tags] + emissions[:, 0]
    came_from = np.zeros((texts, width, tags), np.intp)
    for word in range(1, width):
        live = np.flatnonzero(lengths > word)
        options = best[live, :, None] + moves[:tags, :tags]
        came_from[live, word] = options.argmax(axis=1)
        best[live] = options.max(axis=1) + emissions[live, word]

    paths = np.zeros((texts, width), np.intp)
    tag = (best + moves[:tags, tags]).argmax(axis=1)
    for word in reversed(range(width)):
        live = np.flatnonzero(lengths > word)
        paths[live, word] = tag[live]
        tag[live] = came_from[live, word, tag[live]]
    return paths


def spans(path: Sequence[int], words: Sequence[tuple[int, int]], kinds: Sequence[str]) -> list[Span]:
    found: list[Span] = []
    for tag, (start, end) in zip(path, words, strict=False):
        if tag % 2:
            found.append(Span(start, end, kinds[tag // 2]))
        elif tag:
            found[-1] = found[-1]._replace(end=end)
    return found
