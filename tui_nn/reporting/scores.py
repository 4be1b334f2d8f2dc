"""One sample's scores in words, and the verdict on them. Older reports lack some of the keys."""

from typing import Any

import numpy as np

from tui_nn.reporting.formatting import figure, percent
from tui_nn.scores import f1_by_class, recall_and_precision

Scores = dict[str, Any]

MV95_NOTE = "MV95 measures agreement among members, not the chance of being right."
MV95_TOO_FEW = "MV95 cannot pass with fewer than five members."
TRY_COSTS = "Yet its AUC is above chance: to find a rare class, give it a cost in decision.costs."
MAX_RARE_RATIO = 0.5  # A rare class has at most this many rows for each row of the commonest.
MIN_GOOD_RECALL = 0.5  # A class that is mostly found already needs no cost.

NAIVE_RMS = "Best naive, RMS"  # For a series, in place of the mean's.
LABELS = {
    "mase": "MASE",
    "rms": "Actual RMS",
    "normalized_rms": "Normalized RMS",
    "unexplained_variance": "Unexplained",
    "correlation": "Correlation",
    "r2": "R²",
    "pearson": "Pearson's r",
    "mae": "MAE",
    "mape": "MAPE",
    "bias": "Bias",
    "inside_band": "Inside the band",
    "coverage": "Interval coverage",
    "naive_mase": "Naive, MASE",
    "seasonal_naive_mase": "Seasonal, MASE",
    "baseline_mase": "Best naive, MASE",
    "theta_mase": "Theta, MASE",
    "damped_trend_mase": "Damped, MASE",
    "linear_mase": "Linear, MASE",
    "baseline_rms": "The mean, RMS",
    "linear_rms": "Linear, RMS",
    "cost": "Cost per row",
    "error": "Error",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "mv_error": "MV error",
    "mv95_error": "MV95 error",
    "undetermined": "Undetermined",
    "uncorrected_mv_error": "Uncorrected MV",
    "uncorrected_mv95_error": "Uncorrected MV95",
    "log_loss": "Log loss",
    "auc": "AUC",
    "pr_auc": "PR-AUC",
    "baseline_cost": "One class, cost",
    "linear_cost": "Logistic, cost",
    "baseline_error": "Commonest, error",
    "linear_error": "Logistic, error",
}
# A small screen has no room for these.
ONLY_IN_FULL = {
    *("naive_mase", "seasonal_naive_mase", "theta_mase", "damped_trend_mase", "linear_mase"),
    *("r2", "mape", "bias", "coverage"),
    *("accuracy", "balanced_accuracy", "precision", "recall", "f1", "pr_auc"),
}
PERCENTAGES = {
    *("normalized_rms", "unexplained_variance", "inside_band", "mape", "coverage"),
    *("undetermined", "accuracy", "balanced_accuracy", "precision", "recall"),
    *(key for key in LABELS if key.endswith("error")),
}
# A model is judged by the first of these scores that it has. Each gives its name and its two baselines'.
JUDGED = {
    "mase": ("MASE", "the naive forecast", "a linear model"),
    "rms": ("RMS", "guessing the mean", "a linear model"),
    "cost": ("cost", "always calling the cheapest class", "a logistic model"),
    "error": ("error", "guessing the commonest class", "a logistic model"),
}


def judged_by(scores: Scores) -> str:
    """The key of the score by which the model is compared with its baselines."""
    return next(key for key in JUDGED if key in scores)


def headline(scores: Scores) -> str:
    """The main score with its name, such as "RMS 2.183 ± 0.12"."""
    key = judged_by(scores)
    return f"{JUDGED[key][0]} {_score(scores, key)}"


