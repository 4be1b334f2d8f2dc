"""`tui-nn predict`."""

from tui_nn.cli import options
from tui_nn.cli.console import Status, say


def predict(
    folder: options.Trained,
    data: options.NewRows,
    output: options.Output = None,
    number: options.RunNumber = None,
    assignments: options.Reading = None,
) -> None:
    """Write a table's rows with their predictions."""
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.project import predict_file

    model = ModelSource.open(folder, number, output, data).model
    with Status("Predicting", printing=output is None) as status:
        counts = predict_file(
            model,
            data,
            output,
            status.advance,
            options.reading_by(assignments),
        )
    for name, rows in counts.unfamiliar.most_common():
        say(f"{name}: outside what training saw in {rows:,} of {counts.rows:,} rows.")
    if output:
        say(f"Wrote {counts.rows:,} row{'s' * (counts.rows != 1)} to {output}.")
