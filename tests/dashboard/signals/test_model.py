import numpy as np
import pytest

from apps.dashboard.signals import model
from benchmarks import signals as simulation


def flagged(counts, days=None):
    counts = np.array([counts])
    days = days or model.Days.alike(counts.shape[1])
    return [run.days for run in model.runs(model.score(counts, days).chance, days.collected)]


def test_simulated_spikes_are_caught_with_under_one_false_signal_a_month():
    trials = [simulation.trial(simulation.ours, *simulation.simulate(seed, 10)) for seed in range(5)]

    assert np.mean([false for false, _caught in trials]) <= 1
    assert np.mean([caught for _false, caught in trials]) >= 0.9


def test_a_weekdays_count_is_a_signal_on_a_quiet_sunday():
    weeks = [60, 60, 60, 60, 60, 60, 8] * 8

    assert flagged([*weeks, *[60] * 6, 8]) == []
    assert flagged([*weeks, *[60] * 6, 60]) == [[62]]


def test_an_erratic_series_needs_a_larger_rise_than_a_steady_one():
    erratic = np.random.default_rng(0).negative_binomial(1.5, 1.5 / 21.5, 56).tolist()

    assert flagged([20] * 56 + [70]) == [[56]]
    assert flagged([*erratic, 70]) == []


def test_an_earlier_event_does_not_hide_the_next():
    assert flagged([1] * 40 + [60] + [1] * 15 + [10]) == [[40], [56]]


def test_consecutive_days_are_one_signal_until_an_ordinary_day():
    assert flagged([1] * 56 + [12, 6, 12, 1, 12]) == [[56, 57, 58], [60]]


@pytest.mark.parametrize(("history", "signals"), [(27, []), (28, [[28]])])
def test_four_weeks_of_history_are_needed(history, signals):
    assert flagged([0] * history + [50]) == signals


def test_gaps_are_not_zeros():
    counts, days = [20] * 28 + [0] * 28 + [40], model.Days.alike(57)
    days.collected[28:56] = False

    assert model.score(np.array([counts]), days).expected[0, -1] == pytest.approx(20, abs=0.5)


def test_a_short_gap_does_not_end_a_signal():
    days = model.Days.alike(59)
    days.collected[57] = False

    assert flagged([1] * 56 + [12, 0, 12], days) == [[56, 58]]
