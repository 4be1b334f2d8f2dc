"""What any terminal can show."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme

# The terminal's own background and 16 colours, so the app suits light and dark terminals alike.
THEME = Theme(
    name="terminal",
    ansi=True,
    primary="ansi_blue",
    accent="ansi_cyan",
    warning="ansi_yellow",
    error="ansi_red",
    success="ansi_green",
    secondary="ansi_cyan",
    foreground="ansi_default",
    background="ansi_default",
    surface="ansi_default",
    panel="ansi_default",
    boost="ansi_default",
    variables=BUILTIN_THEMES["ansi-dark"].variables,
)

CONTROL_CODES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F)])

# One cell for one cell: all box-drawing and block characters, then closer likenesses for those in use.
ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(range(0x2580, 0x25A0), "#")
    | str.maketrans("─━│┃▁▂▃▄▅▆▇░▒■·•…×±−–←↑↓→▲▼✗›’", "-=|#_..::||.+#-*~x~--<^v>^vx>'")
)


class CharacterFilter(LineFilter):
    """Applied to every line on its way out, so that no widget can forget it."""

    def __init__(self, *, ascii: bool) -> None:
        super().__init__()
        self.ascii, self.table = ascii, CONTROL_CODES | ASCII if ascii else CONTROL_CODES

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(self._translated(text), style, control) for text, style, control in segments]

    def _translated(self, text: str) -> str:
        return (text.replace(" ± ", "+/-") if self.ascii else text).translate(self.table)
