import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay import params as settings
from hearsay.timeline.detectors.baselines import Hsieh, Zubiaga
from hearsay.timeline.detectors.han import Han, features
from hearsay.timeline.windows import Window

PARAMS = settings.load().detectors

runs = st.lists(st.integers(1, 400), min_size=1, max_size=12) | st.integers(1, 40).map(lambda gap: [0] * gap)
series = st.lists(runs, min_size=1, max_size=12).map(lambda parts: [3, *(count for part in parts for count in part)])


def flagged(detector, counts, params=PARAMS):
    filled = np.flatnonzero(counts)
    gaps = np.diff(filled, prepend=-1) - 1
    return [i for i, gap in zip(filled, gaps, strict=True) if detector.step(Window(counts[i], int(gap)), params)]


def algorithm_1(counts, calibration):
    """The paper's table and algorithm over every window, the empty ones too."""
    c = pd.Series(counts, dtype=float)
    s = c.ewm(alpha=0.3, adjust=False).mean()
    d = s.diff().fillna(0)
    z = d.shift().rolling(3, min_periods=1).mean().fillna(0)
    theta = (s.shift() + s.rolling(4, min_periods=2).std()).fillna(0)
    psi = (0.01 * z.shift() + 0.99 * d).fillna(0)
    labels = [False]
    for i in range(1, len(c)):
        known = slice(0, min(i + 1, calibration))
        if not (c[i] > min(c[known].mean(), 100) and c[i] > 10):
            labels.append(False)
        elif labels[-1]:
            labels.append(s[i] >= theta[i] or c[i - 1] <= c[i])
        else:
            labels.append(s[i] > theta[i] and psi[i] > theta[known].max())
    return list(np.flatnonzero(labels))


def test_features_are_those_of_table_1():
    # Counts 10, 20, 10, 40, 100 give s = 10, 13, 12.1, 20.47, 44.329 and d = 0, 3, -0.9, 8.37, 23.859.
    ewm_mean, theta, psi = features([10, 13, 12.1, 20.47, 44.329], PARAMS.han)
    assert ewm_mean == 44.329
    assert theta == pytest.approx(20.47 + 15.0448, abs=1e-3)  # the deviation of the last four
    assert psi == pytest.approx(0.01 * (0 + 3 - 0.9) / 3 + 0.99 * 23.859)


def test_a_burst_is_flagged_while_it_rises():
    assert flagged(Han(), [5] * 30 + [60, 120, 200, 90, 40, 10]) == [30, 31, 32]


def test_the_papers_detector_goes_deaf_when_collection_starts_in_a_burst():
    assert flagged(Han(), [500, 300, 100] + [5] * 30 + [60, 120, 200, 90]) == []


@given(series, st.sampled_from([2, 5, 24, 36]))
def test_labels_are_those_of_algorithm_1(counts, calibration):
    params = settings.load(None, {"detectors.han.calibration": calibration}).detectors
    assert flagged(Han(), counts, params) == algorithm_1(counts, calibration)


@given(series)
def test_hsieh_flags_counts_above_its_moving_threshold(counts):
    thresholds = [0.85 * (np.mean(counts[: i + 1]) + 1.75 * np.std(counts[: i + 1])) for i in range(len(counts))]
    assert flagged(Hsieh(), counts) == [i for i in range(1, len(counts)) if counts[i] > thresholds[i]]


@given(series)
def test_zubiaga_flags_counts_above_nine_tenths_of_the_earlier_ones(counts):
    expected = [i for i in range(1, len(counts)) if np.mean(np.less(counts[:i], counts[i])) > 0.9]
    assert flagged(Zubiaga(), counts) == expected
