"""From a table and settings to a dataset: roles, kinds, the split and the guards."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.settings import Settings
from tui_nn.table.cells import Kind, Table
from tui_nn.table.dataset import Dataset
from tui_nn.table.guards import useless
from tui_nn.table.kinds import guess
from tui_nn.table.roles import propose_target, reserved, with_table_names
from tui_nn.table.split import Dealer, by_ranges


def prepare(table: Table, settings: Settings) -> Dataset:
    settings = with_table_names(table, settings)
    data, every = settings.data, np.arange(len(table))
    names = data.targets or [propose_target(table, settings)[0]]
    columns = {name: guess(table, name, data, every, classes=settings.model == "sfam") for name in names}
    targets = {name: column.reading.kind for name, column in columns.items()}
    blank = np.any([pd.isna(column.parsed.values) for column in columns.values()], axis=0)
    first: Any = columns[names[0]].parsed.values
    dealer = Dealer(getattr(first, "codes", every * 0), every, settings.split.method == "ordered")
    samples = {"overlap": every[:0], "unlabelled": every[blank]}
    if settings.split.test_rows:
        samples |= by_ranges(every[~blank], settings.split, len(table))
    else:
        samples |= dealer.by_shares(every[~blank], settings.split, settings.seed)
    ignored = reserved(settings)
    inputs: dict[str, Kind] = {}
    for name in sorted(set(table.names) - {*ignored, *names}):
        column = guess(table, name, data, samples["train"])
        if reason := useless(name, pd.Series(column.parsed.values).take(samples["train"])):
            ignored[name] = reason
        else:
            columns[name], inputs[name] = column, column.reading.kind
    values = pd.DataFrame({name: column.parsed.values for name, column in columns.items()}, copy=False)
    readings = {name: column.reading for name, column in columns.items()}
    return Dataset(
        table,
        values,
        inputs,
        targets,
        ignored,
        [],
        table.notes,
        samples,
        {},
        None,
        data.label or None,
        every,
        None,
        readings,
        [],
        dealer,
    )
