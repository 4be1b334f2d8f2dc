"""Infer each column's kind and notation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Cells, Floats, Kind, Rows, Table, is_text, spelt
from tui_nn.table.columns.evidence import FEW_VALUES, Evidence
from tui_nn.table.columns.levels import respell, respellings, settle_levels
from tui_nn.table.columns.names import is_class_name, is_tally_name
from tui_nn.table.columns.numbers import narrow
from tui_nn.table.columns.reading import Parsed, Reading
from tui_nn.table.kinds import KINDS
from tui_nn.threads import by_column

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class InferredColumn:
    """A column's reading, its values by that reading, and the reason for its kind."""

    reading: Reading
    parsed: Parsed
    reason: str
    merged: dict[str, str]  # Spellings, and the level that each is read as.


def infer_columns(
    table: Table, names: list[str], data: Data, rows: Rows, classes: bool | None = None
) -> Iterator[InferredColumn]:
    """Read columns as the settings or the file say, or else as their cells in `rows` suggest.

    `classes` is given for targets, and tells whether the model can only classify.
    """
    sample = table.only(names).take(subsample(rows, SAMPLE_ROWS)).columns
    return by_column(lambda name: _infer(table, name, sample[name], data, rows, classes), names, len(table))


def infer_column(
    table: Table, name: str, data: Data, rows: Rows, *, classes: bool | None = None
) -> InferredColumn:
    """As `infer_columns`, for one column."""
    (column,) = infer_columns(table, [name], data, rows, classes)
    return column


def subsample(rows: Rows, limit: int) -> Rows:
    """At most `limit` of the rows, in order. The same ones are drawn every time."""
    if len(rows) <= limit:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), limit, replace=False))]


def listed_kind(name: str, data: Data) -> Kind | None:
    """The kind whose setting lists the column, if one does."""
    return next((key for key, kind in KINDS.items() if name in getattr(data, kind.setting, ())), None)


def told_kind(table: Table, name: str, data: Data) -> tuple[Kind, str] | None:
    """The kind that the settings or the file give a column, with the reason."""
    if kind := listed_kind(name, data):
        return kind, f"listed in data.{KINDS[kind].setting}"
    return (table.kinds[name], "declared by the file") if name in table.kinds else None


def _infer(
    table: Table, name: str, sample: Cells, data: Data, rows: Rows, classes: bool | None
) -> InferredColumn:
    cells, told = table.columns[name], told_kind(table, name, data)
    evidence = _evidence(table, name, sample, data, rows, is_target=classes is not None)
    kind, reason = told or _recognise(evidence)
    if kind == "category" and told and not listed_kind(name, data):
        # A file may declare a category for any text, as SPSS does, even for sentences or times.
        guessed, why = _recognise(evidence)
        if KINDS[guessed].min_version > 1 and not evidence.is_target:
            kind, reason = guessed, why
    notation, remark = KINDS[kind].settle(evidence)
    reading = Reading(**vars(replace(notation, kind=kind)))
    parsed = reading.parse(cells)
    if parsed.unread.any() and pd.isna(parsed.values).all():
        example = table.text(name, np.flatnonzero(parsed.unread)[:1])[0]
        raise InputError(
            f"Column {name!r} holds no {KINDS[kind].setting}, but text such as {example!r}. "
            "List it in data.categories."
        )
    reason = remark or reason
    if classes is not None and kind == "number" and not told:
        kind, reason = _target_kind(name, parsed.values[rows], classes) or (kind, reason)
        if kind == "category":
            reading = replace(reading, kind=kind)
            blank = np.isnan(parsed.values) & ~parsed.unread & ~parsed.coded
            parsed = reading.parse(cells)
            parsed.values[blank] = None
    merged = {}
    if kind == "category":
        reading = replace(reading, levels=settle_levels(parsed.values, rows, reading.version))
        merged = respellings(parsed.values, reading.levels, reading.version)
        parsed = replace(parsed, values=respell(parsed.values, merged))
    return InferredColumn(reading, parsed, reason, merged)


def _evidence(table: Table, name: str, sample: Cells, data: Data, rows: Rows, is_target: bool) -> Evidence:
    codes = data.missing_codes.get(name, table.missing_codes.get(name, []))
    reading = Reading(
        name,
        "number",
        table.decimal,
        date_order=data.date_order,
        missing_codes=list(map(spelt, codes)),
        codes_are_levels=data.user_missing == "include",
        value_labels=table.value_labels.get(name, {}),
        version=data.reading_version,
        source_decimal=table.source_decimal,
    )
    if codes:
        sample = sample.filter(~reading.coded(sample))
    if is_text(sample):
        sample = narrow(sample)
    return Evidence(reading, table.columns[name], rows, sample, is_target, name == data.order)


def _recognise(column: Evidence) -> tuple[Kind, str]:
    """The most particular kind that recognises the column. Any column is a number or a category."""
    kinds = [kind for kind in reversed(KINDS.values()) if kind.min_version <= column.notation.version]
    return next((kind.kind, reason) for kind in kinds if (reason := kind.recognise(column)))


def _target_kind(name: str, values: Floats, classes: bool) -> tuple[Kind, str] | None:
    """Whether a target of whole numbers is a number or classes, with the reason."""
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
    """Whether the counts fall away on both sides of their peak, within chance, and end far below it."""
    # The difference between the roots of two counts has a standard error of about 0.7.
    roots, peak = np.sqrt(counts), counts.argmax()
    sides = roots[peak:], roots[peak::-1]
    falls = all((side - np.minimum.accumulate(side)).max() < 1.5 for side in sides)
    end = min(counts[0], counts[-1])
    return bool(falls and (end < 0.1 * counts[peak] or (end < 0.4 * counts[peak] and np.ptp(roots) > 3)))
