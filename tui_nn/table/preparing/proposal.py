"""Propose a target when the user names none."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Table
from tui_nn.table.columns.kinds import infer_column, subsample
from tui_nn.table.guards.useless import useless
from tui_nn.table.kinds import KINDS
from tui_nn.table.limits import MAX_CLASSES
from tui_nn.table.preparing.roles import reserved

_PLAIN_NAME = re.compile(r"(target|class|label|outcome|response|output|result)s?", re.IGNORECASE)
_OUTCOME_WORD = re.compile(
    r"(^|[\W_])(target|label|price|value|sales|churn|fraud|survived|diagnosis|species)$", re.IGNORECASE
)
NEAR_AN_END = 20


def propose_target(table: Table, settings: Settings) -> tuple[str, str]:
    """The likeliest target, and why. Tables keep it at one end, unlike its neighbours, or name it plainly."""
    types = _value_types(table, settings)
    if not types:
        raise InputError("No column looks like something to predict. Name one in data.targets (--target).")
    names, alike = list(types), Counter(types.values())

    def evidence(name: str) -> dict[str, float]:
        """The points that each sign of a target gives this column."""
        first, last = name == names[0], name == names[-1]
        plain = bool(_PLAIN_NAME.fullmatch(name)) or (name.lower() == "y" and not table.match("x"))
        return {
            "is named like an outcome": 8 * plain or 4.5 * bool(_OUTCOME_WORD.search(name)),
            "comes last": 3 * last,
            "comes first": 1.5 * (first and not last),
            "comes next to last": name in names[-2:-1] and not first,
            "has two values": 2 * (last and types[name] == "two values"),
            "is unlike the other columns": 2 * ((first or last) and alike[types[name]] == 1),
        }

    best = max(names, key=lambda name: sum(evidence(name).values()))
    reasons = [reason for reason, weight in evidence(best).items() if weight]
    return best, "it " + " and ".join(reasons[:2])


def _is_remarks(name: str, values: "pd.Series[Any]") -> bool:
    """Text in a few rows only, under a name that does not suggest an outcome."""
    return values.isna().mean() > 0.5 and not (_PLAIN_NAME.fullmatch(name) or _OUTCOME_WORD.search(name))


def _value_types(table: Table, settings: Settings) -> dict[str, str]:
    """For each column that could be a target: "two values", "whole" or its kind."""
    taken = {*reserved(settings), settings.data.order}
    names = [name for name in table.file_names if name not in taken]
    sample = table.take(subsample(np.arange(len(table)), 2000))
    every = np.arange(len(sample))
    types: dict[str, str] = {}
    for position, name in enumerate(names):
        if NEAR_AN_END <= position < len(names) - NEAR_AN_END and not _PLAIN_NAME.fullmatch(name):
            continue
        with suppress(InputError):
            column = infer_column(sample, name, settings.data, every)
            kind, values = column.reading.kind, pd.Series(column.parsed.values)
            if (
                not KINDS[kind].target_kind
                or useless(name, kind, values.values, every)
                or len(column.reading.levels) > MAX_CLASSES
                or (kind == "category" and _is_remarks(name, values))
            ):
                continue
            whole = kind == "number" and not (values.dropna() % 1).any()
            if values.nunique() == 2:
                types[name] = "two values"
            else:
                types[name] = "whole" if whole else kind
    return types
