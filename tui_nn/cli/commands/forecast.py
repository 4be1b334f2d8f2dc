"""`tui-nn forecast`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def forecast(
    folder: options.Trained,
    steps: Annotated[int, Option(min=1, metavar="N", help="How many periods ahead.")],
    future: Annotated[
        Path | None, Option(metavar="FILE", help="The other inputs, for those periods.")
    ] = None,
    output: options.Output = None,
    number: options.RunNumber = None,
    assignments: options.Reading = None,
) -> None:
    """Go on from the last date of a time series."""
    import tui_nn
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.table import write_table

    model = ModelSource.open(folder, number, output, future).model
    with Status("Forecasting") as status:
        frame = tui_nn.forecast(
            model, steps, future, options.reading_by(assignments), on_progress=status.advance
        )
    write_table([frame], output)
    if output:
        say(f"Wrote {output}.")
