import numpy as np
import pytest

from tui_nn.table.time.features import describe, naive_forecasts
from tui_nn.table.time.remainder import Remainder
from tui_nn.table.time.seasons import Seasonality, choose_season
from tui_nn.table.time.smoothing import _filter


def holt(values, level, trend, alpha, beta, damping):
    losses = 0
    for value in values[np.argmax(~np.isnan(values)) :]:
        error = 0 if np.isnan(value) else value - level - damping * trend
        level, trend = level + damping * trend + alpha * error, damping * trend + beta * error
        losses += abs(error)
    return level, trend, losses


def forecasts(values, steps, season):
    window = np.full((120, 1), np.nan)
    window[-len(values) :, 0] = values
    which, ahead = np.zeros(steps, int), np.arange(1, steps + 1)
    found = describe(window, which, ahead, season, 1, Remainder("y", False, False, 0.01))
    return found.forecasts | naive_forecasts(window, which, ahead, season)


def test_the_filter_is_holts_recursion_whatever_the_lengths_and_gaps():
    random = np.random.default_rng(0)
    windows = random.normal(size=(30, 4))
    windows[:20, 0] = windows[:5, 2] = windows[10:13, 3] = np.nan
    start, slope = random.normal(size=(2, 4))
    found = np.array(_filter(windows, start, slope, np.array([0.4]), np.array([0.1]), np.array([0.9])))
    expected = [holt(windows[:, each], start[each], slope[each], 0.4, 0.1, 0.9) for each in range(4)]
    np.testing.assert_allclose(found[:, 0].T, expected, rtol=1e-4, atol=1e-5)


def test_theta_takes_half_a_trend_and_the_blend_follows_a_clear_one():
    found = forecasts(10 + 2.0 * np.arange(20), 5, 1)
    assert found["theta"] == pytest.approx(48 + np.arange(1, 6), abs=0.01)
    assert found["smoothing"] == pytest.approx(48 + 2 * np.arange(1, 6), abs=0.2)


@pytest.mark.parametrize("multiplies", [False, True])
def test_a_season_is_carried_on_as_differences_or_as_factors(multiplies):
    trend, pattern = 100 + 3.0 * np.arange(48), np.tile([1, -2, 0, 1], 12)
    values = trend * (1 + 0.1 * pattern) if multiplies else trend + 20 * pattern
    found = forecasts(values[:40], 8, 4)
    assert found["smoothing"] == pytest.approx(values[40:], rel=0.02)
    assert found["seasonal naive"].tolist() == 2 * values[36:40].tolist()


def test_noise_is_not_taken_for_a_season():
    windows = np.random.default_rng(0).normal(size=(36, 200))
    plain_means = windows.reshape(3, 12, -1).mean(axis=0)
    assert Seasonality.fit(windows, 12).effects.std() < 0.4 * plain_means.std()


def test_a_week_is_the_season_of_hours_only_if_the_days_differ():
    hours = np.arange(24 * 28)
    daily = np.sin(hours * np.pi / 12) + np.random.default_rng(0).normal(0, 0.1, len(hours))
    assert choose_season([daily], [24, 168]) == 24
    assert choose_season([daily * (hours // 24 % 7 < 5)], [24, 168]) == 168
