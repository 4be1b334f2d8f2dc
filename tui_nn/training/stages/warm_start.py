"""Trainings that start from a model: training it further, and training its settings on all labelled rows."""

from collections.abc import Callable

import numpy as np

from tui_nn.engine.stopping import RULES
from tui_nn.model.correction import remembered_rows
from tui_nn.model.model import Model
from tui_nn.settings import Chosen, InputError, Settings, values_of, with_values
from tui_nn.table import Dataset, fold_count
from tui_nn.table.time.forecasting import without_backtest

# These fix the architecture or the rows' samples. With another split, test rows would have been learnt.
FIXED = (
    *("model", "seed", "data.", "split.", "scaling.", "sfam.", "ensemble.members", "ensemble.holdback"),
    *(
        "mlp.hidden",
        "mlp.activation",
        "mlp.output",
        "mlp.ranks",
        "mlp.embedding",
        "mlp.skip",
        "decision.limits",
    ),
)
FREE = {"data.path", "data.label", "cluster", "trees"}


def check_child(parent: Model, dataset: Dataset, settings: Settings) -> None:
    """Refuse to train `parent` further on other rows, or with settings that its members do not fit."""
    _check_same(parent, dataset, settings, lambda key: key.startswith(FIXED), "trained further")
    if (parent.settings.effort == "off") != (settings.effort == "off"):
        raise InputError(
            f"That model was trained with effort = {parent.settings.effort!r}, and its recipes "
            f"are not those of effort = {settings.effort!r}. Train anew."
        )


def child_settings(parent: Model, settings: Settings) -> Chosen:
    """What a child takes over from its parent. Remembered rows need a memory, unless that is turned off."""
    found = {key: value for key, value in parent.lineage.found.items() if key != "ensemble.correction"}
    if parent.lineage.remembered and settings.ensemble.correction == "auto":
        found["ensemble.correction"] = "on"
    return found


def check_remembered(model: Model) -> None:
    """Refuse a model whose remembered rows could not be carried over to new members."""
    if model.lineage.remembered_count > sum(map(len, remembered_rows(model))):
        raise InputError(
            "That model remembers rows that an older tui-nn did not store, so they would be lost. "
            "Start from the run before it remembered them, then remember them again."
        )


def on_all_rows(model: Model, dataset: Dataset, settings: Settings) -> tuple[Dataset, Chosen]:
    """Every labelled row as a training row, and the settings that then stand in for a validation sample."""
    # A setting that is left at "auto" takes the value that it had for that model.
    before = values_of(model.settings)
    settled = {key: before[key] for key, now in values_of(settings).items() if now == "auto"}
    settled = {key: value for key, value in settled.items() if value != "auto"}
    _check_same(
        model,
        dataset,
        with_values(settings, settled),
        lambda key: True,
        "made final, or its scores would not hold",
    )
    labelled = np.unique(np.concatenate([dataset.samples[name] for name in ("train", "validation", "test")]))
    correction = "on" if model.combiner.memory else "off"
    found = settled | model.lineage.found | {"ensemble.prune": False, "ensemble.correction": correction}
    if len(dataset.samples["validation"]) or model.members < fold_count(settings.ensemble.holdback):
        # Rows held back would never be learnt. So none are, and it trains to the earlier model's kept epoch.
        found |= {f"stopping.{rule}": "off" for rule in RULES}
        found |= {"ensemble.holdback": 0, "stopping.watch": "auto", "stopping.keep": "last"}
        found |= {"stopping.max_epochs": max(1, model.lineage.epochs)}
    return without_backtest(dataset, settings.seed).with_samples(labelled, labelled[:0], labelled[:0]), found


def _check_same(
    model: Model, dataset: Dataset, settings: Settings, fixed: Callable[[str], bool], use: str
) -> None:
    if model.lineage.final:
        raise InputError(
            "That model is final: it has learnt every labelled row. Start from the one before it."
        )
    before, now = values_of(model.settings), values_of(with_values(settings, model.lineage.found))
    for key in before:
        if fixed(key) and key not in FREE and before[key] != now[key]:
            raise InputError(
                f"{key} cannot change when a model is {use}: it was {before[key]!r}, and is now "
                f"{now[key]!r}. Set it back, or train anew."
            )
    train, names = dataset.values.take(dataset.samples["train"]), model.inputs
    if not (set(names) <= set(train) and model.has_learnt(train)):
        raise InputError(
            "The training rows are not those that the model learnt from. Use its table, or train anew."
        )
