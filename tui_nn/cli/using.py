"""The commands that use a trained model."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tui_nn.cli import options as o
from tui_nn.cli.console import Status, say, show, show_json

Labelled = Annotated[Path | None, Option("--data", metavar="FILE", help="Use this labelled file's rows.")]


def predict(
    folder: o.Trained,
    data: o.NewRows,
    output: o.Output = None,
    number: o.RunNumber = None,
    assignments: o.Reading = None,
) -> None:
    """Write a table's rows with their predictions."""
    from tui_nn.cli.stored import Stored
    from tui_nn.project import predict_file

    model = Stored.open(folder, number, output, data).model
    with Status("Predicting", printing=output is None) as status:
        counts = predict_file(
            model,
            data,
            output,
            status.advance,
            o.reading_by(assignments),
        )
    for name, rows in counts.unfamiliar.most_common():
        say(f"{name}: outside what training saw in {rows:,} of {counts.rows:,} rows.")
    if output:
        say(f"Wrote {counts.rows:,} row{'s' * (counts.rows != 1)} to {output}.")


def report(
    folder: o.Trained,
    data: Labelled = None,
    number: o.RunNumber = None,
    as_json: o.AsJson = False,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write a .html or .md document.")
    ] = None,
    assignments: o.Reading = None,
) -> None:
    """Show a run's scores, or score a labelled file."""
    from tui_nn.cli.stored import Stored
    from tui_nn.reporting.text import report_text

    stored = Stored.open(folder, number, output, data)
    with Status("Opening the model") as status:
        results = stored.score(data, assignments, status)[0] if data else None
        content = results.report if results else stored.run.report if stored.run else stored.model.report
        if output:
            from tui_nn.reporting.document import write_document

            results = results or stored.run_for("A document without --data").results()
            write_document(output, stored.model, results, stored.title, status.step(f"Writing {output}"))
            say(f"Wrote {output}.")
    if as_json:
        show_json(content)
    elif not output:
        show(report_text(content))


def explain(
    folder: o.Trained,
    data: Labelled = None,
    response: Annotated[
        str | None, Option(metavar="COL", help="Show how the prediction follows this input.")
    ] = None,
    row: Annotated[
        int | None, Option(min=1, metavar="N", help="Show this row's prediction and nearest training rows.")
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--change", metavar="COL=VALUE", help="What if that row held this value?")
    ] = None,
    number: o.RunNumber = None,
    as_json: o.AsJson = False,
    assignments: o.Reading = None,
) -> None:
    """Show what drives the predictions.

    By default: each input's importance, the network's shape, and SFAM's nodes as rules.
    """
    from tui_nn.cli import explanation
    from tui_nn.cli.stored import Stored
    from tui_nn.reporting.formatting import section_text
    from tui_nn.settings import InputError

    if changes and row is None:
        raise InputError("--change needs a row to change. Add --row N.")
    stored = Stored.open(folder, number, None)
    with Status("Opening the model") as status:
        explainer = stored.explainer(data, assignments, status)
        on_progress = status.step("Explaining")
        parts = [explanation.response(explainer, response, on_progress)] if response else []
        parts += [explanation.row(explainer, row, changes or [], on_progress)] if row else []
        parts = parts or [explanation.overview(explainer, on_progress)]
    if as_json:
        show_json({key: value for content, _ in parts for key, value in content.items()})
    else:
        show("\n\n".join(section_text(section) for _, sections in parts for section in sections))


def forecast(
    folder: o.Trained,
    steps: Annotated[int, Option(min=1, metavar="N", help="How many periods ahead.")],
    future: Annotated[
        Path | None, Option(metavar="FILE", help="The other inputs, for those periods.")
    ] = None,
    output: o.Output = None,
    number: o.RunNumber = None,
    assignments: o.Reading = None,
) -> None:
    """Go on from the last date of a time series."""
    import tui_nn
    from tui_nn.cli.stored import Stored
    from tui_nn.table import write_table

    model = Stored.open(folder, number, output, future).model
    with Status("Forecasting") as status:
        frame = tui_nn.forecast(model, steps, future, o.reading_by(assignments), on_progress=status.advance)
    write_table([frame], output)
    if output:
        say(f"Wrote {output}.")


def export(
    folder: o.Trained,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="A .tuinn model file, .onnx, or .csv weights.")
    ],
    number: o.RunNumber = None,
) -> None:
    """Write the model as a file that needs no project."""
    import tui_nn
    from tui_nn.cli.stored import Stored

    model = Stored.open(folder, number, output).model
    with Status("Exporting") as status:
        notes = tui_nn.export(model, output, on_progress=status.advance)
    say(" ".join([f"Wrote {output}.", *notes]))
