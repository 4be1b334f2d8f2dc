"""The report of a training: what report.json holds."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from tui_nn.engine.mlp.group import NetworkGroup
from tui_nn.engine.rows import Head
from tui_nn.model.estimates import taken
from tui_nn.model.material import Material
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.scoring import describe, scores
from tui_nn.model.stage import Stage
from tui_nn.scores import linear_outputs
from tui_nn.table import NumberTarget, Target

HELD_OUT = ("validation", "test")


def report(model: Model, results: Results, stage: Stage, material: Material) -> dict[str, Any]:
    dataset = material.dataset
    warnings = list(dataset.warnings)
    if len(results.conflicts):
        warnings.append(f"{len(results.conflicts):,} training rows equal a row of another class.")
    sets = _weight_sets(model, stage, material)
    return {
        "model": model.settings.model,
        "preset": model.settings.preset,
        "rows": {name: len(rows) for name, rows in dataset.samples.items()}
        | {"excluded": sum(dataset.excluded.values())},
        "excluded": dataset.excluded,
        "inputs": dataset.inputs,
        "ignored": dataset.ignored,
        "warnings": warnings,
        "notes": dataset.notes,
        "training": _training(model, stage) | {"conflicts": len(results.conflicts)},
        "targets": {
            target.name: describe(target)
            | _scores(model, results, material, target, head)
            | sets.get(target.name, {})
            for target, head in zip(model.encoder.targets, material.rows.heads, strict=True)
        },
    }


def _training(model: Model, stage: Stage) -> dict[str, Any]:
    causes = Counter(cause for group in stage.groups for cause in group.watch.stopped_by)
    memory, nodes = model.combiner.memory, [group.nodes() for group in stage.groups]
    return {
        "members": model.members,
        "epochs": max(int(group.watch.epochs.max()) for group in stage.groups),
        "kept_epoch": round(np.concatenate([group.kept_epochs() for group in stage.groups]).mean()),
        "stopped_by": causes.most_common(1)[0][0],
        "causes": dict(causes),
        "found": model.lineage.found,
        "nodes": None if nodes[0] is None else round(np.concatenate(nodes).mean()),  # type: ignore[arg-type]
        "correction": memory and {"neighbours": memory.k, "sigma": memory.sigma},
    }


def _scores(model: Model, results: Results, material: Material, target: Target, head: Head) -> dict[str, Any]:
    actual, estimate = results.actual[target.name], results.estimates[target.name]
    samples = {name: results.samples[name] for name in ("train", *HELD_OUT, "overlap")}
    linear = dict.fromkeys(samples) | _linear(material, target, head)
    found = {
        name: scores(model, target, actual[rows], taken(estimate, rows), linear[name])
        for name, rows in samples.items()
    }
    if results.held_back:
        found["validation"] = scores(
            model, target, actual[results.held_back_rows], results.held_back[target.name]
        )
    return found


def _linear(material: Material, target: Target, head: Head) -> dict[str, np.ndarray]:
    """What a linear or logistic model, fitted to the same training rows, makes of each sample."""
    dataset, rows = material.dataset, material.rows
    samples = [dataset.samples[name] for name in ("train", *HELD_OUT)]
    count, values = len(samples[0]), dataset.outcomes(np.concatenate(samples))
    x = np.concatenate([rows.x, material.encoder.encode(dataset.values.take(samples[-1]))])
    outputs = linear_outputs(x[:count], rows.y[:count, head.columns], x, head.classes)
    predicted = (
        target.decode(outputs[:, 0], values) if isinstance(target, NumberTarget) else outputs.argmax(axis=1)
    )
    return dict(
        zip(("train", *HELD_OUT), np.split(predicted, np.cumsum([*map(len, samples)])[:-1]), strict=True)
    )


def _weight_sets(model: Model, stage: Stage, material: Material) -> dict[str, dict[str, Any]]:
    """Test scores of ASNN's three sets of weights, uncorrected, where training has kept them."""
    groups = [group for group in stage.groups if isinstance(group, NetworkGroup) and "S2" in group.saved]
    values = material.dataset.values.take(material.dataset.samples["test"])
    if not (groups and len(values)):
        return {}
    combiner = replace(model.combiner, memory=None)
    estimates = {
        name: replace(model, stacks=[group.kept(saved) for group in groups], combiner=combiner).estimate(
            values
        )
        for name, saved in {"S1": "best", "S2": "S2", "S3": "S3"}.items()
    }
    return {
        target.name: {
            "weight_sets": {
                name: scores(model, target, target.actual(values), estimate[target.name])
                for name, estimate in estimates.items()
            }
        }
        for target in model.encoder.targets
    }
