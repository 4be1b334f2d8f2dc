"""Forecast from several past dates, each time knowing only what came before, beside the naive forecasts."""

from math import gcd
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.forecast.forecast import forecastable, future_inputs
from tui_nn.analysis.forecast.simulation import simulate
from tui_nn.analysis.validation.fold_trainer import FoldTrainer
from tui_nn.settings import InputError, with_values
from tui_nn.table import Dataset


def backtest(dataset: Dataset, refit: FoldTrainer, steps: int) -> dict[str, Any]:
    series = forecastable(dataset.series, dataset.targets.values(), steps)
    rows, table = dataset.timeline, dataset.table
    periods = series.calendar.periods(rows + 1.0 if dataset.time is None else dataset.time.to_numpy()[rows])
    values = dataset.values[series.targets].take(rows).set_axis(periods)
    origins = _origins(values.dropna().index.to_numpy(), steps, refit.count, series.season)
    whole = {"split.method": "ordered", "split.test": 0.0, "data.exclude_rows": []}
    settings = with_values(refit.settings, whole | ({} if series.name else {"data.lags": series.lags}))
    predictions = []
    for origin in origins:
        # The model gets a table that ends at the origin, so nothing later can reach it.
        model = refit.fit(table.take(rows[periods <= origin]), settings)
        own = model.encoder.series
        assert own
        inputs, _ = future_inputs(model, own, steps, table.take(rows[periods > origin][:steps]))
        predictions.append(simulate(model, own, steps, inputs, refit.wait))
    ahead = np.arange(1, steps + 1)
    seasons_back = -(-ahead // series.season) * series.season
    targets = {}
    for name in series.targets:
        actual = _at(values[name], origins[:, None] + ahead)
        parts = {
            part: np.array([getattr(each[name], part) for each in predictions])
            for part in ("predicted", "low", "high")
        }
        forecasts = {
            "rms": parts["predicted"],
            "naive_rms": _at(values[name], origins[:, None] + 0 * ahead),
            "seasonal_naive_rms": _at(
                values[name].dropna(), origins[:, None] + ahead - seasons_back, "ffill"
            ),
        }
        targets[name] = _scores(actual, forecasts, parts["low"], parts["high"])
    last_rows = rows[periods.searchsorted(origins)]
    return {
        "method": "backtest",
        "steps": steps,
        "season": series.season,
        "origins": table.text(series.name, last_rows) if series.name else [str(row + 1) for row in last_rows],
        "ignored": dataset.ignored,
        "warnings": dataset.warnings,
        "targets": targets,
    }


def _origins(known: np.ndarray, steps: int, count: int, season: int) -> np.ndarray:
    """Periods with known values, at most `steps` apart, as late as can be and all in the later half."""
    last = known.searchsorted(known[-1] - steps, "right") - 1
    stride = min(steps, (last - len(known) // 2 + 1) // (count - 1))
    if stride < 1:
        raise InputError(
            f"A backtest of {steps} steps from {count} origins needs about "
            f"{2 * (steps + count - 1)} periods, and the series has {len(known)}. "
            "Use fewer steps or origins (--folds)."
        )
    while gcd(stride, season) > 1:  # Otherwise every origin would lie at the same few points of the season.
        stride -= 1
    return known[last - stride * np.arange(count)[::-1]]


def _at(values: "pd.Series[float]", periods: np.ndarray, fill: Any = None) -> np.ndarray:
    return values.reindex(periods.ravel(), method=fill).to_numpy().reshape(periods.shape)


def _scores(
    actual: np.ndarray, forecasts: dict[str, np.ndarray], low: np.ndarray, high: np.ndarray
) -> dict[str, Any]:
    """Each array is [origins, steps]."""
    errors = {key: forecast - actual for key, forecast in forecasts.items()}
    judged = ~np.isnan(actual + low)
    return {
        "kind": "number",
        **{key: _rms(error) for key, error in errors.items()},
        "coverage": float(((low <= actual) & (actual <= high))[judged].mean()) if judged.any() else None,
        "by_step": {key: list(map(_rms, error.T)) for key, error in errors.items()},
        "by_origin": {key: list(map(_rms, error)) for key, error in errors.items()},
    }


def _rms(errors: np.ndarray) -> float | None:
    known = errors[~np.isnan(errors)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else None
