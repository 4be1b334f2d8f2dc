"""`tui-nn export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def export(
    folder: options.Trained,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="A .tuinn model file, .onnx, or .csv weights.")
    ],
    number: options.RunNumber = None,
    table: Annotated[
        bool, Option("--table", help="Write the training table instead, with each row's sample.")
    ] = False,
) -> None:
    """Write the model as a file that needs no project."""
    import tui_nn
    from tui_nn.cli.model_source import ModelSource

    source, notes = ModelSource.open(folder, number, output), []
    with Status("Exporting") as status:
        if table:
            from tui_nn.exporting.samples import write_samples

            run = source.run_for("--table")
            write_samples(run.table(status.step("Reading")), run.results(), output, status.step("Writing"))
        else:
            notes = tui_nn.export(source.model, output, on_progress=status.advance)
    say(" ".join([f"Wrote {output}.", *notes]))
