"""What a reader should know beside a forecast, in words."""

from typing import Any

from tui_nn.reporting.formatting import figure, percent
from tui_nn.reporting.scores import headline, verdict

MAX_NAMES = 5


def unknown_inputs_text(names: list[str]) -> str:
    """A sentence on the inputs that a forecast had to do without."""
    listed = ", ".join(map(repr, names[:MAX_NAMES]))
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return f"The forecast does without future values of {listed}{more}, and takes them as in the recent past."


def backtest_text(scores: dict[str, Any] | None, steps: int) -> str:
    """One target's backtest beside a forecast of so many steps. `scores` is None if there is none."""
    if not scores:
        return "There is no backtest beside this forecast. Run one before you trust it (validate --steps)."
    reached = scores["steps"]
    span = "1 step" if reached == 1 else f"{reached} steps"
    short = ", as far as the test rows reach" if reached < steps else ""
    naive = figure(scores["baseline_mase" if "mase" in scores else "baseline_rms"])
    return (
        f"Backtest over {span}{short}: {headline(scores)}; {scores['baseline']} has {naive}. "
        f"{verdict(scores)} The intervals held {percent(scores['coverage'])}."
    )


def worst_series_text(by_series: list[dict[str, Any]]) -> str:
    """A sentence that names the series with the highest MASE."""
    worst = ", ".join(f"{each['name']} {figure(each['mase'])}" for each in by_series[:MAX_NAMES])
    more = ", and so on" if len(by_series) > MAX_NAMES else ""
    return f"MASE of the {len(by_series):,} series, worst first: {worst}{more}."
