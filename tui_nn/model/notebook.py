"""How a model shows itself in a notebook."""

from html import escape
from typing import Any

import pandas as pd

from tui_nn.model.quoting import sample_scores

MAX_NAMES = 20
SCORES = {
    "rows": "Rows",
    "rms": "RMS",
    "mae": "MAE",
    "mase": "MASE",
    "r2": "R²",
    "coverage": "Intervals' coverage",
    "linear_rms": "RMS of a linear model",
    "baseline_rms": "RMS of the mean",
    "error": "Error",
    "log_loss": "Log loss",
    "auc": "AUC",
    "linear_error": "Error of a logistic model",
    "baseline_error": "Error of the commonest class",
}


def summary_html(title: str, report: dict[str, Any]) -> str:
    """Each target's main scores on each sample, then the inputs and the warnings."""
    parts = [f"<p><b>{escape(title)}</b></p>"]
    for target in report["targets"]:
        samples = sample_scores(report, target)
        if known := report["targets"][target].get("known"):
            samples["known subjects"] = known
        columns = {sample: _column(scores) for sample, scores in samples.items()}
        parts.append(pd.DataFrame(columns).rename_axis(columns=target).to_html())
    names = list(report["inputs"])
    more = f" and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
    remarks = [f"Inputs: {', '.join(names[:MAX_NAMES])}{more}.", *report["warnings"]]
    return "".join([*parts, *(f"<p>{escape(remark)}</p>" for remark in remarks)])


def _column(scores: dict[str, Any]) -> dict[str, str]:
    # A series is judged against the better naive forecast, which its scores name.
    labels = SCORES | ({"baseline_rms": "RMS of the best naive forecast"} if "baseline" in scores else {})
    return {label: _figure(scores[key]) for key, label in labels.items() if key in scores}


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
