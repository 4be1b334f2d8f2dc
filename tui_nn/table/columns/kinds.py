"""Guess whether a column holds numbers, categories or dates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Cells, Floats, Kind, Rows, Table, is_text, spelt
from tui_nn.table.columns.dates import date_order, read_dates
from tui_nn.table.columns.levels import respell, respellings, settle_levels
from tui_nn.table.columns.names import is_class_name, is_tally_name
from tui_nn.table.columns.numbers import narrow, no_value, read_numbers, shared_unit
from tui_nn.table.columns.reading import Parsed, Reading
from tui_nn.threads import by_column

SAMPLE = 2000
FEW_VALUES = 10


@dataclass(frozen=True)
class InferredColumn:
    reading: Reading
    parsed: Parsed
    reason: str
    merged: dict[str, str]  # Spellings, and the level that each is read as.


def infer_columns(
    table: Table, names: list[str], data: Data, rows: Rows, classes: bool | None = None
) -> Iterator[InferredColumn]:
    """Read columns as the user or the file says, or else as their cells in `rows` suggest.

    `classes` is given for targets, and tells whether the model can only classify.
    """
    sample = table.only(names).take(subsample(rows, SAMPLE)).columns
    return by_column(lambda name: _guess(table, name, sample[name], data, rows, classes), names, len(table))


def infer_column(
    table: Table, name: str, data: Data, rows: Rows, *, classes: bool | None = None
) -> InferredColumn:
    (column,) = infer_columns(table, [name], data, rows, classes)
    return column


def _guess(
    table: Table, name: str, sample: Cells, data: Data, rows: Rows, classes: bool | None
) -> InferredColumn:
    cells = table.columns[name]
    codes = data.missing_codes.get(name, table.missing_codes.get(name, []))
    reading = Reading(
        name,
        "number",
        table.decimal,
        missing_codes=list(map(spelt, codes)),
        codes_are_levels=data.user_missing == "include",
        value_labels=table.value_labels.get(name, {}),
    )
    kind, reason = told_kind(table, name, data) or _suggested(reading, sample)
    if kind == "number" and is_text(cells) and (unit := shared_unit(sample[:50].to_pylist())):
        reading, reason = replace(reading, unit=unit), f"numbers in {unit}"
    if kind == "date":
        order = date_order(cells, name, "auto") if data.date_order == "auto" else data.date_order
        reading = replace(reading, date_order=order)
        reason = reason if order == "auto" else order.replace("_", " ")
    reading = replace(reading, kind=kind)
    parsed = reading.parse(cells)
    if kind != "category" and parsed.unread.any() and pd.isna(parsed.values).all():
        example = table.text(name, np.flatnonzero(parsed.unread)[:1])[0]
        raise InputError(
            f"Column {name!r} holds no {kind}s, but text such as {example!r}. List it in data.categories."
        )
    if classes is not None and kind == "number" and not told_kind(table, name, data):
        kind, reason = _target_kind(name, parsed.values[rows], classes) or (kind, reason)
        if kind == "category":
            reading = replace(reading, kind=kind)
            blank = np.isnan(parsed.values) & ~parsed.unread & ~parsed.coded
            parsed = reading.parse(cells)
            parsed.values[blank] = None
    merged = {}
    if kind == "category":
        reading = replace(reading, levels=settle_levels(parsed.values, rows))
        merged = respellings(parsed.values, reading.levels)
        parsed = replace(parsed, values=respell(parsed.values, merged))
    return InferredColumn(reading, parsed, reason, merged)


def subsample(rows: Rows, most: int) -> Rows:
    """At most so many of the rows, drawn alike every time."""
    return (
        rows if len(rows) <= most else rows[np.sort(np.random.default_rng(0).choice(len(rows), most, False))]
    )


def told_kind(table: Table, name: str, data: Data) -> tuple[Kind, str] | None:
    lists: dict[Kind, str] = {"category": "categories", "number": "numbers", "date": "dates"}
    for kind, key in lists.items():
        if name in getattr(data, key):
            return kind, f"listed in data.{key}"
    return (table.kinds[name], "declared by the file") if name in table.kinds else None


def _suggested(reading: Reading, cells: Cells) -> tuple[Kind, str]:
    if not is_text(cells):
        return "number", "numbers"
    cells = narrow(cells.filter(~reading.coded(cells)))
    values, unread = read_numbers(cells, reading.decimal or ".", reading.name)
    numbers = values[~np.isnan(values)]
    if not len(numbers) and not unread.any():
        return "category", "text"
    if _mostly(len(numbers), int(unread.sum()), len(np.unique(numbers))):
        padded = pc.sum(pc.match_substring_regex(cells, r"^\s*0\d+\s*$")).as_py()
        return (
            ("category", "codes with leading zeros")
            if padded > 0.02 * len(numbers)
            else ("number", "numbers")
        )
    head = cells.filter(~no_value(cells))[:200]
    if shared_unit(head[:50].to_pylist()) and len(pc.unique(head)) > FEW_VALUES:
        return "number", "numbers"
    if pc.any(pc.match_substring_regex(head, r"\d\d")).as_py():
        unread = read_dates(head, "day_first")[1] & read_dates(head, "month_first")[1]
        if unread.mean() <= 0.1:
            return "date", "dates"
    return "category", "text"


def _mostly(numbers: int, others: int, distinct: int) -> bool:
    """Text among many different numbers is a slip or a remark. Among a few it is a level, as in 1, 2, 3+."""
    share = others / (numbers + others)
    return (
        share <= 0.01
        or (others == 1 and numbers >= 5 and distinct > 2)
        or (share <= 0.4 and distinct > FEW_VALUES)
    )


def _target_kind(name: str, values: Floats, classes: bool) -> tuple[Kind, str] | None:
    values = values[~np.isnan(values)]
    if not len(values) or (values != values.round()).any():
        return None
    distinct, counts = np.unique(values, return_counts=True)
    found = f"{len(distinct):,} different whole numbers"
    if len(distinct) > FEW_VALUES or (len(distinct) > 2 and 2 * len(distinct) > counts.sum()):
        return "number", f"{found}, too many for classes"
    if not classes and len(distinct) >= 5 and _thins_out(counts) and not is_class_name(name):
        return "number", f"{found} that thin out from one peak, like a score or a count"
    if not classes and len(distinct) > 2 and is_tally_name(name):
        return "number", f"{found}, named like a score or a count"
    return "category", f"only {found}"


def _thins_out(counts: Rows) -> bool:
    """Whether the counts fall on both sides of their peak, but for chance, and end far below it."""
    # The difference between the roots of two counts has a standard error of about 0.7.
    roots, peak = np.sqrt(counts), counts.argmax()
    sides = roots[peak:], roots[peak::-1]
    falls = all((side - np.minimum.accumulate(side)).max() < 1.5 for side in sides)
    end = min(counts[0], counts[-1])
    return bool(falls and (end < 0.1 * counts[peak] or (end < 0.4 * counts[peak] and np.ptp(roots) > 3)))
