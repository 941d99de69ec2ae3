import numpy as np
import pytest
from sklearn import metrics

from apps.analysis.scoring import Tally, calibration_error, confusion, proportion


def noisy(rows):
    random = np.random.default_rng(0)
    truth = random.choice(list("abc"), rows, p=[0.6, 0.3, 0.1])
    return truth, np.where(random.random(rows) < 0.7, truth, random.choice(list("abcd"), rows))


def test_one_label_scores_agree_with_scikit_learn():
    truth, said = noisy(300)
    tally = Tally([[label] for label in truth], [[label] for label in said])
    assert tally.macro_f1().value == pytest.approx(metrics.f1_score(truth, said, average="macro"))
    assert tally.accuracy().value == pytest.approx(metrics.accuracy_score(truth, said))
    assert tally.kappa().value == pytest.approx(metrics.cohen_kappa_score(truth, said))
    assert confusion(truth, said, "abcd") == metrics.confusion_matrix(truth, said).tolist()


def test_rows_may_hold_any_number_of_items():
    tally = Tally([["a1", "a2"], [], ["b1"]], [["a1"], ["b2"], ["b1", "b3"]], label_of=lambda item: item[0])
    assert (tally.precision().value, tally.recall().value) == pytest.approx((2 / 4, 2 / 3))
    assert tally.micro_f1().value == pytest.approx(4 / 7)
    assert {label: (size, round(f1.value, 2)) for label, (size, f1) in tally.by_label().items()} == {
        "a": (2, 0.67),
        "b": (1, 0.5),
    }


def test_resampling_gives_the_textbook_interval_for_a_share():
    truth, said = noisy(1000)
    tally = Tally([[label] for label in truth], [[label] for label in said])
    assert tally.micro_f1() == pytest.approx(tally.accuracy(), abs=0.005)


def test_wilsons_interval():
    assert proportion(8, 10) == pytest.approx((0.8, 0.490, 0.943), abs=0.001)
    assert proportion(0, 0) == (0, 0, 1)


def test_nothing_to_find_scores_zero():
    assert Tally([[], []], [[], []]).micro_f1() == (0, 0, 0)


def test_errors_in_different_bins_do_not_cancel():
    confidences, correct = [1.0, 1.0, 0.5, 0.5], [True, False, True, True]
    assert calibration_error(confidences, correct).value == pytest.approx(0.5)
    assert calibration_error([0.75] * 4, [True, True, True, False]).value == pytest.approx(0)
