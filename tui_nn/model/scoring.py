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
    """Another labelled table, as the test sample."""
    values = model.read(source)
    known, estimates = labelled(model, values), model.estimate(values)
    test, none = np.flatnonzero(known), np.empty(0, int)
    actual = {target.name: target.actual(values) for target in model.encoder.targets}
    samples = {
        "train": none,
        "validation": none,
        "test": test,
        "overlap": none,
        "unlabelled": np.flatnonzero(~known),
    }
    targets = {
        target.name: describe(target)
        | {"train": None, "validation": None}
        | {"test": scores(model, target, actual[target.name][test], taken(estimates[target.name], test))}
        for target in model.encoder.targets
    }
    rows = {name: len(rows) for name, rows in samples.items()} | {"excluded": 0}
    report = model.report | {"rows": rows, "excluded": {}, "warnings": [], "notes": [], "targets": targets}
    report.pop("estimate", None)
    return Results(samples, actual, estimates, np.arange(len(values)), report=report)


def describe(target: Target) -> dict[str, Any]:
    if isinstance(target, NumberTarget):
        return {"kind": "number", "classes": None, "logged": target.logged}
    return {"kind": "classes", "classes": target.classes}
