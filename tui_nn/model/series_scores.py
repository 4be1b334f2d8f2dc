"""The scores of forecasts: MASE, overall and by series, beside the naive forecasts and not the mean."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.scores.comparison import compare
from tui_nn.scores.uncertainty import of_mean
from tui_nn.table import Series, SeriesSet
from tui_nn.table.time.features import SIMPLE_FORECASTS
from tui_nn.table.time.history import series_names, series_numbers
from tui_nn.table.time.remainder import derived_name
from tui_nn.table.time.series_set import STEPS, STRETCH

NAIVE_FORECASTS = ("naive", "seasonal naive")
MIN_INDEPENDENT_SERIES = 20
"""With fewer series, the stretches of one horizon are taken as the independent units, not the series."""


def series_scores(
    series: Series | SeriesSet,
    target: str,
    values: pd.DataFrame,
    predicted: np.ndarray,
    linear: np.ndarray | None = None,
) -> dict[str, Any]:
    """The scores that a series adds or replaces. Its "baseline" is the better of the naive forecasts."""
    actual = values[target].to_numpy()
    if isinstance(series, Series):
        lags = series.lag_names(target)
        columns = {"naive": lags[0]} | (
            {"seasonal naive": lags[series.season - 1]} if series.season <= len(lags) else {}
        )
        return _beside_naive(
            actual, predicted, {name: values[lag].to_numpy() for name, lag in columns.items()}
        )

    simple = {name: values[derived_name(target, name)].to_numpy() for name in SIMPLE_FORECASTS}
    found = {"steps": int(values[STEPS].max()), "series": len(np.unique(series_numbers(values, series.keys)))}
    weights = mase_weights(series, target, values)
    if not weights.any():  # Every series has been constant.
        return found | _beside_naive(actual, predicted, simple)

    forecasts = simple | {"model": predicted} | ({} if linear is None else {"linear": linear})
    losses = {name: np.abs(forecast - actual) * weights for name, forecast in forecasts.items()}
    baseline = min(NAIVE_FORECASTS, key=lambda name: losses[name].mean())
    many = found["series"] >= MIN_INDEPENDENT_SERIES
    units = series_numbers(values, series.keys) if many else values[STRETCH].to_numpy()
    model = losses.pop("model")
    scores = {
        **found,
        "mase": float(model.mean()),
        **{f"{score_name(name)}_mase": float(loss.mean()) for name, loss in losses.items()},
        "baseline": baseline,
        "baseline_mase": float(losses[baseline].mean()),
        "baseline_rms": _rms(simple[baseline] - actual),
        # One stretch gives no test, but the verdict can still say which forecast is ahead.
        **{key: bool(found) for key, found in compare("baseline", model, losses[baseline], units).items()},
        "uncertainty": {"mase": of_mean(model, units)},
    }
    return scores | (compare("linear", model, losses["linear"], units) if "linear" in losses else {})


def by_series(
    series: SeriesSet, target: str, values: pd.DataFrame, predicted: np.ndarray
) -> list[dict[str, Any]]:
    """Each series' name, rows, RMS, MASE and the naive forecasts' MASE, the worst MASE first."""
    actual, scale = values[target].to_numpy(), values[derived_name(target, "MASE scale")].to_numpy()
    errors = {"rows": 1, "rms": np.square(predicted - actual), "mase": np.abs(predicted - actual) / scale}
    for name in NAIVE_FORECASTS:
        forecast = values[derived_name(target, name)].to_numpy()
        errors[f"{score_name(name)}_mase"] = np.abs(forecast - actual) / scale
    numbers = series_numbers(values, series.keys)
    groups = pd.DataFrame(errors).groupby(numbers)
    table = groups.mean().assign(rows=groups.size(), rms=lambda means: np.sqrt(means["rms"]))
    table.insert(0, "name", series_names(values.take(np.unique(numbers, return_index=True)[1]), series.keys))
    table = table.sort_values("mase", ascending=False, kind="stable")
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [{str(key): value for key, value in row.items()} for row in rows]


def mase_weights(series: SeriesSet, target: str, values: pd.DataFrame) -> np.ndarray:
    """Weights that make the mean absolute error the mean of the series' MASE. 0 for a row with no scale."""
    scale = values[derived_name(target, "MASE scale")].to_numpy()
    numbers, scaled = series_numbers(values, series.keys), ~np.isnan(scale)
    rows = np.bincount(numbers, scaled)
    weights = np.zeros(len(values))
    weights[scaled] = (
        len(values) / np.count_nonzero(rows) / (rows[numbers] * scale)[scaled] if scaled.any() else 0
    )
    return weights


def score_name(forecast: str) -> str:
    """How a simple forecast is spelt in the keys of scores, such as "seasonal_naive"."""
    return forecast.replace(" ", "_")


def _beside_naive(actual: np.ndarray, predicted: np.ndarray, simple: dict[str, np.ndarray]) -> dict[str, Any]:
    known = ~np.isnan(predicted + sum(simple.values()))
    if not known.any():
        return {}
    errors = {name: (simple[name] - actual)[known] for name in NAIVE_FORECASTS if name in simple}
    baseline = min(errors, key=lambda name: _rms(errors[name]))
    comparison = compare("baseline", np.square(predicted - actual)[known], np.square(errors[baseline]))
    return {"baseline": baseline, "baseline_rms": _rms(errors[baseline]), **comparison}


def _rms(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))
