"""How one column's cells are written: what a kind of input needs to know in order to parse them."""

from dataclasses import dataclass, field

from tui_nn.table.cells import Kind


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
