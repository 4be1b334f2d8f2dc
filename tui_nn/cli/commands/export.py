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
) -> None:
    """Write the model as a file that needs no project."""
    import tui_nn
    from tui_nn.cli.model_source import ModelSource

    model = ModelSource.open(folder, number, output).model
    with Status("Exporting") as status:
        notes = tui_nn.export(model, output, on_progress=status.advance)
    say(" ".join([f"Wrote {output}.", *notes]))
