"""Trainings that descend from a model: training it further, and refitting it on all labelled rows."""

from math import ceil

import numpy as np

from tui_nn.engine.stopping import RULES
from tui_nn.model.model import Model
from tui_nn.settings import Chosen, InputError, Settings, values_of, with_values
from tui_nn.table import Dataset

# These fix the networks' shape or the rows' samples. With another split, test rows would have been trained on.
FIXED_SECTIONS = ("data.", "split.", "scaling.")
FIXED = {"model", "seed", "mlp.hidden", "mlp.activation", "mlp.output", "mlp.embedding"}
FIXED |= {"ensemble.members", "ensemble.holdback", "sfam.vigilance", "sfam.choice"}
FREE = {"data.path", "data.label", "data.weight"}


def check_child(parent: Model, settings: Settings) -> None:
    if "estimate" in parent.report:
        raise InputError(
            "A final model has trained on every row, so no test rows are left to train it further by."
        )
    before, now = values_of(parent.settings), values_of(with_values(settings, parent.lineage.found))
    for key in before:
        if (key in FIXED or key.startswith(FIXED_SECTIONS)) and key not in FREE and before[key] != now[key]:
            raise InputError(
                f"{key} cannot change when a run is trained further: it was {before[key]!r}, and is now "
                f"{now[key]!r}. Set it back, or train a new run."
            )


def on_all_rows(model: Model, dataset: Dataset, settings: Settings) -> tuple[Dataset, Chosen]:
    """Every labelled row as a training row, and the settings that then stand in for a validation sample."""
    labelled = np.unique(np.concatenate([dataset.samples[name] for name in ("train", "validation", "test")]))
    found = model.lineage.found | {"ensemble.prune": False}
    holdback = 0 if len(dataset.samples["validation"]) else settings.ensemble.holdback
    in_rotation = holdback and model.members >= ceil(1 / holdback - 1e-9)
    if not in_rotation and (holdback or len(dataset.samples["validation"])):
        # Rows held back would never be learnt. So hold none, and train for as long as served best before.
        found |= {f"stopping.{rule}": "off" for rule in RULES}
        found |= {"ensemble.holdback": 0, "stopping.watch": "auto", "stopping.keep": "last"}
        found |= {"stopping.max_epochs": max(1, model.report["training"]["kept_epoch"])}
    return dataset.with_samples(labelled, labelled[:0], labelled[:0]), found


def carry_estimate(earlier: Model, final: Model) -> None:
    """A final model has no test rows, so the earlier model's scores stand for it, under another name."""
    final.report["estimate"] = earlier.report.get("estimate") or {
        name: target["test"] or target["validation"] for name, target in earlier.report["targets"].items()
    }
