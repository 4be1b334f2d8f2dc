"""`tui-nn runs`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import show


def runs(
    folder: options.ProjectFolder,
    pin: Annotated[int | None, Option(metavar="N", help="Use this run by default from now on.")] = None,
    unpin: Annotated[bool, Option("--unpin", help="Use the newest finished run by default again.")] = False,
) -> None:
    """List a project's runs, or pin one."""
    from tui_nn.cli.listing import run_line
    from tui_nn.project import Project
    from tui_nn.reporting.formatting import Section, section_text

    project = Project.open(folder)
    if unpin or pin is not None:
        project.pin(pin)
    lines = [run_line(run, project.pinned) for run in project.runs()]
    grid = [["Run", "State", "Score", "Settings"], *lines]
    show(section_text(Section(str(project.folder), grid)) if lines else f"{project.folder} has no run yet.")
