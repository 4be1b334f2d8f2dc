"""Choose how each input and each target is encoded, from the training rows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from tui_nn.settings import Scaling, Settings
from tui_nn.table.cells import Floats, Kind, Rows, Table, is_text
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoding.lags import LagInput
from tui_nn.table.encoding.targets import ClassTarget, NumberTarget, Target
from tui_nn.table.kinds import KINDS
from tui_nn.table.kinds.base import Folds, Input, Supervision
from tui_nn.table.kinds.date import DateInput
from tui_nn.table.text.outcomes import Outcomes
from tui_nn.table.time.drift import Level
from tui_nn.table.time.remainder import Remainder
from tui_nn.table.time.series_set import SeriesSet

MAX_SUMMARY_COLUMNS = 8


def fit_parts(
    dataset: Dataset, settings: Settings, logged: Collection[str], folds: Callable[[], Folds]
) -> tuple[tuple[Input, ...], tuple[Target, ...]]:
    """The fitted inputs and targets. `logged` names the targets that are learnt as logarithms."""
    known = dataset.outcomes(dataset.samples["train"])
    levels = _levels(dataset, settings, known, logged)
    targets = tuple(
        NumberTarget.fit(name, known, settings, name in logged, levels.get(name))
        if kind == "number"
        else ClassTarget.fit(name, known, _typed_as_text(dataset.table, name))
        for name, kind in dataset.targets.items()
    )
    train = dataset.samples["train"]
    known_targets = supervision(targets, dataset.inputs, dataset.values, train, folds)
    return tuple(_inputs(dataset, settings, known, known_targets, levels)), targets


def supervision(
    targets: Sequence[Target],
    inputs: Mapping[str, Kind],
    values: pd.DataFrame,
    train: Rows,
    folds: Callable[[], Folds],
) -> Supervision:
    """What inputs may learn from the targets of the rows `train`."""
    names = [target.name for target in targets]
    numbers = [name for name, kind in sorted(inputs.items()) if kind in ("number", "duration")]
    return Supervision(
        summary=cache(lambda: _summary(targets, values[names].take(train))),
        outcomes=cache(lambda: Outcomes.of(values[names].take(train), values[numbers].take(train))),
        folds=folds,
    )


def _summary(targets: Sequence[Target], values: pd.DataFrame) -> Floats:
    """A few columns within 0..1 that stand for the targets: a number's rank, or the commonest classes."""
    columns: list[np.ndarray] = []
    for target in targets:
        if isinstance(target, NumberTarget):
            columns.append(values[target.name].rank(pct=True).to_numpy())
        else:
            codes = target.actual(values)
            commonest = np.argsort(-np.bincount(codes), kind="stable")[: max(1, target.width - 1)]
            columns.extend(codes == code for code in commonest[:MAX_SUMMARY_COLUMNS])
    return np.stack(columns[:MAX_SUMMARY_COLUMNS], axis=1).astype(np.float64)


def _typed_as_text(table: Table, name: str) -> bool:
    """Whether the source declares the column as text. A frame can, but a CSV file has no types."""
    return table.lines is None and name in table.columns and is_text(table.columns[name])


def _levels(
    dataset: Dataset, settings: Settings, known: pd.DataFrame, logged: Collection[str]
) -> dict[str, Level | Remainder]:
    """The level of each number target that is learnt relative to one."""
    if not dataset.series:
        return {}
    if isinstance(dataset.series, SeriesSet):
        return {remainder.target: remainder for remainder in dataset.series.remainders}
    times = dataset.splitter.units[dataset.samples["train"]].astype(np.float64)
    levels: dict[str, Level | Remainder] = {}
    for name in (name for name, kind in dataset.targets.items() if kind == "number"):
        transform = "log" if name in logged else settings.data.target_transform
        if level := Level.fit(dataset.series, name, known, times, transform):
            levels[name] = level
    return levels


def _inputs(
    dataset: Dataset,
    settings: Settings,
    known: pd.DataFrame,
    supervision: Supervision,
    levels: dict[str, Level | Remainder],
) -> Iterator[Input]:
    rows, scaling = dataset.samples["train"], settings.scaling
    if settings.member_kind.unit_inputs:
        scaling = Scaling(inputs="normalized", ranges=scaling.ranges, clip=True)
    of_lags = [level for level in levels.values() if isinstance(level, Level)]
    lags = {lag: (own, level) for level in of_lags for lag, own in level.relative(known).items()}
    for name, kind in dataset.inputs.items():
        if name in lags:
            yield LagInput.fit_relative(name, *lags[name], scaling)
            continue
        part = KINDS[kind].fit(name, dataset.values[name].values[rows], scaling, supervision)
        if dataset.series and name == dataset.series.name and isinstance(part, DateInput):
            # A series' trend is in its lags. As an input, time would only leave its training range.
            part = replace(part, trend=None)
        yield part
