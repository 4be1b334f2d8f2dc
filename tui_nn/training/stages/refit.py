"""The second model of a split by time or by subject: the same settings, trained on all labelled rows.

After a split by time, the first model has not learnt the latest rows, which matter most. After a split by
subject, it is a model for new subjects and does not read their names. The refit is for the known ones.
"""

from dataclasses import replace

import numpy as np

from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset, fold_count
from tui_nn.table.time.forecasting import without_backtest
from tui_nn.training.stages.stage import Stage


def subject_inputs(dataset: Dataset) -> list[str]:
    """The input that names the subjects, if there is one and the first model can do without it."""
    subject = dataset.splitter.subject
    return [subject] if subject in dataset.inputs and len(dataset.inputs) > 1 else []


def is_needed(dataset: Dataset, settings: Settings) -> bool:
    """Whether the first model lacks the subjects' names or the latest rows."""
    lacks_latest = dataset.splitter.by == "time" and len(_rows(dataset, settings)) > len(
        dataset.samples["train"]
    )
    return settings.split.refit and (lacks_latest or bool(subject_inputs(dataset)))


def is_complete(stage: Stage) -> bool:
    """Whether a refit ran to its end. One that was cut short would predict worse than the scores say."""
    # A search that was cut short after its first wave still has recipes that are fully trained.
    return stage.max_epochs is None or any(
        {"user", "max_minutes"}.isdisjoint(
            cause for group in team for cause in group.early_stopping.stopped_by
        )
        for team in stage.teams
    )


def refit_data(dataset: Dataset, settings: Settings) -> Dataset:
    """The dataset of a refit, in which all its rows are training rows.

    Folds are drawn by row after a split by subject, since the refit predicts known subjects. They are also
    drawn so if there are fewer members than folds.
    """
    rows, splitter, members = _rows(dataset, settings), dataset.splitter, settings.ensemble.members
    few_members = members != "auto" and members < fold_count(settings.ensemble.holdback)
    if splitter.by == "subject" or few_members:
        splitter = replace(splitter, units=np.arange(len(splitter.units)), in_order=False, by="row")
    dataset = without_backtest(dataset, settings.seed)
    return replace(dataset.with_samples(rows, rows[:0], rows[:0]), splitter=splitter)


def refit_settings(settings: Settings) -> Settings:
    """The settings of a refit. It has no validation sample, so members hold back rows of their own."""
    holdback = settings.ensemble.holdback or settings.split.validation
    return with_values(settings, {"ensemble.holdback": holdback, "stopping.watch": "auto"})


def _rows(dataset: Dataset, settings: Settings) -> np.ndarray:
    """The rows that a refit learns. Test rows that the user chose stay out, to be scored on later."""
    split = settings.split
    chosen = split.column or split.train_rows or split.test_rows or dataset.table.counts
    samples = ["train", "validation"] if chosen else ["train", "validation", "test"]
    return np.unique(np.concatenate([dataset.samples[name] for name in samples]))
