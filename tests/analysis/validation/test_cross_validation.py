import json

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.analysis.validation import fold_trainer
from tui_nn.reporting.validation import validation_text
from tui_nn.samples import SAMPLES
from tui_nn.settings import InputError

QUICK = {"mlp.hidden": [8], "mlp.embedding": "none", "stopping.max_epochs": 10}


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 100))
    kind = np.where(np.arange(100) % 5, "common", "rare")
    return pd.DataFrame({"x": x, "site": random.integers(0, 20, 100), "kind": kind, "y": x + noise})


@pytest.fixture
def monthly():
    steps = np.arange(120)
    y = 100 + steps + 10 * np.sin(steps * np.pi / 6) + np.random.default_rng(0).normal(0, 2, 120)
    return pd.DataFrame({"month": pd.date_range("2010-01-01", periods=120, freq="MS"), "y": y})


@pytest.fixture
def datasets(monkeypatch):
    """What each training was given."""
    given, fit = [], fold_trainer.fit
    monkeypatch.setattr(
        fold_trainer, "fit", lambda training, *rest: given.append(training.dataset) or fit(training, *rest)
    )
    return given


def test_every_row_is_scored_once_in_folds_that_keep_the_class_shares(frame, datasets):
    shares = []
    result = tui_nn.validate(frame, "kind", QUICK | {"split.detect": False}, on_progress=shares.append)
    tests = [dataset.samples["test"] for dataset in datasets]
    assert sorted(np.concatenate(tests)) == list(range(100))
    assert [(frame.kind[rows] == "rare").sum() for rows in tests] == [4] * 5
    assert not any(set(dataset.samples["train"]) & set(dataset.samples["test"]) for dataset in datasets)
    target = json.loads(json.dumps(result))["targets"]["kind"]
    losses = [fold["log_loss"] for fold in target["folds"]]
    assert [target["mean"]["log_loss"], target["spread"]["log_loss"]] == pytest.approx(
        [np.mean(losses), np.std(losses, ddof=1)]
    )
    assert "100 rows in 5 folds" in validation_text(result)
    assert 0.8 <= shares[-1] <= 1


def test_folds_keep_groups_together(frame, datasets):
    tui_nn.validate(frame, "y", QUICK | {"split.method": "group", "split.column": "site"}, folds=3)
    sites = [[set(frame.site[dataset.samples[name]]) for name in ("train", "test")] for dataset in datasets]
    assert [len(train & test) for train, test in sites] == [0, 0, 0]


def test_folds_in_time_train_only_on_the_past(monthly, datasets):
    tui_nn.validate(monthly, "y", QUICK | {"data.order": "month"}, folds=3)
    assert [dataset.samples["test"].min() - dataset.samples["train"].max() for dataset in datasets] == [
        1,
        1,
        1,
    ]


def test_too_many_folds_are_refused(frame):
    with pytest.raises(InputError, match="Use fewer"):
        tui_nn.validate(frame[:10], "y", QUICK, folds=11)


def test_a_backtest_beats_seasonal_naive_on_a_trend(monthly):
    result = tui_nn.validate(monthly, "y", QUICK | {"data.order": "month"}, steps=12)
    scores, y = result["targets"]["y"], monthly.y.to_numpy()
    assert (len(result["origins"]), result["origins"][-1]) == (10, "2018-12-01")
    assert scores["by_origin"]["naive_rms"][-1] == pytest.approx(np.sqrt(np.mean((y[108:] - y[107]) ** 2)))
    assert scores["by_origin"]["seasonal_naive_rms"][-1] == pytest.approx(
        np.sqrt(np.mean((y[108:] - y[96:108]) ** 2))
    )
    assert scores["rms"] < 0.5 * scores["seasonal_naive_rms"]
    assert "Better than both" in validation_text(result)


def test_a_backtest_beats_seasonal_naive_on_sunspots():
    chosen = {
        "data.order": "year",
        "preset": "plain",
        "ensemble.members": 8,
        "mlp.hidden": [16],
        "mlp.batch": 32,
    }
    result = tui_nn.validate(
        SAMPLES["sunspots"].data, "sunspots", chosen | {"stopping.max_epochs": 100}, steps=11
    )
    assert result["season"] == 11
    assert result["targets"]["sunspots"]["rms"] < result["targets"]["sunspots"]["seasonal_naive_rms"]


def test_nothing_after_an_origin_reaches_its_forecast(monthly):
    def last_errors(shift):
        shifted = monthly.assign(y=monthly.y + shift * (monthly.index >= 117))
        result = tui_nn.validate(shifted, "y", QUICK | {"data.order": "month"}, folds=2, steps=3)
        return result["targets"]["y"]["by_origin"]["rms"][-1]

    # With the forecast f fixed, the squared error mean((f − y − s)²) has a second difference of exactly 2s².
    low, middle, high = (last_errors(shift) ** 2 for shift in (-50, 0, 50))
    assert low - 2 * middle + high == pytest.approx(2 * 50**2)
