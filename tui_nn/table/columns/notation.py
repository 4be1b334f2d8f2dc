"""How one column's cells are written: what a kind of input needs to know in order to parse them."""

from dataclasses import dataclass, field

from tui_nn.table.cells import Kind
from tui_nn.table.columns.dates import write_offset


@dataclass(frozen=True)
class Notation:
    """A column's kind, with its decimal mark, unit, date order, missing codes and levels."""

    name: str
    kind: Kind
    decimal: str = "."
    unit: str = ""
    date_order: str = "auto"
    missing_codes: list[str] = field(default_factory=list)
    codes_are_levels: bool = False
    value_labels: dict[str, str] = field(default_factory=dict)
    levels: list[str] = field(default_factory=list)
    version: int = 1  # Of the rules, as in data.reading_version.
    source_decimal: str = ""  # The training file's mark, if its cells were rewritten with points.
    separator: str = ""  # Between tags.
    offsets: list[int] = field(
        default_factory=list
    )  # The dates' time zones in minutes, the latest date's first.
    time_column: str = ""  # The column that holds these dates' times of day.

    @property
    def zone(self) -> str:
        """The time zone that dates are written back with, such as "+09:00", or "" if they had none."""
        return write_offset(self.offsets[0]) if self.offsets else ""
