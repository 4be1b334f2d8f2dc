"""A report in words, the same for the shell, the screens and the documents."""

from dataclasses import dataclass, field
from math import floor, log10
from typing import Any

Scores = dict[str, Any]

MV95_NOTE = "MV95 measures agreement among members, not the chance of being right."
MV95_TOO_FEW = "MV95 cannot pass with fewer than five members."
NOTHING = "-"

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
    "error": "Error",
    "mv_error": "MV error",
    "mv95_error": "MV95 error",
    "undetermined": "Undetermined",
    "log_loss": "Log loss",
    "auc": "AUC",
    "baseline_error": "Commonest, error",
    "linear_error": "Logistic, error",
}
SHARES = {"normalized_rms", "unexplained_variance", "inside_band", "undetermined"}


@dataclass(frozen=True)
class Section:
    title: str
    grid: list[list[str]] = field(default_factory=list)  # The first line holds the headings.
    remarks: list[str] = field(default_factory=list)


def figure(value: float | None, digits: int = 4) -> str:
    if value is None or value != value:
        return NOTHING
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(digits - 1 - floor(log10(abs(value))), 0)}f}"


def percent(share: float | None) -> str:
    return NOTHING if share is None or share != share else f"{share:.1%}"


def score_lines(scores: Scores) -> list[tuple[str, str]]:
    """A label and a value with its 95% uncertainty, for each score of one sample."""
    return [(label, _score(scores, key)) for key, label in LABELS.items() if key in scores]


def verdict(scores: Scores) -> str:
    number = "rms" in scores
    guess = "guessing the mean" if number else "guessing the commonest class"
    linear = "a linear model" if number else "a logistic model"
    match scores["beats_baseline"], scores["beats_linear"]:
        case None, _:
            return "Too few rows to compare with simpler models."
        case False, _:
            return f"No better than {guess}, within chance."
        case _, False:
            return f"Better than {guess}, but no better than {linear}, within chance."
        case _, True:
            return f"Better than {guess}, and than {linear}."
        case _:
            return f"Better than {guess}."


def report_text(report: dict[str, Any]) -> str:
    sections = [data_section(report), training_section(report)]
    sections += [target_section(name, target) for name, target in report["targets"].items()]
    return "\n\n".join(map(section_text, sections))


def section_text(section: Section) -> str:
    widths = [max(map(len, column)) for column in zip(*section.grid, strict=True)]
    lines = ["   ".join(map(str.ljust, line, widths)).rstrip() for line in section.grid]
    return "\n  ".join([section.title, *lines, *section.remarks])


def data_section(report: dict[str, Any]) -> Section:
    rows = ", ".join(f"{count:,} {sample}" for sample, count in report["rows"].items() if count)
    return Section("Data", remarks=[f"Rows: {rows}.", *report["warnings"]])


def training_section(report: dict[str, Any]) -> Section:
    return Section("Training", remarks=[str(report["training"])])


def target_section(name: str, target: dict[str, Any]) -> Section:
    samples = {
        sample: scores
        for sample, scores in target.items()
        if isinstance(scores, dict) and scores.get("rows") and "uncertainty" in scores
    }
    if not samples:
        return Section(name, remarks=["No labelled rows were scored."])
    columns = [dict(score_lines(scores)) for scores in samples.values()]
    grid = [["", *samples], ["Rows", *(f"{scores['rows']:,}" for scores in samples.values())]]
    grid += [[label, *(column[label] for column in columns)] for label in columns[0]]
    fairest = next((sample for sample in ("test", "validation") if sample in samples), next(iter(samples)))
    remarks = [f"On the {fairest} rows: {verdict(samples[fairest])}"]
    if target["kind"] == "classes":
        remarks.append(MV95_TOO_FEW if samples[fairest]["mv95_error"] is None else MV95_NOTE)
    return Section(name, grid, remarks)


def _score(scores: Scores, key: str) -> str:
    value, margin = scores[key], scores["uncertainty"].get(key)
    if key in SHARES or key.endswith("error"):
        return percent(value) + ("" if margin is None else f" ± {100 * margin:.1f}")
    return figure(value) + ("" if margin is None else f" ± {figure(margin, 2)}")
