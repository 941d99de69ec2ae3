"""False and caught signals in simulated counts, for the product's model and for EARS C2.

    python -m benchmarks.signals [--first-seed 0] [--seeds 20] [--size 10]

Each seed draws 39 negative binomial series, with means log-uniform from 0.05 to 50 a day and weekends at 0.6.
After eight weeks of history come twelve months, in which every signal is false. Then each day of the first
four weeks in turn is set to eight stories or five times the series' mean, whichever is more.
"""

import argparse
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from apps.dashboard.signals import model

SERIES, HISTORY, MONTHS, SPIKED_DAYS = 39, 56, 12, 28
BANDS = [0.05, 0.5, 1, 2, 5, 50]
Detector = Callable[[np.ndarray], np.ndarray]


def simulate(seed: int, size: float) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    means = np.exp(random.uniform(np.log(0.05), np.log(50), SERIES))
    daily = np.outer(means, np.where(np.arange(HISTORY + 30 * MONTHS) % 7 < 5, 1, 0.6))
    return means, random.negative_binomial(size, size / (size + daily))


def ours(counts: np.ndarray) -> np.ndarray:
    days = model.Days.alike(counts.shape[1])
    flagged = np.zeros(counts.shape, bool)
    for run in model.runs(model.score(counts, days).chance, days.collected):
        flagged[run.series, run.days] = True
    return flagged


def ears_c2(counts: np.ndarray, least_deviation: float = 0) -> np.ndarray:
    """Over three standard deviations above the mean of seven days that ended three days before."""
    baseline = sliding_window_view(counts[:, :-3], 7, axis=1)
    limit = baseline.mean(-1) + 3 * np.maximum(baseline.std(-1, ddof=1), least_deviation)
    return np.pad(counts[:, 9:] > limit, [(0, 0), (9, 0)])


def trial(detect: Detector, means: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
    """False signals a month, with consecutive days as one, and the share of each series' spikes caught."""
    flagged = detect(counts)[:, HISTORY:]
    false = (np.diff(flagged.astype(int), prepend=0) == 1).sum() / MONTHS
    caught = []
    for day in range(HISTORY, HISTORY + SPIKED_DAYS):
        spiked = counts[:, day - HISTORY : day + 1].copy()
        spiked[:, -1] = np.maximum(8, np.round(5 * means))
        caught.append(detect(spiked)[:, -1])
    return false, np.mean(caught, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--size", type=float, default=10, help="The smaller, the more overdispersed.")
    options = parser.parse_args()
    worlds = [simulate(options.first_seed + n, options.size) for n in range(options.seeds)]
    bands = np.digitize(np.concatenate([means for means, _counts in worlds]), BANDS[1:-1])
    detectors: dict[str, Detector] = {
        "newsmonitor": ours,
        "EARS C2": ears_c2,
        "EARS C2, deviation at least 1": lambda counts: ears_c2(counts, 1),
    }
    names = [f"Mean {low} to {BANDS[n + 1]}" for n, low in enumerate(BANDS[:-1])]
    print("| Method | False signals a month | In the worst seed | Caught |", " | ".join(names), "|")
    print("|---" * (4 + len(names)) + "|")
    for name, detect in detectors.items():
        false, by_seed = zip(*(trial(detect, *world) for world in worlds), strict=True)
        caught = np.concatenate(by_seed)
        shares = [caught.mean(), *(caught[bands == band].mean() for band in range(len(names)))]
        cells = [name, f"{np.mean(false):.2f}", f"{max(false):.2f}", *(f"{share:.1%}" for share in shares)]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
