"""The theme and the characters that suit any terminal."""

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

# Each replacement is one cell wide. Box and block characters get a default, those in use a closer one.
ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(range(0x2580, 0x25A0), "#")
    | str.maketrans("─━│┃▁▂▃▄▅▆▇░▒■·•…×±−–←↑↓→▲▼✗›’", "-=|#_..::||.+#-*~x~--<^v>^vx>'")
)


class CharacterFilter(LineFilter):
    """Removes control codes from every line drawn and, with `ascii`, replaces non-ASCII symbols.

    It is applied to all output, so that no widget can forget it.
    """

    def __init__(self, *, ascii: bool) -> None:
        super().__init__()
        self.ascii = ascii
        self.table = (CONTROL_CODES | ASCII) if ascii else CONTROL_CODES

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        """Filter one line."""
        return [Segment(self._translated(text), style, control) for text, style, control in segments]

    def _translated(self, text: str) -> str:
        return (text.replace(" ± ", "+/-") if self.ascii else text).translate(self.table)
