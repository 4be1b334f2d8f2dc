"""The score beside a forecast: a backtest of the same length on the test rows, which needs no training."""

from collections.abc import Collection
from typing import Any

import numpy as np

from tui_nn.analysis.forecast.direct import forecast_rows
from tui_nn.model import Model
from tui_nn.model.series_scores import series_scores
from tui_nn.progress import OnProgress
from tui_nn.table import SeriesSet


def past_accuracy(
    model: Model, steps: int, unknown: Collection[str], on_progress: OnProgress
) -> dict[str, dict[str, Any]]:
    """Each target's scores, or nothing if the model has learnt all the rows.

    The model from before the refit forecasts from the end of its training rows, and again after each
    `steps` periods. Like the forecast itself, it does without the inputs in `unknown`.
    """
    series = model.encoder.series
    assert isinstance(series, SeriesSet)
    if model.lineage.final and not unknown:  # The model before it had test rows, though for its own horizon.
        earlier = model.report["estimate"].items()
        return {name: scores for name, scores in earlier if scores and scores["rows"] and "steps" in scores}
    past = series.past
    origins = past.origins(past.backtest_steps(series.tested, steps))
    rows = np.flatnonzero(series.tested & (origins >= 0) & (past.periods[origins] > 0))
    if model.lineage.final or model.lineage.remembered or not len(rows):
        return {}
    values, forecasts = forecast_rows(model, past, rows, origins[rows], unknown, on_progress)
    scores = {}
    for name, forecast in forecasts.items():
        actual = values[name].to_numpy()
        scores[name] = {
            "rows": len(rows),
            "rms": float(np.sqrt(np.mean(np.square(forecast.predicted - actual)))),
            "coverage": float(np.mean((forecast.low <= actual) & (actual <= forecast.high))),
            "uncertainty": {},
            "beats_linear": None,
        } | series_scores(series, name, values, forecast.predicted)
    return scores
