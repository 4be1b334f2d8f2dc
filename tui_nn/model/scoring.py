"""Scores of a model's estimates, on its own samples or on another labelled table."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.engine.voting import MIN_MEMBERS, Vote
from tui_nn.model.model import Model
from tui_nn.model.predictions import ClassPredictions, NumberPredictions, class_costs, taken
from tui_nn.model.results import Results
from tui_nn.progress import OnProgress, no_progress, subrange
from tui_nn.scores import class_scores, number_scores
from tui_nn.settings import InputError
from tui_nn.table import NumberTarget, Source, Table, Target

Scores = dict[str, Any]


def scores(
    model: Model,
    target: Target,
    actual: np.ndarray,
    estimate: NumberPredictions | ClassPredictions,
    linear: np.ndarray | None = None,
    subjects: np.ndarray | None = None,
) -> Scores | None:
    """`linear` is what the linear model makes of the same rows, and `subjects` whose rows they are."""
    if not len(actual):
        return None
    guess = model.baselines[target.name].constant
    if isinstance(estimate, NumberPredictions):
        assert isinstance(target, NumberTarget)
        interval = (estimate.low, estimate.high) if target.name in model.combiner.intervals else None
        return number_scores(
            actual, estimate.predicted, target.low, target.high, guess, linear, subjects, interval
        )

    given = model.combiner.costs
    costs = class_costs(estimate.classes, given) if given.keys() & estimate.classes else None

    def by(vote: Vote) -> Scores:
        mv95 = vote.mv95 if vote.votes[0].sum() >= MIN_MEMBERS else None
        return class_scores(
            actual,
            estimate.predicted,
            estimate.probabilities,
            vote.mv,
            mv95,
            int(guess),
            linear,
            costs,
            subjects,
        )

    found = by(estimate.vote)
    if estimate.uncorrected:
        plain = by(estimate.uncorrected)
        found |= {f"uncorrected_{key}": plain[key] for key in ("mv_error", "mv95_error", "undetermined")}
    return found


def target_reports(
    model: Model,
    results: Results,
    values: pd.DataFrame,
    on_progress: OnProgress,
    subjects: np.ndarray | None = None,
) -> dict[str, dict[str, Any]]:
    """Each target's kind, and its scores on each labelled sample."""
    linear, reports = model.linear(values, on_progress), {}
    for target in model.encoder.targets:
        name, actual = target.name, results.actual[target.name]
        reports[name] = {
            "kind": "number" if target.kind == "number" else "classes",
            "classes": getattr(target, "classes", None),
            "logged": getattr(target, "logged", False),
        } | {
            sample: scores(
                model,
                target,
                actual[rows],
                taken(results.predictions[name], rows),
                linear[name][rows],
                None if subjects is None else subjects[rows],
            )
            for sample, rows in results.samples.items()
            if sample != "unlabelled"
        }
    return reports


def labelled(model: Model, values: pd.DataFrame) -> np.ndarray:
    """The rows that have every target."""
    names = [target.name for target in model.encoder.targets]
    if absent := [name for name in names if name not in values]:
        raise InputError(
            f"The table has no column {absent[0]!r}, the model's target. It needs labelled rows."
        )
    known = values[names].notna().all(axis=1).to_numpy()
    if not known.any():
        raise InputError(f"No row has a value for {', '.join(map(repr, names))}. Give labelled rows.")
    return known


def score_table(model: Model, source: Source | Table, on_progress: OnProgress = no_progress) -> Results:
    """Another labelled table, as the test sample. If it repeats training rows, the rest are "unseen"."""
    values = model.read(source)
    known = labelled(model, values)
    seen = known & model.encoder.seen(model.fingerprint, values)
    masks, warnings = {"train": known[:0], "validation": known[:0], "test": known, "unlabelled": ~known}, []
    if seen.any():
        masks["unseen"] = known & ~seen
        warnings.append(
            f"{seen.sum():,} of the {known.sum():,} labelled rows are also training rows, which flatters the "
            'test scores. The "unseen" sample leaves them out.'
        )
    elif not len(model.fingerprint):
        warnings.append("An exported model cannot recognise its training rows. Any here flatter the scores.")
    samples = {name: np.flatnonzero(mask) for name, mask in masks.items()}
    results = Results.of(model, values, samples, subrange(on_progress, 0, 0.8))
    results.report = {key: value for key, value in model.report.items() if key != "estimate"} | {
        "rows": {name: len(rows) for name, rows in results.samples.items()} | {"excluded": 0},
        "excluded": {},
        "split": {},
        "warnings": warnings,
        "notes": [],
        "targets": target_reports(model, results, values, subrange(on_progress, 0.8, 1)),
    }
    return results
