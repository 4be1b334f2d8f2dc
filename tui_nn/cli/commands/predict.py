"""`tui-nn predict`."""

import sys
from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def predict(
    folder: options.Trained,
    data: options.NewRows,
    output: options.Output = None,
    number: options.RunNumber = None,
    reasons: Annotated[
        int | None, Option(min=1, metavar="N", help="Add each row's N largest Shapley contributions.")
    ] = None,
    lines: Annotated[
        bool, Option("--lines", help="Answer each JSON object on standard input with one of predictions.")
    ] = False,
    assignments: options.Reading = None,
) -> None:
    """Write a table's rows with their predictions."""
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.project import predict_file
    from tui_nn.settings import InputError

    if lines and (str(data) != "-" or output):
        raise InputError(
            "--lines reads standard input and writes standard output. Name the table - and leave out -o."
        )
    if lines and reasons:
        raise InputError("--lines gives no reasons. Leave out one of --lines and --reasons.")
    source = ModelSource.open(folder, number, output, data)
    if lines:
        from tui_nn.project.lines import answer

        model = source.model
        for line in sys.stdin.buffer:
            print(answer(model, line), flush=True)
        return
    model = source.summarized_model() if reasons else source.model
    with Status("Predicting", printing=output is None) as status:
        predicted = predict_file(
            model, data, output, status.advance, options.reading_by(assignments), reasons or 0
        )
    for name, rows in predicted.unfamiliar.most_common():
        say(f"{name}: outside what training saw in {rows:,} of {predicted.rows:,} rows.")
    if predicted.drift_warning:
        say(f"{predicted.drift_warning} tui-nn drift tells more.")
    if output:
        say(f"Wrote {predicted.rows:,} {'row' if predicted.rows == 1 else 'rows'} to {output}.")
