"""A column whose kind is not yet known, and the findings about it that several kinds ask for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Floats, Mask, Rows, is_text
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import no_value, read_numbers, shared_unit

FEW_VALUES = 10
HEAD_CELLS = 200
UNIT_CELLS = 50


@dataclass(frozen=True)
class Evidence:
    """What a kind looks at to recognise a column and to settle its notation."""

    notation: Notation  # As far as the file and the settings tell it.
    cells: Cells  # The whole column.
    rows: Rows  # The rows that may steer a choice.
    sample: Cells  # Some of those rows' cells, without missing codes.

    @cached_property
    def head(self) -> Cells:
        """The sample's first cells that hold a value."""
        filled = self.sample.filter(~no_value(self.sample)) if is_text(self.sample) else self.sample
        return filled[:HEAD_CELLS]

    @cached_property
    def numbers(self) -> Floats:
        """The sample's values that can be read as numbers."""
        values, _ = self._as_numbers
        return values[~np.isnan(values)]

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether the cells are numbers, apart from slips, remarks or a unit."""
        if not is_text(self.sample):
            return True
        others = int(self._as_numbers[1].sum())
        if not len(self.numbers) and not others:
            return False
        if _mostly_numbers(self.numbers, others):
            return True
        return (
            bool(shared_unit(self.head[:UNIT_CELLS].to_pylist())) and len(pc.unique(self.head)) > FEW_VALUES
        )

    @cached_property
    def _as_numbers(self) -> tuple[Floats, Mask]:
        return read_numbers(self.sample, self.notation.decimal or ".", self.notation.name)


def _mostly_numbers(numbers: Floats, others: int) -> bool:
    """Text among many different numbers is a slip or a remark. Among a few it is a level, as in 1, 2, 3+."""
    fraction = others / (len(numbers) + others)
    if fraction <= 0.01:
        return True
    distinct = len(np.unique(numbers))
    if others == 1 and len(numbers) >= 5 and distinct > 2:
        return True
    return fraction <= 0.4 and distinct > FEW_VALUES
