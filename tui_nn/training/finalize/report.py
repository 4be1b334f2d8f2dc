"""The report of a training: what report.json holds. It is derived once, and nothing reads it as state."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.model.model import Model
from tui_nn.model.predictions import decide
from tui_nn.model.predictor import Predictor
from tui_nn.model.results import Results
from tui_nn.model.scoring import Scores, scored_values, scores, target_reports
from tui_nn.progress import OnProgress, counted, no_progress, split_progress
from tui_nn.table import ClassTarget, Dataset
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.baselines import linear_outputs
from tui_nn.training.finalize.leaderboard import Leaderboard
from tui_nn.training.stages.stage import Stage
from tui_nn.training.state import State

Report = dict[str, Any]
WEIGHT_SETS = {"S1": "best", "S2": "S2", "S3": "S3"}  # ASNN's names, each with ours for the saved weights.


def make_report(
    predictor: Predictor,
    results: Results,
    stage: Stage,
    data: TrainingData,
    state: State,
    refit: Model | None,
    leaderboard: Leaderboard | None,
    on_progress: OnProgress,
) -> Report:
    """What was trained on, how the training went, and each target's scores on each sample."""
    dataset = data.dataset
    trees = predictor.settings.trees
    on_leaderboard, on_targets = split_progress(on_progress, 10 if trees else 1, 2)
    board = leaderboard.summary(trees, on_leaderboard) if leaderboard else None
    warnings = list(dataset.warnings)
    if len(results.conflicts):
        warnings.append(f"{len(results.conflicts):,} training rows equal a row of another class.")
    counts = {name: len(rows) for name, rows in dataset.samples.items()}
    report = {
        "model": predictor.settings.model,
        "preset": predictor.settings.preset,
        "effort": predictor.settings.effort,
        "rows": counts | {"excluded": sum(dataset.excluded.values())},
        "excluded": dataset.excluded,
        "split": {
            "by": dataset.splitter.by,
            "reason": dataset.splitter.reason,
            "refit_rows": refit.report["rows"]["train"] if refit else None,
        },
        # A refit for known subjects has one more input, which names them.
        "inputs": refit.report["inputs"] if refit else dataset.inputs,
        "ignored": refit.report["ignored"] if refit else dataset.ignored,
        "warnings": warnings,
        "notes": dataset.notes,
        "training": _training(predictor, stage, state) | {"conflicts": len(results.conflicts)},
        "targets": _targets(predictor, results, stage, data, refit, on_targets),
        "leaderboard": board,
    }
    if state.final_of:
        # A final model has no test rows, so the earlier model's scores stand for it, under another name.
        earlier = state.final_of.report["targets"]
        report["estimate"] = {
            name: target["test"] or target["validation"] for name, target in earlier.items()
        }
    return report


def _training(predictor: Predictor, stage: Stage, state: State) -> Report:
    causes = Counter(cause for group in stage.groups for cause in group.early_stopping.stopped_by)
    nodes = [counts for group in stage.groups if (counts := group.nodes()) is not None]
    memory = predictor.combiner.memory
    return {
        "members": predictor.members,
        "epochs": stage.epochs,
        "kept_epoch": stage.kept_epoch,
        "inherited_epochs": state.inherited_epochs,
        "seconds": state.seconds,
        "stopped_by": causes.most_common(1)[0][0],
        "causes": dict(causes),
        "found": state.found,
        "nodes": round(np.concatenate(nodes).mean()) if nodes else None,
        "correction": {"neighbours": memory.k, "sigma": memory.sigma} if memory else None,
        "log": list(state.log),
    }


def _targets(
    predictor: Predictor,
    results: Results,
    stage: Stage,
    data: TrainingData,
    refit: Model | None,
    on_progress: OnProgress,
) -> dict[str, Report]:
    dataset = data.dataset
    on_sets, on_samples = split_progress(on_progress, 1, 2)
    weight_sets = _weight_set_scores(predictor, stage, dataset, on_sets)
    targets = target_reports(predictor, results, dataset.values, on_samples, _subjects(dataset))
    for name, found in _out_of_fold_scores(predictor, results, data).items():
        targets[name]["validation"] = found
    for name, sets in weight_sets.items():
        targets[name]["weight_sets"] = sets
    for name, target in targets.items():
        target["removed_test_rows"] = dataset.removed_test_rows.get(name, 0)
        if refit and dataset.splitter.by == "subject":
            # The refit's folds are random, so each row that it held back was of a subject that it knew.
            target["known"] = refit.report["targets"][name]["validation"]
    return targets


def _subjects(dataset: Dataset, rows: np.ndarray | slice = slice(None)) -> np.ndarray | None:
    """Each row's subject, if the split has any. A score's uncertainty counts subjects rather than rows."""
    return dataset.splitter.units[rows] if dataset.splitter.by == "subject" else None


def _out_of_fold_scores(
    predictor: Predictor, results: Results, data: TrainingData
) -> dict[str, Scores | None]:
    """With no validation sample, the rows that members held back give the validation scores."""
    if not results.out_of_fold:
        return {}
    rows, subjects = results.out_of_fold_rows, _subjects(data.dataset, results.out_of_fold_rows)
    linear = linear_outputs(data, no_progress)  # The leaderboard has made them.
    covered = np.isin(results.samples["train"], rows)
    values, found = scored_values(predictor, data.dataset.values, rows), {}
    for target in predictor.encoder.targets:
        actual, predictions = results.actual[target.name][rows], results.out_of_fold[target.name]
        outputs = linear[target.name][covered]
        if isinstance(target, ClassTarget):
            baseline = decide(outputs, target.classes, predictor.combiner.costs)
        else:
            baseline = outputs[:, 0]
        found[target.name] = scores(predictor, target, actual, predictions, baseline, subjects, values)
    return found


def _weight_set_scores(
    predictor: Predictor, stage: Stage, dataset: Dataset, on_progress: OnProgress
) -> dict[str, dict[str, Scores | None]]:
    """Each target's test scores under ASNN's three sets of weights, uncorrected, if training kept them."""
    groups = [group for group in stage.groups if isinstance(group, MlpGroup) and "S2" in group.saved]
    if not (groups and len(dataset.samples["test"])):
        return {}
    values, targets = dataset.values.take(dataset.samples["test"]), predictor.encoder.targets
    uncorrected = replace(predictor, combiner=replace(predictor.combiner, memory=None))
    sets: dict[str, dict[str, Scores | None]] = {target.name: {} for target in targets}
    for name, saved in counted(WEIGHT_SETS.items(), on_progress):
        predictions = replace(uncorrected, stacks=[group.kept(saved) for group in groups]).predict_values(
            values
        )
        for target in targets:
            sets[target.name][name] = scores(
                predictor, target, target.actual(values), predictions[target.name]
            )
    return sets
