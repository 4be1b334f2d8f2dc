"""The result of `validate` in words."""

from typing import Any

from tui_nn.reporting.forecast import worst_series_text
from tui_nn.reporting.formatting import Section, figure, percent, section_text
from tui_nn.reporting.scores import JUDGED, judged_by, score_lines

# What the keys of each forecast's scores start with, and its heading.
FORECASTS = {
    "": "Model",
    "naive_": "Naive",
    "seasonal_naive_": "Seasonal naive",
    "theta_": "Theta",
    "damped_trend_": "Damped trend",
}
NAIVE = ("naive_", "seasonal_naive_")
MAX_STEPS_SHOWN = 12


def validation_text(result: dict[str, Any]) -> str:
    """A cross-validation's or a backtest's result as text for the terminal."""
    if result["method"] == "backtest":
        origins = result["origins"]
        title = f"Backtest: {result['steps']} steps ahead from {len(origins)} origins"
        title += f", {origins[0]} to {origins[-1]}"
        targets = [_backtest(name, target, result["season"]) for name, target in result["targets"].items()]
    else:
        forward = ", each after its training rows" if result["method"] == "forward" else ""
        title = f"Cross-validation: {sum(result['rows']):,} rows in {result['folds']} folds{forward}"
        targets = [_folds(name, target) for name, target in result["targets"].items()]
    return "\n\n".join(map(section_text, [Section(title, remarks=result["warnings"]), *targets]))


def _folds(name: str, target: dict[str, Any]) -> Section:
    mean = target["mean"]
    columns = [mean, {key: target["spread"].get(key) for key in mean}]
    columns += [
        {key: end(fold[key] for fold in target["folds"] if fold[key] is not None) for key in mean}
        for end in (min, max)
    ]
    common: dict[str, Any] = {"uncertainty": {}} | {
        key: name for key, name in target["folds"][0].items() if key == "baseline"
    }
    lines = zip(*(score_lines(column | common, full=True) for column in columns), strict=True)
    grid = [
        ["", "mean", "std. dev.", "least", "greatest"],
        *([line[0][0], *(text for _, text in line)] for line in lines),
    ]
    key, folds = judged_by(mean), target["folds"]
    _, constant, linear = JUDGED[key]
    if "baseline" in target["folds"][0]:
        constant = "the naive forecasts"

    def wins(baseline: str) -> int:
        return sum(fold[key] < fold[f"{baseline}_{key}"] for fold in folds)

    remark = f"Better than {constant} in {wins('baseline')} of {len(folds)} folds"
    if linear:
        remark += f", and than {linear} in {wins('linear')}"
    return Section(name, grid, [f"{remark}."])


def _backtest(name: str, target: dict[str, Any], season: int) -> Section:
    count = len(target["by_step"]["rms"])
    shown = sorted({*range(0, count, -(-count // MAX_STEPS_SHOWN)), count - 1})
    judged = judged_by(target)
    grid = [["", *FORECASTS.values()]]
    if judged == "mase":
        grid.append(["MASE", *(figure(target[f"{each}mase"]) for each in FORECASTS)])
    grid.append(["RMS, all steps", *(figure(target[f"{each}rms"]) for each in FORECASTS)])
    grid += [
        [f"Step {step + 1}", *(figure(target["by_step"][f"{each}rms"][step]) for each in FORECASTS)]
        for step in shown
    ]
    unbeaten = [FORECASTS[each].lower() for each in NAIVE if target[each + judged] <= target[judged]]
    remarks = [
        f"No better than the {' or the '.join(unbeaten)} forecast."
        if unbeaten
        else "Better than both naive forecasts.",
        "Naive repeats the last value; seasonal naive "
        + (f"repeats the last {season} periods." if season > 1 else "is the same, as no season was found."),
    ]
    if target["coverage"] is not None:
        remarks.append(f"The intervals held {percent(target['coverage'])} of the actual values.")
    if target["by_series"]:
        remarks.append(worst_series_text(target["by_series"]))
    return Section(name, grid, remarks)
