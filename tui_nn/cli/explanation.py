"""The parts of `explain`, each for JSON and in words."""

from dataclasses import asdict
from typing import Any

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.model import prediction_columns
from tui_nn.progress import OnProgress, subrange
from tui_nn.reporting.architecture import shape
from tui_nn.reporting.formatting import Section, figure
from tui_nn.settings import InputError

Part = tuple[dict[str, Any], list[Section]]
MAX_RULES = 10


def overview(explainer: Explainer, on_progress: OnProgress) -> Part:
    importance = explainer.importance(subrange(on_progress, 0, 0.9))
    layers, rules = shape(explainer.model), explainer.rules(on_progress=subrange(on_progress, 0.9, 1))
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
    targets = explainer.model.encoder.targets
    responses = [explainer.response(column, target.name, on_progress) for target in targets]
    values = responses[0].values
    curves = {
        name if target.kind == "number" else f"{target.name}_p_{name}": curve.tolist()
        for target, found in zip(targets, responses, strict=True)
        for name, curve in found.curves.items()
    }
    grid = [[column, *curves], *([*map(_text, line)] for line in zip(values, *curves.values(), strict=True))]
    content = {"column": column, "values": values, "curves": curves}
    return {"response": content}, [Section(f"Response to {column}", grid)]


def row(explainer: Explainer, number: int, assignments: list[str], on_progress: OnProgress) -> Part:
    if number > len(explainer.table):
        raise InputError(f"There is no row {number}: the table has {len(explainer.table):,} rows.")
    if faulty := [text for text in assignments if "=" not in text]:
        raise InputError(f"--change {faulty[0]!r} is not of the form COL=VALUE.")
    index, changes = number - 1, dict(text.split("=", 1) for text in assignments)
    cells, prediction = explainer.cells(index), _prediction(explainer, index, {})
    changed = _prediction(explainer, index, changes) if changes else None
    sides = [{"": "as it is"} | cells | prediction]
    sides += [{"": "changed"} | cells | changes | changed] if changed else []
    sections = [
        Section(f"Row {number}", [[name, *(_text(side[name]) for side in sides)] for name in sides[0]])
    ]
    nearest = _nearest(explainer, index, changes, on_progress)
    if nearest:
        grid = [list(nearest[0]), *([*map(_text, other.values())] for other in nearest)]
        sections.append(Section("Nearest training rows", grid))
    content = {"number": number, "cells": cells, "prediction": prediction, "changed": changed}
    return {"row": content | {"nearest": nearest}}, sections


def _prediction(explainer: Explainer, index: int, changes: dict[str, str]) -> dict[str, Any]:
    columns = prediction_columns(explainer.what_if(index, changes))
    cells = {name: column.tolist()[0] for name, column in columns.items()}
    return {name: None if cell != cell else cell for name, cell in cells.items()}  # JSON has no NaN.


def _nearest(
    explainer: Explainer, index: int, changes: dict[str, str], on_progress: OnProgress
) -> list[dict[str, Any]]:
    if not len(explainer.samples["train"]):  # Another file holds none of the training rows.
        return []
    rows, distances = explainer.nearest(index, changes, on_progress=on_progress)
    names = [target.name for target in explainer.model.encoder.targets]
    targets = explainer.values[names].take(rows).to_dict("records")
    return [
        {"row": int(other) + 1, "distance": float(distance), **actual}  # type: ignore[dict-item]
        for other, distance, actual in zip(rows, distances, targets, strict=True)
    ]


def _text(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else figure(value)
