"""What a user should know about a prepared table: notes on what was guessed, and warnings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tui_nn.table.cells import Mask, Table
from tui_nn.table.columns.kinds import InferredColumn
from tui_nn.table.columns.levels import level_counts
from tui_nn.table.columns.numbers import NO_VALUE
from tui_nn.table.dataset import Dataset
from tui_nn.table.guards.duplicates import row_hashes
from tui_nn.table.kinds import KINDS

IMBALANCE = 10
PLAIN_REASONS = ("numbers", "text", "dates", "durations", "times of day")
"""A column whose kind has one of these reasons needs no note."""
OVERRIDES = {"category": "data.numbers", "time": "data.durations", "duration": "data.times"}
"""The setting that undoes a guess, where it is not data.categories."""


def unread_cells(table: Table, name: str, kind: str, unread: Mask) -> Iterator[str]:
    """A warning that names the cells which cannot be read as the column's kind, if there are any."""
    if unread.any():
        cells = _listed(table, name, unread)
        yield f"{name!r} holds {KINDS[kind].setting}, so other text in it counts as missing: {cells}."


def blanked_cells(table: Table, name: str, cause: str, cells: Mask) -> str:
    """A warning that names the cells which were found to stand for missing."""
    return (
        f"{name!r} has what looks like {cause}, read as missing: {_listed(table, name, cells)}. "
        "To keep such values, set data.missing_codes to [] for this column."
    )


def _listed(table: Table, name: str, cells: Mask) -> str:
    rows = np.flatnonzero(cells)
    first = zip(rows[:3].tolist(), table.text(name, rows[:3]), strict=True)
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return ", ".join(f"{text[:40]!r} on {table.place(row)}" for row, text in first) + more


def column_notes(column: InferredColumn, is_target: bool, codes_named: bool) -> Iterator[str]:
    """What was guessed about a column. With `codes_named`, a warning has told of its missing codes."""
    name, kind = column.reading.name, column.reading.kind
    is_plain = column.reason in PLAIN_REASONS or column.reason.startswith(("listed", "declared"))
    if not is_plain:
        noun = "classes" if is_target and kind == "category" else KINDS[kind].noun
        setting = OVERRIDES.get(kind, "data.categories")
        if kind == "date":
            setting = "data.numbers" if column.reading.date_order == "auto" else "data.date_order"
        yield f"{name!r} is read as {noun}: {column.reason} ({setting} changes that)."
    if column.merged:
        spellings = ", ".join(f"{text!r} as {level!r}" for text, level in list(column.merged.items())[:3])
        yield f"{name!r}: other spellings of a level are read as that level, such as {spellings}."
    if not codes_named and (coded := int(column.parsed.coded.sum())):
        fate = "levels" if kind == "category" and column.reading.codes_are_levels else "missing"
        codes = ", ".join(column.reading.missing_codes)
        yield f"{name!r}: {coded:,} of its cells hold a missing code ({codes}), read as {fate}."


def sample_warnings(dataset: Dataset) -> Iterator[str]:
    """What about the split or the classes could make the scores mislead."""
    train, test = dataset.samples["train"], dataset.samples["test"]
    # After a split by time or by subject, equal rows are different cases.
    if len(test) and dataset.splitter.by == "row":
        hashes = row_hashes(dataset.values, [*dataset.inputs, *dataset.targets])
        if repeats := int(pd.Series(hashes[test]).isin(hashes[train]).sum()):
            yield (
                f"{repeats:,} of {len(test):,} test rows duplicate a training row, so test scores may "
                'look too good. If they repeat one case, remove them or set split.method to "group".'
            )
    if overlap := len(dataset.samples["overlap"]):
        yield f"{overlap:,} rows of the test range also train, so they are not scored as test rows."
    for name, kind in dataset.targets.items():
        if kind == "category":
            yield from _class_warnings(name, pd.Categorical(dataset.values[name]), dataset)
    if dataset.time is None and not dataset.splitter.in_order:
        yield from _date_warnings(dataset)


def _date_warnings(dataset: Dataset) -> Iterator[str]:
    cure = "To test on later dates or forecast, set data.order to it (role time)."
    for name in (name for name, kind in dataset.inputs.items() if kind == "date"):
        dates = dataset.values[name]
        if len(dataset.inputs) == 1:
            yield f"{name!r} is the only input, so scores are for filling gaps, not for the future. {cure}"
        elif dates.is_unique and (dates.is_monotonic_increasing or dates.is_monotonic_decreasing):
            yield f"The rows follow {name!r}. {cure}"


def _class_warnings(name: str, values: pd.Categorical, dataset: Dataset) -> Iterator[str]:
    train, test = (
        pd.Series(level_counts(values[dataset.samples[sample]])[1:], values.categories)
        for sample in ("train", "test")
    )
    counts = train[train > 0]
    if len(counts) and counts.max() >= IMBALANCE * counts.min():
        yield (
            f"The classes of {name!r} are strongly imbalanced: {counts.idxmin()!r} has {counts.min():,} "
            f"of the training rows and {counts.idxmax()!r} {counts.max():,}. "
            "decision.costs makes a rare class count more."
        )
    if len(unseen := train.index[(train == 0) & (test > 0)]):
        yield f"No training row of {name!r} has the class {unseen[0]!r}, so its test rows count as misses."
    for level in counts.index:
        if level.lower() in NO_VALUE - {"-", "none"}:
            yield f"{level!r} is a class of {name!r}. If it means missing, list it in data.missing_codes."
