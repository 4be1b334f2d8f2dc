"""The strip at the top of a page that shows its weightiest finding."""

from collections.abc import Sequence

from rich.text import Text

from tui_nn.ui.widgets.lines import LINE_BREAKS, Line, Lines, fit
from tui_nn.ui.wording import in_app_words

MAX_LINES = 3
MARK = " ! "


class Banner(Lines):
    """Shows the first of a page's findings in colour, and is hidden when there are none."""

    findings: Sequence[str] = ()
    colour = "yellow"

    def show(self, findings: Sequence[str], *, is_error: bool = False) -> None:
        """Replace the findings. An error is red, and anything else yellow."""
        self.findings, self.colour = findings, "red" if is_error else "yellow"
        self.display = bool(findings)
        if findings:
            self.styles.height = len(self.draw(self.app.size.width, MAX_LINES))
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.findings:
            return []
        room = width - len(MARK) - 2
        text = in_app_words(self.findings[0]).translate(LINE_BREAKS)
        if others := len(self.findings) - 1:
            text += f" (i shows {others} more)"
        lines = [line.plain for line in Text(text).wrap(self.app.console, room)]
        if len(lines) > MAX_LINES:
            rest = " i shows all"
            lines[MAX_LINES - 1 :] = [fit(" ".join(lines[MAX_LINES - 1 :]), room - len(rest)) + rest]
        style = f"{self.colour} tint-{self.colour}"
        marks = [(MARK, f"bold reverse {self.colour}"), *[(" " * len(MARK), style)] * MAX_LINES]
        return [[mark, (f" {fit(line, room)} ", style)] for mark, line in zip(marks, lines, strict=False)]
