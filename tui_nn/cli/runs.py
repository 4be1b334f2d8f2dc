"""The commands that look after a project's runs."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options as o
from tui_nn.cli.console import Status, say, show


def runs(
    folder: o.ProjectFolder,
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


def stop(
    folder: o.ProjectFolder,
    number: Annotated[
        int | None, Option("--run", metavar="N", help="The run. By default the newest unfinished one.")
    ] = None,
    finish: Annotated[bool, Option("--finish", help="End it with the best model so far.")] = False,
) -> None:
    """Pause or finish a run, wherever it is being trained."""
    from threading import Event

    from tui_nn.cli.trainer import show_event
    from tui_nn.project import Project
    from tui_nn.training import Control

    project = Project.open(folder, create=False)
    run = project.unfinished() if number is None else project.run(number)
    run.send(Control("finish" if finish else "stop"))
    with Status(f"Waiting for run {run.number}") as status:
        for event in run.follow(Event()):
            show_event(event, status)
        if finish and run.status == "paused":
            run.cluster = ""  # Only the scoring is left.
            run.train(lambda event: show_event(event, status), on_reading=status.step("Reading the table"))
    say(f"Run {run.number} is {run.status}.")
