"""Durations: a number of seconds, written as h:mm:ss."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, ClassVar

from tui_nn.records import stored
from tui_nn.table.cells import Cells, Floats, Kind, Mask
from tui_nn.table.columns.clock import MINUTES_FIRST, read_durations, write_durations
from tui_nn.table.columns.evidence import MAX_UNREAD_FRACTION, Evidence
from tui_nn.table.columns.notation import Notation
from tui_nn.table.kinds.number import NumberInput


@stored("DurationInput")
@dataclass(frozen=True)
class DurationInput(NumberInput):
    """A length of time, encoded as its number of seconds."""

    kind: ClassVar[Kind] = "duration"
    noun: ClassVar[str] = "a duration"
    help: ClassVar[str] = "A length of time, such as 1:30:00 or 2h 15m. It counts in seconds."
    setting: ClassVar[str] = "durations"
    min_version: ClassVar[int] = 2

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        if not column.may_be_times:
            return ""
        _, unread = read_durations(column.head)
        # 5 min or 5m throughout is a number with a unit.
        if unread.mean() > MAX_UNREAD_FRACTION or _share_one_unit(compress(column.texts, ~unread)):
            return ""
        return "durations"

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        # Beside 1:02:10, or with a fraction, 59:30 is minutes and seconds.
        clocks = [text for text in column.sample.to_pylist() if isinstance(text, str) and ":" in text]
        short = [text for text in clocks if text.count(":") == 1]
        if short and (len(short) < len(clocks) or any("." in text for text in short)):
            return replace(column.notation, unit=MINUTES_FIRST), "with two parts, minutes and seconds"
        return column.notation, ""

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        return read_durations(cells, notation.unit, notation.decimal)

    @classmethod
    def write(cls, values: Any) -> list[str]:
        return write_durations(values, decimals=3)

    def describe(self) -> str:
        low, high, median = self.write([self.low, self.high, self.fill])
        return f"{low} to {high}, median {median}" + (", with blanks" if self.flag else "")

    def condition(self, low: Floats, high: Floats) -> str:
        return self.range_condition(
            low, high, *self.write([self.scale.undo(low[0]), self.scale.undo(high[0])])
        )


def _share_one_unit(texts: Iterable[str]) -> bool:
    suffixes = {re.sub(r"^[\d.,\s-]+", "", text).strip() for text in texts} - {""}
    return len(suffixes) == 1 and suffixes.pop().isalpha()
