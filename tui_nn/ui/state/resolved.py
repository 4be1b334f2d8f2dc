"""What the settings that say "auto" came to in a finished run."""

from collections.abc import Iterable

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.reporting.formatting import figure
from tui_nn.settings import CATALOGUE
from tui_nn.ui.state.learning_curve import LearningCurve
from tui_nn.ui.state.open_run import OpenRun

SPLIT_METHODS = {"row": "random", "time": "by time", "subject": "by subject"}


def resolved_values(open_run: OpenRun) -> dict[str, str]:
    """The values by setting, as far as the run recorded them. This loads the model and the run's history."""
    report, model = open_run.results.report, open_run.model
    training = report["training"]
    kinds = [stack.architecture for stack in model.stacks if isinstance(stack, MlpEnsemble)]
    series, correction = model.encoder.series, training["correction"] or {}
    values = {
        "ensemble.members": str(training["members"]),
        "ensemble.correction": "on" if correction else "off",
        "ensemble.neighbours": str(correction.get("neighbours", "")),
        "ensemble.sigma": str(correction.get("sigma", "")),
        "data.target_transform": _listed(
            "log" if each.get("logged") else "none" for each in report["targets"].values()
        ),
        "data.lags": str(series.lags) if series else "0",
        "split.method": SPLIT_METHODS.get(report.get("split", {}).get("by"), ""),
        "mlp.hidden": _listed("-".join(map(str, kind.hidden)) for kind in kinds),
        "mlp.activation": _listed(kind.activation for kind in kinds),
        "mlp.output": _listed(unit for kind in kinds for unit in kind.output_units),
        "mlp.embedding": _listed(kind.embedding for kind in kinds),
    }
    if last := LearningCurve(open_run.run.history()).last:
        values["stopping.max_epochs"] = str(last.epochs or "")
        values["mlp.verify_rate"] = str(last.verify_rate)
        values["mlp.learning_rate"] = figure(last.rate, 2) if last.rate else ""
    values |= {key: str(value) for key, value in training["found"].items() if key in CATALOGUE}
    return {
        key: text
        for key, text in values.items()
        if text and CATALOGUE[key].value(open_run.settings) in ("auto", "search")
    }


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(texts))
