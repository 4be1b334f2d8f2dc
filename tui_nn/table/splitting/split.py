"""The split methods: which rows train, validate and test."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings, Split
from tui_nn.table.cells import Mask, Rows, Table
from tui_nn.table.columns.levels import level_key, read_levels
from tui_nn.table.columns.numbers import read_numbers
from tui_nn.table.splitting.names import names_id, names_subject, words
from tui_nn.table.splitting.reasons import detected_reason, plain_reason
from tui_nn.table.splitting.splitter import Splitter
from tui_nn.table.splitting.structure import with_structure
from tui_nn.table.splitting.subjects import group_units

MIN_ROWS_TO_SPLIT = 8
"""Fewer rows than this are not split by fractions."""
# The words of a partition column, each with the sign that means the same.
_PARTS = {
    **dict.fromkeys(["train", "training"], 1),
    **dict.fromkeys(["validation", "valid", "val"], 0),
    **dict.fromkeys(["test", "testing", "holdout"], -1),
}
_PARTITION_WORDS = {"part", "partition", "sample", "split", "set"}


def split_method(table: Table, settings: Settings) -> str:
    """The split method that applies: split.method, or what "auto" stands for with this table."""
    split = settings.split
    if split.method in ("column", "group") and not split.column:
        raise InputError(f'split.method is "{split.method}", so split.column must name a column.')
    if split.method != "auto":
        return split.method
    if split.train_rows or split.validation_rows or split.test_rows:
        return "ranges"
    if split.column:
        return "column" if _is_partition(table, split.column) else "group"
    if table.counts:
        return "counts"
    return "ordered" if settings.data.order or settings.data.lags not in ("auto", 0) else "random"


def _is_partition(table: Table, name: str) -> bool:
    """Whether the column names samples, by word or by sign. If not, it names groups."""
    levels = read_levels(table.columns[name], {}).categories
    if {*_PARTS, *map(level_key, ("1", "0", "-1"))}.issuperset(map(level_key, levels)):
        return True
    numbers, unread = read_numbers(table.columns[name], table.decimal or ".", name)
    if unread.any() or not (numbers > 0).any() or names_subject(name) or names_id(name):
        return False
    # Groups are often numbered from 0, so a 0 alone needs the column's name to back it.
    return bool((numbers < 0).any() or ((numbers == 0).any() and _PARTITION_WORDS.issuperset(words(name))))


def splitter_for(table: Table, settings: Settings, first_target: Any, times: Any) -> Splitter:
    """The splitter that the settings and the table call for. `times` is the time column's values, or None."""
    method, units = split_method(table, settings), np.arange(len(table))
    classes: Any = (
        first_target.codes if isinstance(first_target, pd.Categorical) else np.zeros(len(table), np.int8)
    )
    lagged = settings.data.lags not in ("auto", 0)
    if method == "group":
        splitter = Splitter(classes, group_units(table.columns[settings.split.column]), False, by="subject")
    elif method != "random" and (times is not None or lagged):
        units = units if times is None else np.unique(times, return_inverse=True)[1]
        splitter = Splitter(classes, units, in_order=True, by="time")
    else:
        splitter = Splitter(classes, units, in_order=method == "ordered")
    detects = settings.split.detect and settings.split.method in ("auto", "column", "ranges")
    if detects and method != "group" and not lagged and (found := with_structure(splitter, table, settings)):
        return replace(found, reason=detected_reason(found, method, settings))
    return replace(splitter, reason=plain_reason(splitter, method, settings))


def split_rows(table: Table, settings: Settings, splitter: Splitter, rows: Rows) -> dict[str, Rows]:
    """Split the labelled `rows` into samples. "overlap" rows both train and test, and some may be in none."""
    split, method = settings.split, split_method(table, settings)
    if method in ("random", "ordered", "group"):
        test_fraction, validation_fraction = (
            (split.test, split.validation) if len(rows) >= MIN_ROWS_TO_SPLIT else (0, 0)
        )
        return splitter.by_fractions(rows, test_fraction, validation_fraction, settings.seed) | {
            "overlap": rows[:0]
        }
    masks = {"ranges": _by_ranges, "column": _by_column, "counts": _by_counts}[method](table, split)
    train, validation, test = (mask[rows] for mask in masks)
    samples = {"train": rows[train], "validation": rows[validation]}
    if method != "column" and not validation.any():
        samples = splitter.by_fractions(rows[train & ~test], 0, split.validation, settings.seed)
        samples["train"] = np.setdiff1d(rows[train], samples["validation"], assume_unique=True)
    return samples | {"test": rows[test & ~train], "overlap": rows[test & train]}


def listed_rows(ranges: list[str], count: int, setting: str) -> Mask:
    """A mask of the rows in ranges such as "7", "20-30" and "900-", counted from 1."""
    listed = np.zeros(count, bool)
    for text in ranges:
        start, dash, end = (part.strip() for part in text.partition("-"))
        first = int(start)
        last = int(end or count) if dash else first
        if not first <= last <= count:
            raise InputError(
                f"{setting} has {text!r}, but ranges must rise, and the table has rows 1 to {count}."
            )
        listed[first - 1 : last] = True
    return listed


def _by_ranges(table: Table, split: Split) -> tuple[Mask, Mask, Mask]:
    keys = ("train_rows", "validation_rows", "test_rows")
    train, validation, test = (listed_rows(getattr(split, key), len(table), f"split.{key}") for key in keys)
    if not (train | validation | test).any():
        raise InputError('A split by ranges needs split.train_rows or split.test_rows, such as "1-800".')
    if not split.train_rows:
        train = ~validation & ~test
    elif not split.test_rows and split.test:
        test = ~train & ~validation
    if (validation & (train | test)).any():
        raise InputError(
            "split.validation_rows overlaps another range. Only training and test rows may overlap."
        )
    return train, validation, test


def _by_column(table: Table, split: Split) -> tuple[Mask, Mask, Mask]:
    cells = table.columns[split.column]
    numbers, unread = read_numbers(cells, table.decimal, split.column)
    levels = read_levels(cells, {})
    keys = [level_key(level) for level in levels.categories]
    signs = dict(_PARTS)
    # In SPSS the testing sample steers training, and the holdout is what is scored at the end.
    if ("holdout" in keys or split.validation) and 0 not in map(_PARTS.get, keys):
        signs["testing"] = 0
    named = np.array([*(signs.get(key, np.nan) for key in keys), np.nan])[levels.codes]
    if len(wrong := np.flatnonzero(unread & np.isnan(named))):
        raise InputError(
            f"The partition column {split.column!r} has {levels[wrong[0]]!r} on "
            f"{table.place(wrong.item(0))}. It takes numbers (>0 train, 0 validation, <0 test) "
            'or those words. For groups, set split.method to "group".'
        )
    parts = np.where(unread, named, numbers)
    return parts > 0, parts == 0, parts < 0


def _by_counts(table: Table, split: Split) -> tuple[Mask, Mask, Mask]:
    if sum(table.counts) != len(table):
        raise InputError(
            f"The first line counts {sum(table.counts)} rows, but {len(table)} follow it. "
            "Mend the counts, or choose a split.method."
        )
    train = np.arange(len(table)) < table.counts[0]
    return train, np.zeros_like(train), ~train
