"""The parts of `explain`, each as JSON content and as sections of text."""

import json
from dataclasses import asdict
from typing import Any

import pandas as pd

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.analysis.explain.reasons import Reasons
from tui_nn.analysis.segments import errors_by, segments_section, weak_segments
from tui_nn.model import prediction_columns
from tui_nn.progress import OnProgress, split_progress
from tui_nn.reporting.architecture import shape
from tui_nn.reporting.formatting import Section, figure
from tui_nn.settings import InputError

Part = tuple[dict[str, Any], list[Section]]
MAX_RULES = 10
MAX_REASONS = 10


def overview(explainer: Explainer, on_progress: OnProgress) -> Part:
    """Each input's importance, the network's shape, and SFAM's nodes as rules."""
    on_importance, on_rules = split_progress(on_progress, 9, 1)
    importance = explainer.importance(on_importance)
    layers, rules = shape(explainer.model), explainer.rules(on_progress=on_rules)
    sections = [importance.section(), Section("Shape", remarks=layers)]
    if shown := rules[:MAX_RULES]:
        lines = [
            f"{rule.label} ({rule.rows:,} inside): {'; '.join(rule.conditions) or 'any row'}"
            for rule in shown
        ]
        sections.append(Section(f"The first voter's nodes: {len(shown)} of {len(rules):,}", remarks=lines))
    content = {"importance": importance.shares, "sample": importance.sample, "rows": importance.rows}
    return content | {"shape": layers, "rules": [asdict(rule) for rule in rules]}, sections


def response(explainer: Explainer, column: str, on_progress: OnProgress) -> Part:
    """Each target's response to one input. For a text input, the words that weigh most."""
    if words := explainer.input(column).top_words():
        sections = [
            Section(
                f"Words in {column}, for {outcome}", [["word", "weight"], *([w, figure(x)] for w, x in own)]
            )
            for outcome, own in words.items()
        ]
        return {
            "response": {"column": column, "words": {key: dict(own) for key, own in words.items()}}
        }, sections
    curves = {}
    for target in explainer.model.encoder.targets:
        found = explainer.response(column, target.name, on_progress)
        for name, curve in found.curves.items():
            curves[name if target.kind == "number" else f"{target.name}_p_{name}"] = curve.tolist()
    lines = zip(found.values, *curves.values(), strict=True)
    grid = [[column, *curves], *(list(map(_text, line)) for line in lines)]
    content = {"column": column, "values": found.values, "curves": curves}
    return {"response": content}, [Section(f"Response to {column}", grid)]


def row(
    explainer: Explainer, number: int, assignments: list[str], target: str | None, on_progress: OnProgress
) -> Part:
    """A row's prediction, with its reasons, any what-if, and the nearest training rows. Rows count from 1."""
    if number > len(explainer.table):
        raise InputError(f"There is no row {number}: the table has {len(explainer.table):,} rows.")
    if faulty := [text for text in assignments if "=" not in text]:
        raise InputError(f"--change {faulty[0]!r} is not of the form COL=VALUE.")
    position, changes = number - 1, dict(text.split("=", 1) for text in assignments)
    cells, prediction = explainer.cells(position), _prediction(explainer, position, {})
    changed = _prediction(explainer, position, changes) if changes else None
    sides = [{"": "as it is"} | cells | prediction]
    if changed:
        sides.append({"": "changed"} | cells | changes | changed)
    grid = [[name, *(_text(side[name]) for side in sides)] for name in sides[0]]
    reasons = Reasons.of(explainer, position, target)
    sections = [Section(f"Row {number}", grid), reasons.section(MAX_REASONS)]
    nearest = _nearest(explainer, position, changes, on_progress)
    if nearest:
        grid = [list(nearest[0]), *(list(map(_text, other.values())) for other in nearest)]
        sections.append(Section("Nearest training rows", grid))
    content = {"number": number, "cells": cells, "prediction": prediction, "changed": changed}
    content |= {
        "explained_class": reasons.label,
        "base": reasons.base,
        "contributions": reasons.contributions,
    }
    return {"row": content | {"nearest": nearest}}, sections


def segments(explainer: Explainer, target: str | None, on_progress: OnProgress) -> Part:
    """The segments where the model is weakest."""
    held_out = explainer.held_out(target)
    found = weak_segments(held_out, on_progress)
    return {"segments": _records(found)}, [segments_section("Where it is weak", found, held_out)]


def errors(explainer: Explainer, column: str, target: str | None) -> Part:
    """The error and bias by one column."""
    held_out = explainer.held_out(target)
    found = errors_by(held_out, column)
    return {"errors_by": _records(found)}, [segments_section(f"Error by {column}", found, held_out)]


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(frame.to_json(orient="records", double_precision=15))  # It writes NaN as null.


def _prediction(explainer: Explainer, position: int, changes: dict[str, str]) -> dict[str, Any]:
    columns = prediction_columns(explainer.what_if(position, changes))
    cells = {name: column.tolist()[0] for name, column in columns.items()}
    return {name: None if pd.isna(cell) else cell for name, cell in cells.items()}  # JSON has no NaN.


def _nearest(
    explainer: Explainer, position: int, changes: dict[str, str], on_progress: OnProgress
) -> list[dict[str, Any]]:
    if not len(explainer.samples["train"]):  # Another file holds none of the training rows.
        return []
    rows, distances = explainer.nearest(position, changes, on_progress=on_progress)
    names = [target.name for target in explainer.model.encoder.targets]
    targets = explainer.values[names].take(rows).to_dict("records")
    return [
        {"row": int(other) + 1, "distance": float(distance), **actual}  # type: ignore[dict-item]
        for other, distance, actual in zip(rows, distances, targets, strict=True)
    ]


def _text(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else figure(value)
