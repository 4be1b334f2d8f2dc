"""The kinds of input. A new kind is a subclass of `Input` in a file of its own, and a line in `KINDS`."""

from tui_nn.table.kinds.base import Input
from tui_nn.table.kinds.category import CategoryInput
from tui_nn.table.kinds.date import DateInput
from tui_nn.table.kinds.duration import DurationInput
from tui_nn.table.kinds.number import NumberInput
from tui_nn.table.kinds.tags import TagsInput
from tui_nn.table.kinds.text import TextInput
from tui_nn.table.kinds.time_of_day import TimeInput

KINDS: dict[str, type[Input]] = {
    "number": NumberInput,
    "category": CategoryInput,
    "text": TextInput,
    "tags": TagsInput,
    "date": DateInput,
    "duration": DurationInput,
    "time": TimeInput,
}
"""From the most general to the most particular. A column gets the last kind that recognises it."""


def kind_settings() -> dict[str, str]:
    """For each kind that a user can choose, the setting that lists its columns."""
    return {name: f"data.{kind.setting}" for name, kind in KINDS.items() if kind.setting}
