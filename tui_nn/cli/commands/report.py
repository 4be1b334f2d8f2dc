"""`tui-nn report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say, show, show_json


def report(
    folder: options.Trained,
    data: options.Labelled = None,
    number: options.RunNumber = None,
    as_json: options.AsJson = False,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write a .html or .md document.")
    ] = None,
    assignments: options.Reading = None,
) -> None:
    """Show a run's scores, or score a labelled file."""
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.reporting.text import report_text

    source = ModelSource.open(folder, number, output, data)
    with Status("Opening the model") as status:
        results, table = source.score(data, assignments, status) if data else (None, None)
        content = (results or source.run or source.model).report
        if output:
            from tui_nn.exporting.report import write_report

            job = "A document without --data"
            write_report(
                output,
                source.model,
                results or source.run_for(job).results(),
                lambda: table or source.run_for(job).table(),
                source.title,
                status.step(f"Writing {output}"),
            )
            say(f"Wrote {output}.")
    if as_json:
        show_json(content)
    elif not output:
        show(report_text(content))
