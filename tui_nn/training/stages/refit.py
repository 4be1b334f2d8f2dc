"""The second model of a split by time or by subject: the same settings, trained on all labelled rows.

After a split by time, the first model has not learnt the latest rows, which matter most. After a split by
subject, it is a model for new subjects and does not read their names. The refit is for the known ones.
"""

from dataclasses import replace

import numpy as np

from tui_nn.model.model import Model
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset, fold_count


def subject_input(dataset: Dataset) -> str:
    """The input that names the subjects, if the first model can do without it."""
    subject = dataset.splitter.subject
    return subject if subject in dataset.inputs and len(dataset.inputs) > 1 else ""


def is_needed(dataset: Dataset, settings: Settings) -> bool:
    unlearnt = len(_rows(dataset, settings)) > len(dataset.samples["train"])
    return settings.split.refit and bool(
        subject_input(dataset) or (dataset.splitter.by == "time" and unlearnt)
    )


def refit_data(dataset: Dataset, settings: Settings) -> Dataset:
    """Every row trains. Folds are random for known subjects, and if too few members would cover them."""
    rows, splitter, members = _rows(dataset, settings), dataset.splitter, settings.ensemble.members
    few_members = members != "auto" and members < fold_count(settings.ensemble.holdback)
    if splitter.by == "subject" or few_members:
        splitter = replace(splitter, units=np.arange(len(splitter.units)), in_order=False, by="row")
    return replace(dataset.with_samples(rows, rows[:0], rows[:0]), splitter=splitter)


def refit_settings(settings: Settings) -> Settings:
    """With no validation sample left, the members hold back rows of their own."""
    holdback = settings.ensemble.holdback or settings.split.validation
    return with_values(settings, {"ensemble.holdback": holdback, "stopping.watch": "auto"})


def with_refit(model: Model, refit: Model, subject: str) -> Model:
    """`model`, predicting by `refit`. The refit's out-of-fold scores are those for known subjects."""
    report = model.report | {"split": model.report["split"] | {"refit_rows": refit.report["rows"]["train"]}}
    if subject:
        report["inputs"] = refit.report["inputs"]
        report["ignored"] = {name: why for name, why in report["ignored"].items() if name != subject}
        report["targets"] = {
            name: target | {"known": refit.report["targets"][name]["validation"]}
            for name, target in report["targets"].items()
        }
    return replace(model, refit=refit, subject=subject, report=report)


def _rows(dataset: Dataset, settings: Settings) -> np.ndarray:
    """Test rows that the user chose stay out, since the user may mean to score predictions on them."""
    split = settings.split
    chosen = split.column or split.train_rows or split.test_rows or dataset.table.counts
    samples = ["train", "validation"] if chosen else ["train", "validation", "test"]
    return np.unique(np.concatenate([dataset.samples[name] for name in samples]))
