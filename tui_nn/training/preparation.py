"""A record of a run's columns and samples, and how to prepare its table the same way again.

Guards, guessed kinds and split detection change from release to release. A run that is resumed or trained
further must keep its columns and its samples, or its weights would not fit and test rows would be learnt.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tui_nn.model.model import Model
from tui_nn.progress import OnProgress
from tui_nn.records import stored
from tui_nn.settings import Chosen, InputError, Settings, values_of, with_values
from tui_nn.table import Dataset, Table, kind_settings, prepare
from tui_nn.table.preparing.prepare import draft
from tui_nn.table.preparing.roles import with_table_names
from tui_nn.table.splitting.cases import USED, check_enough
from tui_nn.table.splitting.splitter import Splitter

PRUNED = "pruned"
MAX_ATTEMPTS = 4  # Another kind of target leads to other rows, and other rows may lead to other guesses.


@stored("Preparation", splitter="dealer")
@dataclass(frozen=True)
class Preparation:
    """The inputs, kinds and samples of a run. An older run, or a model alone, records only some of them."""

    inputs: list[str] = field(default_factory=list)
    ignored: dict[str, str] = field(default_factory=dict)  # Each with its reason.
    kinds: dict[str, str] = field(default_factory=dict)  # Of the inputs and the targets.
    lags: int | None = None
    split_method: str = ""  # Set only if "auto" would now choose another method than the run's.
    samples: dict[str, np.ndarray] | None = None
    splitter: Splitter | None = None

    @classmethod
    def of(cls, dataset: Dataset, split_method: str = "") -> Self:
        """The record of a dataset that has just been prepared."""
        return cls(
            inputs=list(dataset.inputs),
            ignored=dataset.ignored,
            kinds={**dataset.inputs, **dataset.targets},
            lags=_lags(dataset),
            split_method=split_method,
            samples=dataset.samples,
            splitter=dataset.splitter,
        )

    @classmethod
    def of_model(cls, model: Model) -> Self:
        """What a model records. An input that was pruned was still one when the table was prepared."""
        encoder, ignored = model.encoder, model.lineage.ignored
        pruned = [name for name, reason in ignored.items() if reason == PRUNED]
        return cls(
            inputs=[*(part.name for part in encoder.inputs), *pruned],
            ignored={name: reason for name, reason in ignored.items() if reason != PRUNED},
            kinds={part.name: part.kind for part in encoder.inputs}
            | {target.name: target.kind for target in encoder.targets},
            lags=encoder.series.lags if encoder.series else 0,
        )

    def matches(self, dataset: Dataset) -> bool:
        """Whether the dataset has the recorded columns, samples and folds."""
        same_folds = self.splitter is None or _same_splitter(self.splitter, dataset.splitter)
        return self._same_columns(dataset) and self._same_samples(dataset) and same_folds

    def repeat(self, table: Table, settings: Settings, on_progress: OnProgress) -> Dataset:
        """The run's own table, prepared as it was before."""
        dataset = self.apply(table, settings, on_progress)
        if not self.matches(dataset):
            raise InputError(
                "This tui-nn cannot read the table as it was read when the run began. Train a new run."
            )
        return dataset

    def apply(self, table: Table, settings: Settings, on_progress: OnProgress) -> Dataset:
        """Prepare the table, overruling through the settings whatever comes out otherwise.

        Nothing else is overruled, because a column that is listed in a setting is not always read like one
        that was guessed.
        """

        def waiting(fraction: float) -> None:
            """Later attempts are rare, so they report no progress and only allow cancelling."""
            on_progress(1)

        if self.split_method:
            settings = with_values(settings, {"split.method": self.split_method})
        try:
            dataset = prepare(table, settings, on_progress=on_progress)
        except InputError:  # The guards may leave no input, or the split too few rows.
            dataset = draft(table, settings, None, waiting)
        samples = None
        for _ in range(MAX_ATTEMPTS):
            if not self._same_columns(dataset):
                settings = with_values(settings, self._pins(dataset, settings))
            elif not self._same_samples(dataset):
                samples = self._samples_within(table)
            else:
                break
            dataset = prepare(table, settings, samples, waiting)
        check_enough(dataset, settings)
        reasons = {name: self.ignored.get(name, reason) for name, reason in dataset.ignored.items()}
        return replace(dataset, ignored=reasons, splitter=self.splitter or dataset.splitter)

    def _pins(self, dataset: Dataset, settings: Settings) -> Chosen:
        """The settings that turn this dataset's columns into the stored ones."""
        names, values = set(dataset.table.names), values_of(with_table_names(dataset.table, settings))
        dropped = [name for name in self.inputs if name in names and name not in dataset.inputs]
        added = [name for name in self.ignored if name in names and name in dataset.inputs]
        pins: Chosen = {
            "data.keep": [*values["data.keep"], *dropped],
            "data.ignore": [*values["data.ignore"], *added],
        }
        misread = [name for name in self._misread(dataset) if name in names]
        for kind, key in kind_settings().items():
            pins[key] = [*values[key], *(name for name in misread if self.kinds[name] == kind)]
        return pins if self.lags is None else pins | {"data.lags": self.lags}

    def _misread(self, dataset: Dataset) -> list[str]:
        kinds = dataset.inputs | dataset.targets
        return [name for name, kind in kinds.items() if self.kinds.get(name, kind) != kind]

    def _same_columns(self, dataset: Dataset) -> bool:
        return (
            dataset.inputs.keys() >= set(self.inputs)
            and dataset.inputs.keys().isdisjoint(self.ignored)
            and not self._misread(dataset)
            and self.lags in (None, _lags(dataset))
        )

    def _same_samples(self, dataset: Dataset) -> bool:
        samples = self.samples
        return samples is None or all(np.array_equal(samples[name], dataset.samples[name]) for name in USED)

    def _samples_within(self, table: Table) -> dict[str, np.ndarray] | None:
        """The recorded samples, or None if the table now has too few rows for them."""
        if self.samples and all((rows < len(table)).all() for rows in self.samples.values()):
            return self.samples
        return None


def prepare_alike(parent: Settings, child: Settings) -> bool:
    """Whether no setting differs that bears on the rows and columns. If one does, training names it."""
    before, now = values_of(parent), values_of(child)
    keys = [key for key in before if key.startswith(("data.", "split.", "seed", "model"))]
    return all(before[key] == now[key] for key in keys if key not in ("data.path", "data.label"))


def _lags(dataset: Dataset) -> int:
    return dataset.series.lags if dataset.series else 0


def _same_splitter(first: Splitter, second: Splitter) -> bool:
    return all(np.array_equal(value, vars(second)[name]) for name, value in vars(first).items())
