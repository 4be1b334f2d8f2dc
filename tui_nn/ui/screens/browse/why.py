"""A row's Shapley contributions, drawn as bars to both sides of an axis."""

from tui_nn.analysis.explain.reasons import Reasons
from tui_nn.ui.widgets.lines import Line, fit

NAME_WIDTH = 14
CELL_WIDTH = 14
FIGURE_WIDTH = 9
OTHER_LINES = 2  # The heading and the usual prediction.


def why_lines(reasons: Reasons, width: int, height: int) -> list[Line]:
    """The largest contributions that fit. Those to the right raise the number or the chance."""
    label_width = NAME_WIDTH + CELL_WIDTH + 2
    side = (width - label_width - 1) // 2
    steps = reasons.steps(height - OTHER_LINES)
    largest = max(abs(step) for _, _, step in steps) or 1
    towards = "raises it" if reasons.label is None else f"towards {reasons.label}"
    heading: Line = [
        (
            fit(f"Why {reasons.subject} is {reasons.level_text(reasons.total)}", label_width + side - 10),
            "bold blue",
        ),
        (fit("lowers ◂ " if reasons.label is None else "away ◂ ", 10, right=True), "cyan"),
        ("│", "faint"),
        (fit(f" ▸ {towards}", side), "magenta"),
    ]
    base = reasons.level_text(reasons.base)
    lines = [
        heading,
        [
            (fit(f"usual {reasons.subject}", label_width + side - len(base) - 1), "dim"),
            (f"{base} ", "bold"),
            ("│", "faint"),
        ],
    ]
    for name, cell, step in steps:
        bar, text = "█" * round(abs(step) / largest * (side - FIGURE_WIDTH)), reasons.step_text(step)
        line: Line = [(fit(name, NAME_WIDTH) + " ", ""), (fit(cell, CELL_WIDTH) + " ", "dim")]
        if step < 0:
            line += [(fit(f"{text} ", side - len(bar), right=True), ""), (bar, "cyan"), ("│", "faint")]
        else:
            line += [(" " * side, ""), ("│", "faint"), (bar, "magenta"), (f" {text}", "")]
        lines.append(line)
    return lines
