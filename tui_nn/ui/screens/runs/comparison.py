"""The dialog that compares runs on the same rows."""

from typing import ClassVar

from tui_nn.analysis.comparison import Comparison
from tui_nn.reporting.formatting import figure
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.state.messages import Post, ScreenRequested
from tui_nn.ui.state.row_set import RowSet
from tui_nn.ui.widgets.section_dialog import SectionDialog


class ComparisonDialog(SectionDialog):
    """The verdict, the scores and their paired differences. Enter lists the rows where the runs disagree."""

    BINDINGS: ClassVar[Keys] = [key("enter", "rows", "List the rows on which the runs disagree")]
    HINT = "Enter lists the rows where they disagree · Esc closes"

    def __init__(self, comparison: Comparison, post: Post) -> None:
        title = f"Runs {', '.join(map(str, comparison.predictions))} on {comparison.target}"
        super().__init__(title, comparison.scores_section(), "green" if comparison.better else "yellow")
        self.comparison, self.post = comparison, post

    def action_rows(self) -> None:
        comparison, positions = self.comparison, self.comparison.disagreements
        self.action_close()
        if not len(positions):
            return
        answers = {"actual": comparison.actual} | {
            f"run {number}": own for number, own in comparison.predicted.items()
        }
        shown = figure if comparison.judged_by == "rms" else str
        columns = {name: list(map(shown, own[positions])) for name, own in answers.items()}
        rows = RowSet.beside(comparison.table, comparison.rows[positions], columns, "Where the runs disagree")
        self.post(ScreenRequested("data", rows=rows))
