"""`tui-nn runs`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import show


def runs(
    folder: options.ProjectFolder,
    pin: Annotated[int | None, Option(metavar="N", help="Use this run by default from now on.")] = None,
    unpin: Annotated[bool, Option("--unpin", help="Use the newest finished run by default again.")] = False,
    note: Annotated[str | None, Option(metavar="TEXT", help='Write a note on a run. "" removes it.')] = None,
    number: options.RunNumber = None,
) -> None:
    """List a project's runs, pin one, or write a note on one."""
    from tui_nn.cli.listing import runs_section
    from tui_nn.project import Project
    from tui_nn.reporting.formatting import section_text

    project = Project.open(folder)
    if unpin or pin is not None:
        project.pin(pin)
    if note is not None:
        project.run(number).write_note(note)
    show(section_text(runs_section(project)) if project.runs() else f"{project.folder} has no run yet.")
