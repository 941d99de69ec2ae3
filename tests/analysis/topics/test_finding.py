import random

import numpy as np
import pytest

from apps.analysis.topics.finding import Corpus
from apps.analysis.topics.sorter import NONE, Sorter
from tests.subjects import SUBJECTS, nonsense, titles, vector


def corpus(texts):
    return Corpus(texts, np.stack([vector(text) for text in texts]))


def strays(count):
    chance = random.Random(0)
    return [" ".join(nonsense(chance, 6)) for _ in range(count)]


@pytest.mark.parametrize("count", [4, 5, 6])
def test_it_finds_as_many_topics_as_there_are_subjects(count):
    subjects = list(SUBJECTS)[:count]
    texts = [title for subject in subjects for title in titles(subject, 100)] + strays(100)
    clusters = corpus(texts).clusters()
    assert sorted(cluster.words[0] for cluster in clusters) == sorted(subjects)
    for cluster in clusters:
        assert {texts[member] for member in cluster.members} == set(titles(cluster.words[0], 100))


@pytest.mark.parametrize("texts", [strays(400), [f"{n} !" for n in range(300)]], ids=["words", "no words"])
def test_unrelated_titles_make_no_topic(texts):
    vectors = np.random.default_rng(0).integers(-20, 20, (len(texts), 384))
    assert Corpus(texts, vectors).clusters() == []


def test_identical_vectors_are_no_error():
    texts = strays(250)
    assert Corpus(texts, np.ones((250, 384))).clusters() == []


def test_a_word_that_all_titles_have_names_no_topic():
    texts = [f"covid {title}" for subject in SUBJECTS for title in titles(subject)]
    assert not any("covid" in cluster.words for cluster in corpus(texts).clusters())


def test_a_name_keeps_a_phrase_as_it_is_written():
    texts = [f"KRI Nanggala-402, {stray}" for stray in strays(40)] + titles("mudik") + titles("gempa")
    assert "KRI Nanggala-402" in [cluster.name for cluster in corpus(texts).clusters()]


def test_a_title_is_sorted_alone_as_it_was_in_the_survey():
    texts = [title for subject in SUBJECTS for title in titles(subject, 30)] + strays(30)
    whole = corpus(texts)
    clusters = whole.clusters()
    sorter = Sorter(whole.mean, [one.centre for one in clusters], [one.terms for one in clusters])
    found = {int(member): label for label, cluster in enumerate(clusters) for member in cluster.members}
    alone = [sorter.sort([text], vector(text)[None])[0] for text in texts]
    assert alone == [found.get(row, NONE) for row in range(len(texts))]
