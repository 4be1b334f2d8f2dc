"""A model and its results under other `decision.*` settings. The members and the probabilities stay."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.decision.validation import validation_predictions
from tui_nn.model import ClassPredictions, Model, NumberPredictions, Predictions, Results, scores
from tui_nn.model.scoring import scored_values, target_reports
from tui_nn.model.summary import prediction_distributions
from tui_nn.progress import OnProgress, split_progress
from tui_nn.settings import Chosen, InputError, Settings, nearest, with_values
from tui_nn.table import ClassTarget, NumberTarget
from tui_nn.table.encoding.bounds import target_bounds

# These scores need outputs that a finished model no longer has, so they cannot follow a new decision.
STALE_SCORES = ("known", "weight_sets")


def needs_training(before: Settings, after: Settings) -> bool:
    """Limits cannot be taken off, because the stored validation predictions are already clipped to them."""
    return before.decision.limits and not after.decision.limits


def redecided(
    model: Model,
    results: Results,
    values: pd.DataFrame,
    changes: Chosen,
    subjects: np.ndarray | None,
    on_progress: OnProgress,
) -> tuple[Model, Results]:
    """Apply `changes` to decision.*. `results` are for the rows of `values`, whose `subjects` are given."""
    settings = with_values(model.settings, changes)
    _check(model, results, settings, changes)
    on_predicting, on_scoring = split_progress(on_progress, 1, 1)
    widening = _widening(model, results, settings.decision.interval)
    changed = _with_decision(model, changes, results, widening, ["train"])
    if model.refit:
        refit = _with_decision(model.refit, changes, results, widening, ["train", "validation", "test"])
        changed = replace(changed, refit=refit)

    out_of_fold = results.out_of_fold
    if out_of_fold:
        out_of_fold = _decided(
            changed, out_of_fold, values.take(results.out_of_fold_rows), lambda _: on_predicting(0)
        )
    predictions = _decided(changed, results.predictions, values, on_predicting)
    results = replace(results, predictions=predictions, out_of_fold=out_of_fold)

    report = results.report | {"targets": _rescored(changed, results, values, subjects, on_scoring)}
    return _with_predictions(replace(changed, report=report), results), replace(results, report=report)


def _check(model: Model, results: Results, settings: Settings, changes: Chosen) -> None:
    if others := [key for key in changes if not key.startswith("decision.")]:
        raise InputError(f"{others[0]} is fixed by training. Only decision.* can change without it.")
    new_limits = settings.decision.limits and not model.settings.decision.limits
    if needs_training(model.settings, settings) or (new_limits and not len(results.samples["train"])):
        raise InputError("This change of decision.limits takes a new training.")
    classes = [
        name for each in model.encoder.targets if isinstance(each, ClassTarget) for name in each.classes
    ]
    for name in settings.decision.costs:
        if name not in classes:
            raise InputError(
                f"decision.costs names {name!r}, which is no class of a target. {nearest(name, classes)}"
            )


def _widening(model: Model, results: Results, level: float) -> dict[str, float]:
    """By target, the factor that takes its intervals to the new level. Too few rows for that give none."""
    old_level = model.settings.decision.interval
    if level == old_level or not model.combiner.intervals:
        return dict.fromkeys(model.combiner.intervals, 1.0)
    rows, predictions = validation_predictions(results)
    old_rank, rank = (ceil(round((len(rows) + 1) * each, 9)) for each in (old_level, level))
    factors = {}
    for name in model.combiner.intervals if rank <= len(rows) else ():
        own = predictions[name]
        assert isinstance(own, NumberPredictions)
        reach = np.maximum(own.high - own.predicted, own.predicted - own.low)  # A limit may clip one side.
        misses = np.abs(results.actual[name][rows] - own.predicted)
        conformal_scores = np.sort(misses / np.maximum(reach, np.finfo(np.float32).tiny))
        # The reach was fitted on these rows, so only the ratio of two of its quantiles can be trusted.
        factors[name] = float(
            conformal_scores[rank - 1] / (conformal_scores[min(old_rank, len(rows)) - 1] or 1)
        )
    return factors


def _with_decision(
    model: Model, changes: Chosen, results: Results, widening: dict[str, float], learnt: list[str]
) -> Model:
    """`learnt` names the samples that this model was trained on."""
    settings, encoder = with_values(model.settings, changes), model.encoder
    if settings.decision.limits and not model.settings.decision.limits:
        rows = np.concatenate([results.samples[name] for name in learnt])
        targets = tuple(
            replace(target, bounds=target_bounds(results.actual[target.name][rows]))
            if isinstance(target, NumberTarget)
            else target
            for target in encoder.targets
        )
        encoder = replace(encoder, targets=targets)
    intervals = {
        name: replace(own, quantile=own.quantile * widening[name])
        for name, own in model.combiner.intervals.items()
        if name in widening
    }
    combiner = replace(model.combiner, costs=settings.decision.costs, intervals=intervals)
    return replace(model, settings=settings, encoder=encoder, combiner=combiner)


def _decided(
    model: Model, predictions: Predictions, values: pd.DataFrame, on_progress: OnProgress
) -> Predictions:
    decided: Predictions = {}
    for target in model.encoder.targets:
        own = predictions[target.name]
        if isinstance(target, NumberTarget):
            decided[target.name] = _numbers(model, target, own.predicted, values, on_progress)
        elif isinstance(own, ClassPredictions):
            predicted = model.combiner.decided(own.classes, own.probabilities, own.vote)
            decided[target.name] = replace(own, predicted=predicted)
    return decided


def _numbers(
    model: Model, target: NumberTarget, predicted: np.ndarray, values: pd.DataFrame, on_progress: OnProgress
) -> NumberPredictions:
    predicted = predicted.clip(*target.bounds)
    intervals = model.combiner.intervals.get(target.name)
    if not intervals:
        return NumberPredictions(predicted, *np.full((2, len(predicted)), np.nan))

    def block_ends(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = values.iloc[rows]
        return intervals.around(model.encoder.encode(block), predicted[rows], block)

    ends = np.hstack(model.in_blocks(block_ends, len(values), on_progress))
    return NumberPredictions(predicted, *ends.clip(*target.bounds))


def _rescored(
    model: Model, results: Results, values: pd.DataFrame, subjects: np.ndarray | None, on_progress: OnProgress
) -> dict[str, dict[str, Any]]:
    reports = target_reports(model, results, values, on_progress, subjects)
    for target in model.encoder.targets:
        name, rows = target.name, results.out_of_fold_rows
        before = results.report["targets"][name]
        reports[name] = {key: own for key, own in before.items() if key not in STALE_SCORES} | reports[name]
        if results.out_of_fold:
            # The linear baseline's out-of-fold predictions are not stored, so these scores go without it.
            units = None if subjects is None else subjects[rows]
            actual = results.actual[name][rows]
            reports[name]["validation"] = scores(
                model,
                target,
                actual,
                results.out_of_fold[name],
                None,
                units,
                scored_values(model, values, rows),
            )
    return reports


def _with_predictions(model: Model, results: Results) -> Model:
    """Drift compares new predictions with those that the model makes now."""
    if not model.summary:
        return model
    summary = replace(model.summary, predictions=prediction_distributions(results))
    return replace(model, summary=summary, refit=model.refit and _with_predictions(model.refit, results))
