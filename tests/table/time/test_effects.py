import numpy as np
import pandas as pd
import pytest

from tui_nn.table.time.autoregression import autoregress, fit_autoregression
from tui_nn.table.time.effects import fit_effects
from tui_nn.table.time.weighting import significant_weight

ROWS = np.arange(800)


def effects(frame, y, time=None):
    found = fit_effects(frame, y, [name for name in frame if name != time], time, 0 * ROWS, ROWS, 7)
    return {(each.name, each.level or each.wave): each.slope for each in found}


def test_real_effects_are_found_on_a_wandering_series_and_a_wandering_input_is_not():
    random = np.random.default_rng(0)
    offer = pd.Categorical(random.choice(["none", "big"], 800, p=[0.8, 0.2]))
    frame = pd.DataFrame({"price": random.normal(size=800), "offer": offer})
    frame["unrelated"] = random.normal(size=800).cumsum()
    y = random.normal(size=800).cumsum() - 3 * frame.price + 10 * (offer == "big") + 5 * (ROWS % 7 == 0)
    assert effects(frame, y.to_numpy()) == pytest.approx({("price", 0): -3, ("offer", "big"): 10}, abs=0.2)


def test_the_time_of_year_is_an_effect():
    frame = pd.DataFrame({"day": pd.date_range("1970-01-01", periods=800)})
    y = 20 * np.sin(2 * np.pi * ROWS / 365.25) + np.random.default_rng(0).normal(size=800)
    assert effects(frame, y, "day") == pytest.approx({("day", 1): 20}, abs=0.3)


def test_an_autoregression_carries_a_cycle_on():
    wave = 5 + np.sin(ROWS * 2 * np.pi / 7.5)
    windows = np.lib.stride_tricks.sliding_window_view(wave[:700], 120).T
    slopes = fit_autoregression(windows[:, :-1], windows[-1, 1:], 2)
    ahead = autoregress(slopes, windows[:, -1:], np.zeros(30, int), np.arange(1, 31))
    assert ahead == pytest.approx(wave[700:730], abs=1e-6)


def test_a_correction_that_could_be_chance_gets_no_weight():
    corrections, noise = np.random.default_rng(0).normal(size=(2, 800))
    assert significant_weight(corrections, noise, ROWS // 8) == 0
    assert significant_weight(corrections, corrections / 2 + noise, ROWS // 8) == pytest.approx(0.5, abs=0.1)
