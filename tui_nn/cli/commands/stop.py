"""`tui-nn stop`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def stop(
    folder: options.ProjectFolder,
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
