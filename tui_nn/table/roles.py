"""What the settings say each column is for, and which target to propose when they name none."""

import re

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Table
from tui_nn.table.guards import useless
from tui_nn.table.kinds import guess, spread
from tui_nn.table.limits import MAX_CLASSES

_TARGET_NAME = re.compile(r"target|class|label|y|outcome|response|output|result|diagnosis", re.IGNORECASE)


def with_table_names(table: Table, settings: Settings) -> Settings:
    """The settings with every column checked and spelt as in the table, and data.outputs worked out."""
    data, split, scaling = settings.data, settings.split, settings.scaling
    found: dict[str, object] = {}
    for key in ("targets", "ignore", "keep", "categories", "numbers", "dates"):
        found[key] = list(dict.fromkeys(table.find(name, f"data.{key}") for name in getattr(data, key)))
    for key in ("label", "weight", "order"):
        found[key] = getattr(data, key) and table.find(getattr(data, key), f"data.{key}")
    found["missing_codes"] = {
        table.find(name, "data.missing_codes"): codes for name, codes in data.missing_codes.items()
    }
    if data.outputs >= len(table.names):
        raise InputError(
            f"data.outputs is {data.outputs}, but the table has only {len(table.names)} columns."
        )
    if outputs := not data.targets and (data.outputs or bool(table.counts)):
        found["targets"] = table.names[-outputs:]
    if table.counts and not data.label:
        found["label"] = table.names[0]
    data = data.model_copy(update=found)
    if twice := (set(data.categories) & {*data.numbers, *data.dates}) | (set(data.numbers) & set(data.dates)):
        raise InputError(
            f"{min(twice)!r} is in two of data.categories, data.numbers and data.dates. Keep it in one."
        )
    column = split.column and table.find(split.column, "split.column")
    ranges = {table.find(name, "scaling.ranges"): span for name, span in scaling.ranges.items()}
    return settings.model_copy(
        update={
            "data": data,
            "split": split.model_copy(update={"column": column}),
            "scaling": scaling.model_copy(update={"ranges": ranges}),
        }
    )


def reserved(settings: Settings) -> dict[str, str]:
    """The columns that the settings take out of the inputs, each with the reason."""
    data = settings.data
    duties = {
        data.label: "names the rows",
        data.weight: "weights the rows",
        settings.split.column: "splits the rows",
    }
    reasons = dict.fromkeys(data.ignore, "listed in data.ignore") | duties
    return {name: reason for name, reason in reasons.items() if name and name not in data.keep}


def propose_target(table: Table, settings: Settings) -> tuple[str, str]:
    """The likeliest target, and why. Tables keep it at one end, and often name it plainly."""
    taken = {*reserved(settings), settings.data.order}
    names = [name for name in table.names if name not in taken]
    rows = spread(np.arange(len(table)), 2000)
    kinds = {}
    named = [name for name in names if _TARGET_NAME.fullmatch(name)]
    for name in dict.fromkeys([*names[:20], *names[-20:], *named]):
        column = guess(table, name, settings.data, rows)
        values = pd.Series(column.parsed.values).take(rows)
        if (
            column.reading.kind != "date"
            and not useless(name, values)
            and len(column.reading.levels) <= MAX_CLASSES
        ):
            kinds[name] = column.reading.kind
    usable = [name for name in names if name in kinds]
    if not usable:
        raise InputError("No column looks like something to predict. Name one with --target or data.targets.")
    if named := [name for name in named if name in kinds]:
        return named[-1], "its name says so"
    if [name for name in usable if kinds[name] == "category"] == usable[:1] and len(usable) > 2:
        return usable[0], "it is the first column, and the only category"
    return usable[-1], "it is the last column that can be predicted"
