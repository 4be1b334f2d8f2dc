"""The report of a training: what report.json holds."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.scoring import scores, target_reports
from tui_nn.progress import OnProgress, counted, subrange
from tui_nn.table import Dataset
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.baselines import linear_out_of_fold
from tui_nn.training.stages.stage import Stage

WEIGHT_SETS = {"S1": "best", "S2": "S2", "S3": "S3"}


def report(
    model: Model, results: Results, stage: Stage, training_data: TrainingData, on_progress: OnProgress
) -> dict[str, Any]:
    dataset = training_data.dataset
    targets = target_reports(
        model, results, dataset.values, subrange(on_progress, 0, 0.4), _subjects(dataset)
    )
    validation = _out_of_fold(model, results, training_data, subrange(on_progress, 0.4, 0.8))
    for parts in (validation, _weight_sets(model, stage, training_data, subrange(on_progress, 0.8, 1))):
        for name, part in parts.items():
            targets[name] |= part
    for name, target in targets.items():
        target["removed_test_rows"] = dataset.removed_test_rows.get(name, 0)
    warnings = list(dataset.warnings)
    if len(results.conflicts):
        warnings.append(f"{len(results.conflicts):,} training rows equal a row of another class.")
    rows = {name: len(rows) for name, rows in dataset.samples.items()}
    return {
        "model": model.settings.model,
        "preset": model.settings.preset,
        "rows": rows | {"excluded": sum(dataset.excluded.values())},
        "excluded": dataset.excluded,
        "split": {"by": dataset.splitter.by, "reason": dataset.splitter.reason, "refit_rows": None},
        "inputs": dataset.inputs,
        "ignored": dataset.ignored,
        "warnings": warnings,
        "notes": dataset.notes,
        "training": _training(model, stage) | {"conflicts": len(results.conflicts)},
        "targets": targets,
    }


def _subjects(dataset: Dataset, rows: np.ndarray | slice = slice(None)) -> np.ndarray | None:
    """Rows of one subject are not independent, so a score's uncertainty must count subjects."""
    return dataset.splitter.units[rows] if dataset.splitter.by == "subject" else None


def _training(model: Model, stage: Stage) -> dict[str, Any]:
    causes = Counter(cause for group in stage.groups for cause in group.early_stopping.stopped_by)
    nodes = [counts for group in stage.groups if (counts := group.nodes()) is not None]
    memory = model.combiner.memory
    return {
        "members": model.members,
        "epochs": stage.search_epochs + max(int(group.early_stopping.epochs.max()) for group in stage.groups),
        "kept_epoch": stage.search_kept_epoch
        + round(np.concatenate([group.kept_epochs() for group in stage.groups]).mean()),
        "stopped_by": causes.most_common(1)[0][0],
        "causes": dict(causes),
        "found": model.lineage.found,
        "nodes": round(np.concatenate(nodes).mean()) if nodes else None,
        "correction": memory and {"neighbours": memory.k, "sigma": memory.sigma},
    }


def _out_of_fold(
    model: Model, results: Results, training_data: TrainingData, on_progress: OnProgress
) -> dict[str, dict[str, Any]]:
    """With no validation sample, the rows that members held back give the validation scores."""
    if not results.out_of_fold:
        return {}
    rows, linear = (
        results.out_of_fold_rows,
        linear_out_of_fold(training_data, model.combiner.costs, on_progress),
    )
    subjects = _subjects(training_data.dataset, rows)
    among = np.isin(results.samples["train"], rows)
    return {
        name: {
            "validation": scores(
                model, target, results.actual[name][rows], estimate, linear[name][among], subjects
            )
        }
        for target, (name, estimate) in zip(model.encoder.targets, results.out_of_fold.items(), strict=True)
    }


def _weight_sets(
    model: Model, stage: Stage, training_data: TrainingData, on_progress: OnProgress
) -> dict[str, dict[str, Any]]:
    """Test scores of ASNN's three sets of weights, uncorrected, where training has kept them."""
    groups = [group for group in stage.groups if isinstance(group, MlpGroup) and "S2" in group.saved]
    dataset, targets = training_data.dataset, model.encoder.targets
    if not (groups and len(dataset.samples["test"])):
        return {}
    values = dataset.values.take(dataset.samples["test"])
    plain = replace(model, combiner=replace(model.combiner, memory=None))
    sets: dict[str, dict[str, Any]] = {target.name: {} for target in targets}
    for name, saved in counted(WEIGHT_SETS.items(), on_progress):
        predictions = replace(plain, stacks=[group.kept(saved) for group in groups]).estimate(values)
        for target in targets:
            sets[target.name][name] = scores(model, target, target.actual(values), predictions[target.name])
    return {name: {"weight_sets": found} for name, found in sets.items()}
