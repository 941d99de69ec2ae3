from itertools import pairwise, product

import numpy as np
import pytest

from apps.analysis.model import LabelSet, decoding

TAGS = 5


def best_by_trying_all(emissions, transitions):
    def score(path):
        moves = list(pairwise([TAGS, *path, TAGS]))
        if any(after in (2, 4) and before not in (after - 1, after) for before, after in moves):
            return -np.inf
        return sum(transitions[move] for move in moves) + sum(emissions[step] for step in enumerate(path))

    return list(max(product(range(TAGS), repeat=len(emissions)), key=score))


def test_viterbi_finds_the_best_well_formed_path_for_every_length():
    random = np.random.default_rng(0)
    emissions, transitions = random.normal(size=(30, 4, TAGS)), random.normal(size=(TAGS + 1, TAGS + 1))
    lengths = np.arange(30) % 5
    paths = decoding.best_paths(emissions, lengths, transitions)
    for path, scores, length in zip(paths.tolist(), emissions, lengths, strict=True):
        assert path == best_by_trying_all(scores[:length], transitions) + [0] * (4 - length)


def test_neighbouring_entities_stay_apart():
    words = [(0, 4), (5, 9), (10, 14), (15, 17), (18, 22)]
    found = decoding.spans([1, 2, 1, 0, 3], words, ["PLACE", "PERSON"])
    assert found == [(0, 9, "PLACE"), (10, 14, "PLACE"), (18, 22, "PERSON")]


def test_the_temperature_softens_confidence():
    [answer] = decoding.answers(LabelSet("x", ["a", "b"], temperature=2), np.log([[1, 9]]))
    assert answer == (["b"], 0.75)


def test_confidence_in_several_labels_is_that_of_getting_them_all_right():
    [answer] = decoding.answers(LabelSet("x", ["a", "b", "c"], multi=True), np.log([[9, 1 / 4, 1]]))
    assert answer == (["a", "c"], pytest.approx(0.9 * 0.8 * 0.5))
