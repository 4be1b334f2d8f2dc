"""A sample's scores as lines for a panel: the verdict, the figures, and bars beside the baselines."""

from collections.abc import Iterator

from tui_nn.reporting.scores import LABELS, NAIVE_RMS, TRY_COSTS, Scores, judged_by, score_lines, verdict
from tui_nn.ui.widgets.facts import GAP, Fact, aside

# The groups of scores, in order. A small terminal cuts the panel, so NeuNet's own figures come early.
NUMBER_GROUPS = [
    ["mase", "rms", "normalized_rms", "unexplained_variance", "correlation"],
    ["r2", "mae", "bias", "mape", "coverage"],
]
CLASS_GROUPS = [
    ["cost", "accuracy", "mv_error", "mv95_error", "undetermined"],
    ["balanced_accuracy", "precision", "recall", "f1", "auc", "pr_auc"],
]
LESSER_SCORES = ["log_loss", "uncorrected_mv_error", "uncorrected_mv95_error", "inside_band", "pearson"]
# For each score that a model is judged by: its name, and those of the constant and the linear baseline.
BASELINES = {
    "mase": ("MASE", "Naive", "Linear"),
    "rms": ("RMS", "The mean", "Linear"),
    "cost": ("Cost", "One class", "Logistic"),
    "error": ("Error", "Commonest", "Logistic"),
}


def verdict_fact(scores: Scores) -> Fact:
    """The verdict, in green if the model beats the constant baseline and is no worse than the linear one."""
    text = verdict(scores).replace(TRY_COSTS, "").strip()
    if scores["beats_baseline"] is None:
        return Fact(text, style="yellow")
    if not scores["beats_baseline"]:
        return Fact(f"✗ {text}", style="red")
    return Fact(text, style="yellow") if scores.get("worse_than_linear") else Fact(f"✓ {text}", style="green")


def score_facts(scores: Scores, *, roomy: bool) -> Iterator[Fact]:
    """The scores that apply, in groups. A `roomy` panel has a blank line between them, and longer bars."""
    texts = dict(score_lines(scores, full=True))
    texts.setdefault(LABELS["baseline_rms"], texts.get(NAIVE_RMS, ""))

    def group(keys: list[str]) -> list[Fact]:
        return [Fact(LABELS[key], texts[LABELS[key]]) for key in keys if scores.get(key) is not None]

    gap = [GAP] if roomy else []
    for keys in NUMBER_GROUPS if "rms" in scores else CLASS_GROUPS:
        yield from (*gap, *group(keys))
    yield from (*gap, *_baseline_bars(scores, texts, 20 if roomy else 9, titled=roomy or "rms" in scores))
    if roomy:
        yield from (GAP, *group(LESSER_SCORES))


def _baseline_bars(scores: Scores, texts: dict[str, str], width: int, *, titled: bool) -> Iterator[Fact]:
    key = judged_by(scores)
    name, constant, linear = BASELINES[key]
    if "baseline" in scores:  # A series names the better of its naive forecasts.
        constant = scores["baseline"].split()[0].capitalize()
    rivals = {"This model" if titled else name: key, linear: f"linear_{key}", constant: f"baseline_{key}"}
    rivals = {label: own for label, own in rivals.items() if scores.get(own) is not None}
    largest = max((scores[own] for own in rivals.values()), default=0) or 1
    if titled:
        yield aside(f"{name}; lower is better")
    for label, own in rivals.items():
        cells = (
            "■" * max(round(scores[own] / largest * width), scores[own] > 0),
            "green" if own == key else "dim",
        )
        yield Fact(
            value=texts[LABELS[own]].partition(" ± ")[0], style="bold", pieces=[(f"{label:<11}", ""), cells]
        )