def score_lines(scores: Scores, full: bool = False) -> list[tuple[str, str]]:
    """A label and a value with its 95% uncertainty: for the main scores, or with `full` for all."""
    hidden = set() if full else set(ONLY_IN_FULL)
    if not full and "linear_cost" in scores:
        hidden.add("linear_error")  # The verdict goes by the cost.
    if not full and "mase" in scores:
        hidden |= {"baseline_rms", "linear_rms"}  # The verdict goes by MASE.
    labels = LABELS | ({"baseline_rms": NAIVE_RMS} if "baseline" in scores else {})
    return [(label, _score(scores, key)) for key, label in labels.items() if key in scores.keys() - hidden]


def class_table(scores: Scores, classes: list[str]) -> list[list[str]]:
    """Each class's rows, precision, recall and F1, under a line of headings."""
    counts = np.array(scores["confusion"])
    recall, precision = recall_and_precision(counts)
    f1 = f1_by_class(counts)
    lines = [
        [name, f"{counts[code].sum():,}", percent(precision[code]), percent(recall[code]), figure(f1[code])]
        for code, name in enumerate(classes)
    ]
    return [["Class", "Rows", "Precision", "Recall", "F1"], *lines]


def averaging_note(scores: Scores, classes: list[str]) -> str:
    """Which class precision and its like describe. It is empty if the scores have none of them."""
    if "positive_class" not in scores:
        return ""
    positive = scores["positive_class"]
    whose = "means over the classes" if positive is None else f"those of the class {classes[positive]!r}"
    return f"Precision, recall, F1 and PR-AUC are {whose}."


def verdict(scores: Scores) -> str:
    """How the model stands beside the constant and the linear baseline, with advice where some applies."""
    if scores["beats_baseline"] is None:
        return f"Too few {'subjects' if 'subjects' in scores else 'rows'} to compare with simpler models."
    _, constant, linear = JUDGED[judged_by(scores)]
    if "baseline" in scores:  # A series names the better of its naive forecasts.
        constant = f"the {scores['baseline']} forecast"
    beside_constant = _standing(scores, "baseline", constant).capitalize()
    if scores["beats_linear"] is None:
        sentences = [f"{beside_constant}."]
    elif scores["beats_baseline"] and scores["beats_linear"]:
        sentences = [f"{beside_constant}, and than {linear}."]
    else:
        sentences = [f"{beside_constant}.", f"{_standing(scores, 'linear', linear).capitalize()}."]
    if _costs_would_help(scores):
        sentences.append(TRY_COSTS)
    return " ".join(sentences)


def _standing(scores: Scores, baseline: str, name: str) -> str:
    """A phrase that agrees both with the test and with the two figures."""
    if scores[f"beats_{baseline}"]:
        return f"better than {name}"
    worse = scores.get(f"worse_than_{baseline}")
    if worse:
        return f"worse than {name}"
    key = judged_by(scores)
    ours, theirs = scores[key], scores[f"{baseline}_{key}"]
    if _value(key, ours) == _value(key, theirs):
        return f"no better than {name}"
    if ours < theirs:
        return f"ahead of {name}, but that could be chance"
    if worse is None:  # An older report never tested this.
        return f"behind {name}"
    return f"behind {name}, but that could be chance"


def _costs_would_help(scores: Scores) -> bool:
    """Whether the model ranks rows well, yet mostly misses a rare class and so gains nothing in error."""
    if judged_by(scores) != "error" or scores["beats_baseline"]:
        return False
    margin = scores["uncertainty"].get("auc")
    if margin is None or scores["auc"] - margin <= 0.5:
        return False
    counts = np.array(scores["confusion"])
    recall, _ = recall_and_precision(counts)
    rows = counts.sum(axis=1)[: len(recall)]
    return bool(np.any((rows <= MAX_RARE_RATIO * rows.max()) & (recall < MIN_GOOD_RECALL)))


def _value(key: str, value: float | None) -> str:
    return percent(value) if key in PERCENTAGES else figure(value)


def _score(scores: Scores, key: str) -> str:
    text, margin = _value(key, scores[key]), scores["uncertainty"].get(key)
    if margin is None:
        return text
    return f"{text} ± {100 * margin:.1f}" if key in PERCENTAGES else f"{text} ± {figure(margin, 2)}"
