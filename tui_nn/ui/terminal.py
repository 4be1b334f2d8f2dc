"""The characters that suit any terminal."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

CONTROL_CODES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F)])

# Each replacement is one cell wide. Box and block characters get a default, those in use a closer one.
ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(range(0x2580, 0x25A0), "#")
    | str.maketrans("─━┄│┃▐▌", "-=-|#[]")
    | str.maketrans("▁▂▃▄▅▆▇░▒■▰▱▴", "_..::||.+##-^")
    | str.maketrans("←↑↓→▲▼◂▸‹›", "<^v>^v<><>")
    | str.maketrans("·•●○★…×±−–✗✓’“”≤≥", '-**o*~x~--x+\'""<>')
    | str.maketrans("≠", "!")
    | str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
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
