"""`tui-nn remember`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def remember(
    folder: options.Trained,
    data: options.NewRows,
    number: options.RunNumber = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write a .tuinn file, and add no run.")
    ] = None,
    assignments: options.Reading = None,
) -> None:
    """Add labelled rows to the associative memory.

    No network is trained again. The result is a child run.
    """
    import tui_nn
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.project import Project

    source = ModelSource.open(folder, number, output, data)
    parent = None if output else source.run_for("remember without -o")
    with Status("Remembering") as status:
        model = tui_nn.remember(
            source.model, data, options.reading_by(assignments), on_progress=status.advance
        )
        if parent:
            say(f"Run {Project.open(folder).add_child(parent, model).number} remembers the new rows.")
        elif output:
            notes = tui_nn.export(model, output)
            say(" ".join([f"Wrote {output}.", *notes]))
