"""A report in words, the same for the shell, the screens and the documents."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tui_nn.engine.voting import MIN_MEMBERS
from tui_nn.model.quoting import EARLIER, quoted_sample, sample_scores
from tui_nn.reporting.forecast import worst_series_text
from tui_nn.reporting.formatting import NOTHING, Section, section_text
from tui_nn.reporting.leaderboard import leaderboard_sections
from tui_nn.reporting.scores import (
    MV95_NOTE,
    MV95_TOO_FEW,
    Scores,
    averaging_note,
    class_table,
    headline,
    score_lines,
    verdict,
)
from tui_nn.settings.member_kinds import MEMBER_KINDS

WEIGHT_SETS = (
    "S1 has the lowest validation error, and is used; S2 the lowest on all rows; S3 on learning rows."
)
MAX_NAMES = 12


def report_text(report: dict[str, Any]) -> str:
    """The whole report as plain text."""
    sections = [data_section(report), training_section(report), *leaderboard_sections(report)]
    sections += [section for name in report["targets"] for section in target_sections(report, name)]
    return "\n\n".join(map(section_text, sections))


def data_section(report: dict[str, Any]) -> Section:
    """The rows and columns that were used and left out, with notes and warnings."""
    kinds = Counter(report["inputs"].values())
    remarks = [f"Rows: {_counts(report['rows'])}.", f"Inputs, by kind: {_counts(kinds)}."]
    remarks += split_remarks(report)
    remarks += [f"Left out, {cause}: {rows:,}." for cause, rows in report["excluded"].items() if rows]
    remarks += _some([f"Not used, {name}: {why.rstrip('.')}." for name, why in report["ignored"].items()])
    remarks += [*_some(report["notes"]), *(f"Warning: {warning}" for warning in report["warnings"])]
    return Section("Data", remarks=remarks)


def split_remarks(report: dict[str, Any]) -> list[str]:
    """How the rows were split and why, and what a refit predicts."""
    split = report.get("split", {})
    remarks = [split["reason"]] if split.get("reason") else []
    if rows := split.get("refit_rows"):
        predicted = "subjects that it knows" if split["by"] == "subject" else "new rows"
        remarks.append(
            f"A refit on {rows:,} rows predicts {predicted}. "
            "Test scores and explanations are those of the model from before it."
        )
    return remarks


def training_section(report: dict[str, Any]) -> Section:
    """How long the training took, and why it stopped."""
    training, word = report["training"], MEMBER_KINDS[report["model"]].pass_name
    epochs = f"1 {word}" if training["epochs"] == 1 else f"{training['epochs']:,} {word}s"
    causes = _counts(training["causes"]) if len(training["causes"]) > 1 else training["stopped_by"]
    remarks = [
        f"{report['model'].upper()} x{training['members']}, preset {report['preset']}: "
        f"{epochs} in {training['seconds']:.1f} s, stopped by: {causes}."
    ]
    if training["nodes"]:
        remarks.append(f"Nodes per voter: {training['nodes']:,}.")
    elif training["kept_epoch"] != training["epochs"]:
        remarks.append(f"The weights kept are from epoch {training['kept_epoch']:,}, on average.")
    if correction := training["correction"]:
        remarks.append("Associative correction: k = {neighbours}, sigma = {sigma:g}.".format(**correction))
    if remembered := report.get("remembered"):
        remarks.append(f"Rows remembered since: {remembered:,}. The run's own scores are from before that.")
    return Section("Training", remarks=[*remarks, *_some(training["log"])])


def target_sections(report: dict[str, Any], name: str) -> list[Section]:
    """A target's scores on each sample, with the verdict."""
    target = report["targets"][name]
    samples = sample_scores(report, name)
    remarks = []
    if "validation" in samples and not report["rows"]["validation"]:
        remarks.append("Validation is out of fold: each training row, by the members that held it back.")
    if "overlap" in samples:
        remarks.append("Overlap rows were trained on too, so their scores are no test.")
    if "unseen" in samples:
        remarks.append("Unseen rows are the test rows that are not also training rows.")
    if EARLIER in samples:
        remarks.append("This final model learnt every labelled row. The estimate is the earlier model's.")
    if not samples:
        return [Section(name, remarks=["No labelled rows were scored."])]
    if target.get("logged"):
        remarks.append("It was learnt as a logarithm. Scores are in its own units.")
    quoted = quoted_sample(samples)
    if target["kind"] == "classes":
        remarks.append(MV95_TOO_FEW if report["training"]["members"] < MIN_MEMBERS else MV95_NOTE)
    if quoted in ("train", "overlap") or ("unseen" in target and quoted == "test"):
        remarks.append("All these rows were trained on, so their scores say little about new rows.")
    else:
        remarks.append(f"{quoted.capitalize()}: {verdict(samples[quoted])}")
    if steps := (target.get("test") or {}).get("steps"):
        remarks.append(
            f"Test rows are forecast up to {steps} steps ahead. A MASE of 1 is seasonal naive's in the past."
        )
    if target.get("by_series"):
        remarks.append(worst_series_text(target["by_series"]))
    if removed := target.get("removed_test_rows"):
        remarks.append(f"Test rows left out for a wild target or a missing code: {removed:,}.")
    if known := target.get("known"):
        samples["known subjects"] = known
        remarks.append(f"New subjects: {headline(samples[quoted])}. Known subjects: {headline(known)}.")
    sections = [Section(f"{name} (± is the 95% uncertainty)", _side_by_side(samples), remarks)]
    if target["kind"] == "classes":
        scores, classes = samples[quoted], target["classes"]
        note = averaging_note(scores, classes)
        sections.append(
            Section(f"{name}: {quoted} rows by class", class_table(scores, classes), [note] if note else [])
        )
    if sets := target.get("weight_sets"):
        sections.append(
            Section(f"{name}: test scores of each set of weights", _side_by_side(sets), [WEIGHT_SETS])
        )
    return sections


def _side_by_side(columns: dict[str, Scores]) -> list[list[str]]:
    texts = [
        {"Rows": f"{scores['rows']:,}", **dict(score_lines(scores, full=True))} for scores in columns.values()
    ]
    lines = [[label, *(text.get(label, NOTHING) for text in texts)] for label in texts[-1]]
    return [["", *columns], *(line for line in lines if set(line[1:]) != {NOTHING})]


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _some(lines: list[str]) -> list[str]:
    rest = len(lines) - MAX_NAMES
    return lines if rest <= 1 else [*lines[:MAX_NAMES], f"And {rest:,} more, which the JSON report lists."]
