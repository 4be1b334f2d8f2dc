"""Checking a new file against a run's training rows, and adding it to the table."""

from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from tui_nn.analysis.drift import drift_section, measure_drift
from tui_nn.project import Run
from tui_nn.ui.errors import report_errors
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import DialogRequested, Notice
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Prompt
from tui_nn.ui.widgets.file_prompts import input_prompt
from tui_nn.ui.widgets.section_dialog import SectionDialog


def check_drift(session: Session, run: Run) -> Prompt:
    """Ask for a table, and show how it differs from the run's training rows."""

    def work(source: Path, job: Job) -> dict[str, Any]:
        return measure_drift(run.summarized_model(), source, None, job.advance)

    def show(source: Path, content: dict[str, Any]) -> None:
        session.post(DialogRequested(DriftDialog(session, run, source, content)))

    def start(source: Path) -> None:
        session.jobs.start(f"Checking {source.name}", partial(work, source), partial(show, source))

    return input_prompt(f"Check a file for drift from run {run.number}", start, "It needs no labels.")


class DriftDialog(SectionDialog):
    """Each input and prediction of a file, beside the training rows."""

    BINDINGS: ClassVar[Keys] = [key("a", "add", "Add the file's rows to the table")]
    HINT = "a adds its rows to the table · Esc closes"

    def __init__(self, session: Session, run: Run, source: Path, content: dict[str, Any]) -> None:
        section = drift_section(content)
        styles = ["yellow" if line[1] == "moved" else "dim" for line in section.grid[1:]]
        style = "yellow" if content["drifted"] else "green"
        super().__init__(f"{source.name} beside run {run.number}'s training rows", section, style, styles)
        self.session, self.source = session, source

    def action_add(self) -> None:
        session = self.session
        self.action_close()
        with report_errors(lambda text: session.post(Notice(text, is_error=True))):
            session.choose(session.project.with_file(session.chosen, self.source))
            session.post(Notice(f"The table now has the rows of {self.source.name} too. t trains on both."))
