"""A column whose kind is not yet known, and the findings about it that several kinds ask for."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_nn.table.cells import Cells, Floats, Mask, Rows, is_text
from tui_nn.table.columns.clock import may_hold_times
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import no_value, read_numbers, shared_unit
from tui_nn.table.columns.quantities import convertible_unit

FEW_VALUES = 10
HEAD_CELLS = 200
UNIT_CELLS = 50
MAX_UNREAD_FRACTION = 0.1
"""A column is of a kind even if this fraction of its cells cannot be read as such."""
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Evidence:
    """What a kind looks at to recognise a column and to settle its notation."""

    notation: Notation  # As far as the file and the settings tell it.
    cells: Cells  # The whole column.
    rows: Rows  # The rows that may steer a choice.
    sample: Cells  # Some of those rows' cells, without missing codes.
    is_target: bool = False
    is_order: bool = False  # Whether data.order names it.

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
    def texts(self) -> list[str]:
        """`head` as Python's strings. Stored numbers have none."""
        return self.head.to_pylist() if is_text(self.head) else []

    @cached_property
    def has_words(self) -> bool:
        """Whether some cell holds a value that is not a plain number."""
        return bool(self._as_numbers[1].any())

    @property
    def may_be_times(self) -> bool:
        """Whether to try the cells as times of day or durations. A target with few values is classes."""
        if not self.is_wordy or not may_hold_times(self.texts):
            return False
        return not (self.is_target and len(set(self.texts)) <= FEW_VALUES)

    @cached_property
    def is_wordy(self) -> bool:
        """Whether most values are not plain numbers."""
        return int(self._as_numbers[1].sum()) > len(self.numbers)

    @cached_property
    def unit(self) -> str:
        """The unit that the cells share or convert into, if they are numbers."""
        if not self.has_words:
            return ""
        unit = convertible_unit(self.texts) if self.notation.version > 1 else ""
        return unit or shared_unit(self.sample[:UNIT_CELLS].to_pylist())

    @cached_property
    def holds_numbers(self) -> bool:
        """Whether the cells are numbers, apart from slips, remarks or a unit."""
        if not self.has_words:
            return not is_text(self.sample) or len(self.numbers) > 0
        if _mostly_numbers(self.numbers, int(self._as_numbers[1].sum())):
            return True
        if len(set(self.texts)) <= FEW_VALUES:
            return False
        return bool(shared_unit(self.texts[:UNIT_CELLS])) or self._holds_quantities()

    @cached_property
    def other_texts(self) -> list[str]:
        """The sample's values that are not plain numbers."""
        return self.sample.filter(self._as_numbers[1]).to_pylist()

    def _holds_quantities(self) -> bool:
        if self.notation.version < 2 or not any(map(_DIGIT.search, self.texts)):
            return False
        values, unread = read_numbers(self.head, self.notation.decimal or ".", self.notation.name, self.unit)
        return bool(unread.mean() <= MAX_UNREAD_FRACTION and len(np.unique(values[~unread])) > FEW_VALUES)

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
