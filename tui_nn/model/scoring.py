"""Scores of a model's predictions, on its own samples or on another labelled table."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.engine.voting import MIN_MEMBERS, Vote
from tui_nn.model.model import Model
from tui_nn.model.predictions import ClassPredictions, NumberPredictions, class_costs, taken
from tui_nn.model.predictor import Predictor
from tui_nn.model.results import Results
from tui_nn.model.series_scores import by_series, series_scores
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.scores import class_scores, number_scores
from tui_nn.settings import Chosen, InputError
from tui_nn.table import NumberTarget, SeriesSet, Source, Table, Target, read_new
from tui_nn.table.expressions.derivation import Derivation
from tui_nn.table.time.series_set import STEPS

Scores = dict[str, Any]


def scores(
    model: Predictor,
    target: Target,
    actual: np.ndarray,
    predictions: NumberPredictions | ClassPredictions,
    linear: np.ndarray | None = None,
    subjects: np.ndarray | None = None,
    values: pd.DataFrame | None = None,
) -> Scores | None:
    """A target's scores, or None for no rows. For each row, `linear` is the baseline's prediction.

    With the rows' `values`, a series is scored beside the naive forecasts.
    """
    if not len(actual):
        return None
    constant = model.baselines[target.name].constant
    if isinstance(predictions, NumberPredictions):
        assert isinstance(target, NumberTarget)
        interval = (predictions.low, predictions.high) if target.name in model.combiner.intervals else None
        found = number_scores(
            actual, predictions.predicted, target.low, target.high, constant, linear, subjects, interval
        )
        if model.encoder.series and values is not None:
            own = series_scores(model.encoder.series, target.name, values, predictions.predicted, linear)
            found |= own | {"uncertainty": found["uncertainty"] | own.get("uncertainty", {})}
        return found

    stated = model.combiner.costs
    costs = class_costs(predictions.classes, stated) if stated.keys() & predictions.classes else None

    def by_vote(vote: Vote) -> Scores:
        mv95 = vote.mv95 if vote.votes[0].sum() >= MIN_MEMBERS else None
        return class_scores(
            actual,
            predictions.predicted,
            predictions.probabilities,
            vote.mv,
            mv95,
            int(constant),
            linear,
            costs,
            subjects,
        )

    found = by_vote(predictions.vote)
    if predictions.uncorrected:
        plain = by_vote(predictions.uncorrected)
        found |= {f"uncorrected_{key}": plain[key] for key in ("mv_error", "mv95_error", "undetermined")}
    return found


def target_reports(
    model: Predictor,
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
                scored_values(model, values, rows),
            )
            for sample, rows in results.samples.items()
            if sample != "unlabelled"
        }
        series, test = model.encoder.series, results.samples["test"]
        predictions = results.predictions[name]
        if isinstance(series, SeriesSet) and series.keys and isinstance(predictions, NumberPredictions):
            reports[name]["by_series"] = by_series(
                series, name, values.take(test), predictions.predicted[test]
            )
    return reports


def scored_values(model: Predictor, values: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame | None:
    """The values that a series' scores need, for these rows. None for any other model."""
    series = model.encoder.series
    if isinstance(series, SeriesSet):
        values = series.without_lags(values)
    return values.take(rows) if series else None


def labelled(model: Model, values: pd.DataFrame) -> np.ndarray:
    """The rows that have every target."""
    names = [target.name for target in model.encoder.targets]
    if absent := [name for name in names if name not in values]:
        raise InputError(
            f"The table has no column {absent[0]!r}, the model's target. It needs labelled rows."
        )
    known = values[names].notna().all(axis=1).to_numpy()
    if isinstance(model.encoder.series, SeriesSet):
        # A series' first row has no past to be forecast from.
        known = known & values[STEPS].notna().to_numpy()
    if not known.any():
        raise InputError(f"No row has a value for {', '.join(map(repr, names))}. Give labelled rows.")
    return known


def score_table(model: Model, source: Source | Table, on_progress: OnProgress = no_progress) -> Results:
    """Score a labelled table as the test sample. If it repeats training rows, the rest are "unseen"."""
    table = model.table(source)
    values, kept = model.read(table), _kept_by_filter(model, table)
    known = labelled(model, values) & kept
    if not known.any():
        raise InputError("data.filter keeps none of the labelled rows, so there is nothing to score.")
    seen = known & model.encoder.seen(model.fingerprint, values)
    masks = {"train": known[:0], "validation": known[:0], "test": known, "unlabelled": kept & ~known}
    excluded, warnings = int((~kept).sum()), []
    if seen.any():
        masks["unseen"] = known & ~seen
        warnings.append(
            f"{seen.sum():,} of the {known.sum():,} labelled rows are also training rows, which flatters the "
            'test scores. The "unseen" sample leaves them out.'
        )
    elif not len(model.fingerprint):
        warnings.append("An exported model cannot recognise its training rows. Any here flatter the scores.")
    samples = {name: np.flatnonzero(mask) for name, mask in masks.items()}
    on_predicting, on_scoring = split_progress(on_progress, 4, 1)
    results = Results.of(model, values, samples, on_predicting)
    report = {key: value for key, value in model.report.items() if key != "estimate"} | {
        "rows": {name: len(rows) for name, rows in results.samples.items()} | {"excluded": excluded},
        "excluded": {"not kept by data.filter": excluded} if excluded else {},
        "split": {},
        "warnings": warnings,
        "notes": [],
        "targets": target_reports(model, results, values, on_scoring),
    }
    return replace(results, report=report)


def _kept_by_filter(model: Model, table: Table) -> np.ndarray:
    """A model is scored on the kind of rows that it is for. Without the filter's columns, all are kept."""
    data = model.settings.data
    if data.filter:
        # The table need not have what the other derived columns are made from, and may hold some itself.
        needed = Derivation(data.derive, data.filter).filter_expressions()
        needed = {name: text for name, text in needed.items() if not table.match(name)}
        # Missing codes are those that training found, whatever the new rows look like.
        readings = model.encoder.derivation.readings
        found = {reading.name: reading.missing_codes for reading in readings if reading.missing_codes}
        changes = {"derive": needed, "missing_codes": found | data.missing_codes, "detect_missing": False}
        with suppress(InputError):
            return Derivation.fit(table, data.model_copy(update=changes)).kept(table)
    return np.ones(len(table), bool)


def score_file(
    model: Model, source: Source, reading: Chosen | None = None, on_progress: OnProgress = no_progress
) -> tuple[Table, Results]:
    """Read a labelled file or frame, and score it. `reading` has its own settings, such as data.sheet."""
    on_reading, on_scoring = split_progress(on_progress, 3, 7)
    table = read_new(source, model.encoder, model.settings.data, reading, on_reading)
    return table, score_table(model, table, on_scoring)
