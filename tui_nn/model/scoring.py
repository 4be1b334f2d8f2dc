"""Scores of a model's estimates, on its own samples or on another labelled table."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.engine.voting import FEWEST_MEMBERS, Vote
from tui_nn.model.estimates import Classes, Numbers, taken
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.scores import class_scores, number_scores
from tui_nn.settings import InputError
from tui_nn.table import NumberTarget, Source, Table, Target

Scores = dict[str, Any]


def scores(
    model: Model,
    target: Target,
    actual: np.ndarray,
    estimate: Numbers | Classes,
    linear: np.ndarray | None = None,
) -> Scores | None:
    """`linear` is what a linear model makes of the same rows."""
    if not len(actual):
        return None
    guess = model.guesses[target.name]
    if isinstance(estimate, Numbers):
        assert isinstance(target, NumberTarget)
        return number_scores(actual, estimate.predicted, target.low, target.high, guess, linear)

    def by(vote: Vote) -> Scores:
        mv95 = vote.mv95 if vote.votes[0].sum() >= FEWEST_MEMBERS else None
        return class_scores(
            actual, estimate.predicted, estimate.probabilities, vote.mv, mv95, int(guess), linear
        )

    found = by(estimate.vote)
    if estimate.uncorrected:
        plain = by(estimate.uncorrected)
        found |= {f"uncorrected_{key}": plain[key] for key in ("mv_error", "mv95_error", "undetermined")}
    return found


def labelled(model: Model, values: pd.DataFrame) -> np.ndarray:
    """The rows that have every target."""
    names = [target.name for target in model.encoder.targets]
    if absent := [name for name in names if name not in values]:
        raise InputError(
            f"The table has no column {absent[0]!r}, which the model predicts. It needs labelled rows."
        )
    known = values[names].notna().all(axis=1).to_numpy()
    if not known.any():
        raise InputError(
            f"No row of the table has a value for {', '.join(map(repr, names))}. It needs labelled rows."
        )
    return known


def score_table(model: Model, source: Source | Table) -> Results:
    """Another labelled table, as the test sample. If it repeats training rows, the rest are "unseen"."""
    values = model.read(source)
    known, estimates = labelled(model, values), model.estimate(values)
    seen = known & model.encoder.seen(model.fingerprint, values)
    masks = {"train": known[:0], "validation": known[:0], "test": known, "unlabelled": ~known}
    warnings = []
    if seen.any():
        masks["unseen"] = known & ~seen
        warnings.append(
            f"{seen.sum():,} of the {known.sum():,} labelled rows are also training rows, which flatters the "
            'test scores. The "unseen" sample leaves them out.'
        )
    samples = {name: np.flatnonzero(mask) for name, mask in masks.items()}
    actual = {target.name: target.actual(values) for target in model.encoder.targets}
    targets = {
        target.name: describe(target)
        | {
            name: scores(model, target, actual[target.name][rows], taken(estimates[target.name], rows))
            for name, rows in samples.items()
            if name != "unlabelled"
        }
        for target in model.encoder.targets
    }
    counts = {name: len(rows) for name, rows in samples.items()} | {"excluded": 0}
    report = model.report | {"rows": counts, "excluded": {}, "warnings": warnings, "notes": []}
    report.pop("estimate", None)
    return Results(samples, actual, estimates, np.arange(len(values)), report=report | {"targets": targets})


def describe(target: Target) -> dict[str, Any]:
    if isinstance(target, NumberTarget):
        return {"kind": "number", "classes": None, "logged": target.logged}
    return {"kind": "classes", "classes": target.classes}
