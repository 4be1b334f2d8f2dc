import json

import numpy as np
import pytest

from tui_nn.scores import number_scores

ACTUAL, PREDICTED = np.array([1.0, 2, 3, 4]), np.array([1.5, 2, 2.5, 5])


def test_known_values():
    scores = number_scores(ACTUAL, PREDICTED, 1, 4, baseline=2, linear=ACTUAL + 3)
    wanted = {
        "rms": 0.612372,
        "normalized_rms": 0.204124,
        "unexplained_variance": 0.3,
        "correlation": 0.836660,
        "pearson": np.corrcoef(ACTUAL, PREDICTED)[0, 1],
        "mae": 0.5,
        "inside_band": 0.75,
        "baseline_rms": 1.5**0.5,
        "linear_rms": 3,
    }
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted, abs=1e-6)


def test_correlation_is_not_pearson_s_and_is_zero_when_worse_than_the_mean():
    scores = number_scores(ACTUAL, ACTUAL + 10, 1, 4, 2.5)
    assert (scores["correlation"], scores["pearson"]) == (0, pytest.approx(1))
    assert scores["beats_baseline"] is False


def test_blank_rows_are_not_scored():
    scores = number_scores(np.append(ACTUAL, np.nan), np.append(PREDICTED, 9), 1, 4, 2.5)
    assert scores == number_scores(ACTUAL, PREDICTED, 1, 4, 2.5)


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_what_does_not_exist_is_none(rows):
    scores = number_scores(np.full(rows, 0.1), np.full(rows, 0.1), 2, 2, 2)
    assert [scores[key] for key in ("normalized_rms", "correlation", "pearson", "linear_rms")] == [None] * 4
    json.dumps(scores, allow_nan=False)


def test_the_uncertainty_is_the_spread_over_fresh_samples():
    rng = np.random.default_rng(0)
    samples = [
        number_scores(actual, actual + rng.normal(0, 0.5, 300), -3, 3, 0)
        for actual in rng.normal(size=(1000, 300))
    ]
    for key in ("rms", "normalized_rms", "unexplained_variance", "correlation", "pearson", "mae"):
        claimed = np.mean([scores["uncertainty"][key] for scores in samples])
        assert claimed == pytest.approx(1.96 * np.std([scores[key] for scores in samples]), rel=0.15)


def test_a_lead_within_chance_is_no_lead():
    actual, ours, rival = np.random.default_rng(1).normal(size=(3, 200))
    rival *= 1.01 * np.linalg.norm(ours) / np.linalg.norm(rival)
    scores = number_scores(10 * actual, 10 * actual + ours, -30, 30, 0, linear=10 * actual + rival)
    assert scores["rms"] < scores["linear_rms"]
    assert (scores["beats_baseline"], scores["beats_linear"]) == (True, False)


def test_the_usual_scores():
    scores = number_scores(ACTUAL, PREDICTED, 1, 4, 2, interval=(PREDICTED - 0.5, PREDICTED + 0.5))
    wanted = {"r2": 0.7, "bias": 0.25, "mape": (1 / 2 + 1 / 6 + 1 / 4) / 4, "coverage": 0.75}
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_mape_needs_positive_values_and_coverage_needs_intervals():
    scores = number_scores(ACTUAL - 1, PREDICTED, 0, 3, 2, interval=(np.full(4, np.nan), np.full(4, np.nan)))
    assert (scores["mape"], scores["coverage"]) == (None, None)


def test_repeating_each_subject_s_row_adds_no_certainty():
    actual, noise = np.random.default_rng(2).normal(size=(2, 50))
    units = np.repeat(np.arange(50), 20)
    once = number_scores(actual, actual + noise / 2, -3, 3, 0)
    repeated = number_scores(actual[units], (actual + noise / 2)[units], -3, 3, 0, units=7 * units - 9)
    assert repeated["subjects"] == 50
    assert repeated["uncertainty"] == pytest.approx(once["uncertainty"], rel=0.02)


def test_one_subject_gives_no_uncertainty_and_no_comparison():
    scores = number_scores(ACTUAL, PREDICTED, 1, 4, 2, units=np.zeros(4, int))
    assert {scores["beats_baseline"], *scores["uncertainty"].values()} == {None}
