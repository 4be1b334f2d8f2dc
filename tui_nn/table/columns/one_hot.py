"""Classes given as ASNN gives them: one 0/1 column for each class."""

import numpy as np
import pandas as pd

from tui_nn.settings import InputError
from tui_nn.table.cells import Table
from tui_nn.table.columns.numbers import read_numbers

CLASS = "class"


def read_one_hot(table: Table, names: list[str]) -> "pd.Categorical[str]":
    """Each row's class, named after the column that holds its 1. A row of blanks has none."""
    if len(names) < 2:
        raise InputError(
            "data.one_hot needs one column for each class, so two classes take two columns. "
            "For a single 0/1 column, set data.one_hot to false."
        )
    read = [
        read_numbers(table.columns[table.find(name, "data.one_hot")], table.decimal, name) for name in names
    ]
    values, unread = (np.stack(part, axis=1) for part in zip(*read, strict=True))
    blank = (np.isnan(values) & ~unread).all(axis=1)
    ones = (values == 1).sum(axis=1)
    wrong = ~blank & ((ones != 1) | ((values == 0).sum(axis=1) != len(names) - 1))
    if wrong.any():
        row = int(wrong.argmax())
        place = table.place(row)
        found = {0: "no 1", 1: "a value that is not 0 or 1"}.get(ones[row], f"{ones[row]} ones")
        raise InputError(
            f"{place[0].upper()}{place[1:]} has {found} in its {len(names)} class columns. "
            "With data.one_hot, each row needs exactly one 1, and 0 in the others."
        )
    return pd.Categorical.from_codes(np.where(blank, -1, (values == 1).argmax(axis=1)), pd.Index(names))
