"""A report's first page, for a reader who decides whether to use the model and need not know how it works."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tui_nn.model import Model, quoted_sample, sample_scores
from tui_nn.model.quoting import EARLIER
from tui_nn.reporting.bars import Bar, Bars
from tui_nn.reporting.formatting import Section, figure, percent
from tui_nn.reporting.scores import JUDGED, Scores, headline, judged_by, verdict
from tui_nn.reporting.text import split_remarks

MAX_INPUTS = 6
MAX_CAUTIONS = 5
FEW_ROWS = 100  # With fewer scored rows, a score is rough.
SCORED_ON = {
    "test": "rows that it did not learn from",
    "unseen": "rows that it did not learn from",
    "validation": "rows that were held back in training",
    EARLIER: "rows, before it was trained again on all the rows",
}


@dataclass(frozen=True)
class Findings:
    """What takes the table's rows to work out. Without the table there is none."""

    importance: dict[str, float] = field(default_factory=dict)  # Falling, and summing to 1.
    segments: list[Section] = field(default_factory=list)


def first_page(model: Model, report: dict[str, Any], findings: Findings) -> Iterator[Section | Bars]:
    """What is predicted, how well and against what, what matters, where it is weak, and the cautions."""
    yield Section("What it predicts", remarks=[_task(report, target) for target in report["targets"]])
    comparisons = []
    for target in report["targets"]:
        if samples := sample_scores(report, target):
            sample = quoted_sample(samples)
            yield Section(f"How well it predicts {target}", remarks=_quality(report, target, sample))
            comparisons.append(_comparison(target, samples[sample]))
    yield from comparisons
    if findings.importance:
        top = list(findings.importance.items())[:MAX_INPUTS]
        yield Bars("The inputs that matter most", [Bar(name, value, percent(value)) for name, value in top])
    yield from findings.segments
    if decisions := [line for target in report["targets"] for line in _decision(model, report, target)]:
        yield Section("How it decides", remarks=decisions)
    yield Section("Cautions", remarks=_cautions(report))


def _task(report: dict[str, Any], target: str) -> str:
    classes = report["targets"][target]["classes"]
    if classes is None:
        kind = "a number"
    elif len(classes) == 2:
        kind = f"which is {classes[0]} or {classes[1]}"
    else:
        kind = f"one of {len(classes):,} classes"
    count = len(report["inputs"])
    return f"The model predicts {target}, {kind}, from {count:,} {'input' if count == 1 else 'inputs'}."


def _quality(report: dict[str, Any], target: str, sample: str) -> list[str]:
    scores = sample_scores(report, target)[sample]
    rows = f"On {scores['rows']:,} {SCORED_ON.get(sample, 'of its own training rows')}"
    if "rms" in scores:
        lines = [f"{rows}, it is off by {figure(scores['mae'], 3)} on average ({headline(scores)})."]
        if scores.get("coverage") is not None:
            lines.append(f"{percent(scores['coverage'])} of the true values lie within its intervals.")
    else:
        lines = [f"{rows}, it is right for {percent(1 - scores['error'])} ({headline(scores)})."]
    if known := report["targets"][target].get("known"):
        lines.append(f"That is for new subjects. For those that it knows: {headline(known)}.")
    return [*lines, verdict(scores)] if sample in SCORED_ON else lines


def _comparison(target: str, scores: Scores) -> Bars:
    key = judged_by(scores)
    name, constant, linear = JUDGED[key]
    shown = percent if key == "error" else figure
    bars = [Bar("this model", scores[key], shown(scores[key]))]
    constant = f"the {scores['baseline']} forecast" if "baseline" in scores else constant.partition("ing ")[2]
    for prefix, baseline in (("linear", linear), ("baseline", constant)):
        if (value := scores.get(f"{prefix}_{key}")) is not None:
            bars.append(Bar(baseline, value, shown(value), muted=True))
    return Bars(f"Lower is better: {name} of {target}", bars)


def _decision(model: Model, report: dict[str, Any], target: str) -> list[str]:
    classes, costs = report["targets"][target]["classes"], model.combiner.costs
    if classes is None:
        return []
    support = "the probability" if model.combiner.decision == "mean" else "the members' share of votes"
    if len(classes) == 2:
        cheaper, dearer = sorted(classes, key=lambda name: costs.get(name, 1.0))
        ratio = costs.get(dearer, 1.0) / costs.get(cheaper, 1.0)
        rule = f"It says {dearer} when {support} for that is above {percent(1 / (1 + ratio))}."
        return [
            rule if ratio == 1 else f"{rule} Missing it costs {ratio:.3g} times as much as a false alarm."
        ]
    if stated := [f"{name} {cost:g}" for name, cost in costs.items() if name in classes]:
        return [
            f"For {target}, it weighs {support} of each class by the cost of missing it: {', '.join(stated)}."
        ]
    return [f"For {target}, it names the class for which {support} is highest."]


def _cautions(report: dict[str, Any]) -> list[str]:
    cautions = []
    samples = sample_scores(report, next(iter(report["targets"])))
    sample = quoted_sample(samples)
    if sample not in SCORED_ON:
        cautions.append("No rows were held back, so these scores say little about new rows.")
    elif samples[sample]["rows"] < FEW_ROWS:
        cautions.append(f"Only {samples[sample]['rows']} rows were scored, so the figures are rough.")
    cautions += report["warnings"][:MAX_CAUTIONS]
    if len(report["warnings"]) > MAX_CAUTIONS:
        cautions.append(f"The detail lists {len(report['warnings']) - MAX_CAUTIONS:,} more warnings.")
    if report.get("split", {}).get("by") in ("time", "subject"):
        cautions += split_remarks(report)[:1]
    return [*cautions, "The scores hold for rows like these. An input that matters need not be a cause."]
