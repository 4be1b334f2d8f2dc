"""One sample's scores in words, and the verdict on them."""

from typing import Any

from tui_nn.analysis.wording import figure, percent

Scores = dict[str, Any]

MV95_NOTE = "MV95 measures agreement among members, not the chance of being right."
MV95_TOO_FEW = "MV95 cannot pass with fewer than five members."

LABELS = {
    "rms": "Actual RMS",
    "normalized_rms": "Normalized RMS",
    "unexplained_variance": "Unexplained",
    "correlation": "Correlation",
    "pearson": "Pearson's r",
    "mae": "Mean abs. error",
    "inside_band": "Inside the band",
    "baseline_rms": "Mean alone, RMS",
    "linear_rms": "Linear, RMS",
    "cost": "Cost per row",
    "error": "Error",
    "mv_error": "MV error",
    "mv95_error": "MV95 error",
    "undetermined": "Undetermined",
    "uncorrected_mv_error": "Uncorrected MV",
    "uncorrected_mv95_error": "Uncorrected MV95",
    "log_loss": "Log loss",
    "auc": "AUC",
    "baseline_cost": "One class, cost",
    "baseline_error": "Commonest, error",
    "linear_error": "Logistic, error",
}
SHARES = {"normalized_rms", "unexplained_variance", "inside_band", "undetermined"}
# The score that judges a model is the first of these that it has: its name, and its two rivals.
JUDGED = {
    "rms": ("RMS", "guessing the mean", "a linear model"),
    "cost": ("cost", "always calling the cheapest class", ""),
    "error": ("error", "guessing the commonest class", "a logistic model"),
}
TRY_COSTS = " Yet its AUC is above chance: to find a rare class, give it a cost in decision.costs."


def judged_by(scores: Scores) -> str:
    return next(key for key in JUDGED if key in scores)


def headline(scores: Scores) -> str:
    key = judged_by(scores)
    return f"{JUDGED[key][0]} {_score(scores, key)}"


def score_lines(scores: Scores) -> list[tuple[str, str]]:
    """A label and a value with its 95% uncertainty, for each score of one sample."""
    return [(label, _score(scores, key)) for key, label in LABELS.items() if key in scores]


def verdict(scores: Scores) -> str:
    key = judged_by(scores)
    _, guess, linear = JUDGED[key]

    def no_better(rival: str, words: str) -> str:
        ahead = scores[key] < scores[f"{rival}_{key}"]
        return f"no better than {words}{': its lead could be chance' * ahead}."

    match scores["beats_baseline"], scores["beats_linear"]:
        case None, _:
            return "Too few rows to compare with simpler models."
        case False, _:
            ranks = key == "error" and scores["auc"] and scores["auc"] - scores["uncertainty"]["auc"] > 0.5
            return no_better("baseline", guess).capitalize() + TRY_COSTS * bool(ranks)
        case _, False:
            return f"Better than {guess}, but {no_better('linear', linear)}"
        case _, True:
            return f"Better than {guess}, and than {linear}."
        case _:
            return f"Better than {guess}."


def _score(scores: Scores, key: str) -> str:
    value, margin = scores[key], scores["uncertainty"].get(key)
    if key in SHARES or key.endswith("error"):
        return percent(value) + ("" if margin is None else f" ± {100 * margin:.1f}")
    return figure(value) + ("" if margin is None else f" ± {figure(margin, 2)}")
