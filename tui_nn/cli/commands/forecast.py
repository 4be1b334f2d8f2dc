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
        Path | None, Option(metavar="FILE", help="The other inputs that are known for those periods.")
    ] = None,
    output: options.Output = None,
    number: options.RunNumber = None,
    assignments: options.Reading = None,
) -> None:
    """Forecast the periods after the last of each series."""
    import tui_nn
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.reporting.forecast import backtest_text, unknown_inputs_text
    from tui_nn.table import write_table

    model = ModelSource.open(folder, number, output, future).model
    with Status("Forecasting") as status:
        frame = tui_nn.forecast(
            model, steps, future, options.reading_by(assignments), on_progress=status.advance
        )
    write_table([model.encoder.as_written(frame)], output)
    for target in model.encoder.targets:
        say(f"{target.name}: {backtest_text(frame.attrs['backtest'].get(target.name), steps)}")
    if unknown := frame.attrs["unknown_inputs"]:
        say(f"{unknown_inputs_text(unknown)} --future gives those that you know.")
    if output:
        say(f"Wrote {output}.")
