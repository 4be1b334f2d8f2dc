"""A summary of each column, for choosing roles and kinds."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from tui_nn.progress import OnProgress, counted, no_progress, split_progress
from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Kind, Rows, Table
from tui_nn.table.columns.kinds import infer_column, subsample
from tui_nn.table.dataset import Dataset
from tui_nn.table.guards.leaks import MAX_SAMPLE_ROWS, power
from tui_nn.table.guards.useless import useless
from tui_nn.table.kinds import KINDS
from tui_nn.table.preparing.prepare import draft
from tui_nn.table.preparing.roles import reserved, with_table_names
from tui_nn.threads import by_column

Role = Literal["input", "target", "label", "weight", "time", "split", "ignored"]
BINS = 8


@dataclass(frozen=True)
class Column:
    """What Configure shows of one column."""

    name: str
    kind: Kind
    role: Role
    reason: str  # Why it is set aside, or else why it has its kind.
    description: str = ""
    set_aside: bool = False  # By a guard, which data.keep overrides.
    missing: int = 0
    codes: dict[str, int] = field(default_factory=dict)  # Missing codes, with their counts.
    span: tuple[float, float] | None = None
    levels: list[str] = field(default_factory=list)
    summary: str = ""
    histogram: list[int] = field(default_factory=list)
    power: float | None = None  # How well it predicts the first target alone, on training rows.


def profile(
    table: Table, settings: Settings, dataset: Dataset | None = None, on_progress: OnProgress = no_progress
) -> list[Column]:
    """A summary of every column, even if `prepare` would refuse the table. A `dataset` saves that work."""
    preparing, summarising = split_progress(on_progress, 0 if dataset else 1, 1)
    with suppress(InputError):
        settings = with_table_names(table, settings)
        dataset = dataset or draft(table, settings, None, preparing)
    names = counted(table.names, summarising)
    return list(by_column(lambda name: _column(table, name, settings, dataset), names, len(table)))


def _column(table: Table, name: str, settings: Settings, dataset: Dataset | None) -> Column:
    data = settings.data
    rows = dataset.samples["train"] if dataset else np.arange(len(table))
    targets = [*data.targets, *(dataset.targets if dataset else ())]
    roles: dict[str, Role] = {data.label: "label", data.weight: "weight", settings.split.column: "split"}
    roles[data.order] = "time"
    role = "target" if name in targets else roles.get(name, "input")
    column = Column(name, "category", role, "", table.descriptions.get(name, ""))
    if dataset and name in dataset.readings and not dataset.series:
        reading, values, reason = dataset.readings[name], dataset.values[name].values, dataset.reasons[name]
    else:
        try:
            found = infer_column(
                table,
                name,
                data,
                rows,
                classes=settings.member_kind.classes_only if role == "target" else None,
            )
        except InputError as error:
            return replace(column, reason=str(error))
        reading, values, reason = found.reading, found.parsed.values, found.reason
    if role == "input":
        listed = reserved(settings).get(name, "")
        aside = dataset.ignored.get(name) if dataset else listed or useless(name, reading.kind, values, rows)
        if listed or (aside and name not in data.keep):
            column, reason = replace(column, role="ignored", set_aside=not listed), listed or str(aside)
    cells = table.columns[name]
    codes = {
        code: int(replace(reading, missing_codes=[code]).coded(cells).sum()) for code in reading.missing_codes
    }
    column = replace(
        column, kind=reading.kind, reason=reason, missing=int(pd.isna(values).sum()), codes=codes
    )
    # Whole cells of text or of tags seldom repeat, so they would seem to predict nothing.
    has_bins = reading.kind == "category" or not isinstance(values, pd.Categorical)
    if dataset and role != "target" and len(rows) > 1 and has_bins:
        column = replace(column, power=_power(values, dataset, subsample(rows, MAX_SAMPLE_ROWS)))
    return _described(column, values)


def _power(values: Any, dataset: Dataset, rows: Rows) -> float:
    return power(values[rows], dataset.values[next(iter(dataset.targets))].values[rows])


def _described(column: Column, values: Any) -> Column:
    known = values[~pd.isna(values)]
    if not len(known):
        return replace(column, summary="empty")
    if isinstance(values, pd.Categorical):
        counts = known.value_counts().sort_values(ascending=False, kind="stable")
        counts = counts[counts > 0]
        noun = "level" if column.kind == "category" else "value"
        summary = f"{len(counts):,} {noun}s" if len(counts) > 1 else f"1 {noun}"
        return replace(
            column, levels=counts.index.tolist(), summary=summary, histogram=counts[:BINS].tolist()
        )
    ends, numbers = np.array([known.min(), known.max()]), known.astype(np.float64)
    low, high = ends.astype(np.float64).tolist()
    histogram = np.histogram((numbers - low) / (high - low or 1), BINS, (0, 1))[0].tolist()
    is_date = ends.dtype.kind == "M"
    summary = " to ".join(KINDS[column.kind].write(ends.astype("datetime64[D]") if is_date else ends))
    return replace(column, span=None if is_date else (low, high), summary=summary, histogram=histogram)
