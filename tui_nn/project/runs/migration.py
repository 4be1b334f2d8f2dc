"""Rebuild the `Preparation` of a run in format 1 or 2, which stored none, from its other files."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.model import Model, Results
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress
from tui_nn.settings import InputError, Settings, with_values
from tui_nn.table import Dataset, Table
from tui_nn.table.columns.levels import level_key, read_levels
from tui_nn.table.preparing.roles import with_table_names
from tui_nn.table.splitting.cases import USED
from tui_nn.training.preparation import Preparation
from tui_nn.training.state import State

# In those formats, a split column with any other value held groups.
OLD_PARTITION = ("train", "training", "validation", "valid", "val", "test", "holdout", "1", "0", "-1")


def of_untrained(table: Table, settings: Settings) -> Preparation:
    """For a run that has no checkpoint yet."""
    return Preparation(split_method=_old_split_method(table, settings))


def of_finished(table: Table, settings: Settings, model: Model, results: Results) -> Preparation:
    """For a finished run, from its model and results."""
    # A final model's results have every row as a training row, which is not how they were prepared.
    samples = None if model.lineage.final else results.samples
    return replace(
        Preparation.of_model(model), samples=samples, split_method=_old_split_method(table, settings)
    )


def of_paused(table: Table, settings: Settings, checkpoint: Path) -> Preparation:
    """For a paused run. Its samples follow from the seed, the split's method and the targets' kinds."""
    state, method = archive.load(State, checkpoint, "checkpoint"), _old_split_method(table, settings)
    if ancestor := state.parent or state.final_of:
        return replace(Preparation.of_model(ancestor), split_method=method)
    targets, group = with_table_names(table, settings).data.targets, state.stage.groups[0]
    kinds = dict.fromkeys(targets, "category")
    if isinstance(group, MlpGroup) and not settings.data.one_hot:
        heads = zip(targets, group.recipe.architecture.heads, strict=False)
        kinds = {name: "category" if head.classes else "number" for name, head in heads}
    if state.best:  # Pruning has begun, so a column that is no input now may have been one.
        return Preparation(inputs=state.best.inputs, kinds=kinds, split_method=method)
    inputs = state.stage.inputs
    unused = [name for name in table.names if name not in {*inputs, *targets}]
    return Preparation(
        inputs, dict.fromkeys(unused, "not used when the run began"), kinds, split_method=method
    )


def dataset_of_model(table: Table, settings: Settings, model: Model, on_progress: OnProgress) -> Dataset:
    """The table as it was prepared for a model of any format that comes without its run."""
    if not (settings.data.targets or settings.data.outputs or table.counts):
        settings = with_values(settings, {"data.targets": [each.name for each in model.encoder.targets]})
    preparation = Preparation.of_model(model)
    if method := _old_split_method(table, settings):
        # A model does not tell by which rule its split column was read, but the sizes of its samples do.
        with suppress(InputError):
            dataset = replace(preparation, split_method=method).apply(table, settings, on_progress)
            if all(len(dataset.samples[name]) == model.report["rows"][name] for name in USED):
                return dataset
    return preparation.apply(table, settings, on_progress)


def _old_split_method(table: Table, settings: Settings) -> str:
    """The split method that "auto" chose for a split column in those formats, or "" without such a column."""
    split = settings.split
    if split.method != "auto" or split.train_rows or split.validation_rows or split.test_rows:
        return ""
    if not split.column:
        return ""
    levels = read_levels(table.columns[table.find(split.column, "split.column")], {}).categories
    return "column" if set(map(level_key, levels)) <= set(map(level_key, OLD_PARTITION)) else "group"
