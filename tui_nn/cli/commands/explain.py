"""`tui-nn explain`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, show, show_json


def explain(
    folder: options.Trained,
    data: options.Labelled = None,
    response: Annotated[
        str | None, Option(metavar="COL", help="Show how the prediction follows this input.")
    ] = None,
    row: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Show this row's prediction, its reasons and its neighbours."),
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--change", metavar="COL=VALUE", help="What if that row held this value?")
    ] = None,
    segments: Annotated[bool, Option("--segments", help="Find where the model is weakest.")] = False,
    by: Annotated[str | None, Option(metavar="COL", help="Show the error and bias by this column.")] = None,
    target: options.OneTarget = None,
    number: options.RunNumber = None,
    as_json: options.AsJson = False,
    assignments: options.Reading = None,
) -> None:
    """Show what drives the predictions.

    By default: each input's importance, the network's shape, and SFAM's nodes as rules.
    """
    from tui_nn.cli import explanation
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.reporting.formatting import section_text
    from tui_nn.settings import InputError

    if changes and row is None:
        raise InputError("--change needs a row to change. Add --row N.")
    source = ModelSource.open(folder, number, None)
    with Status("Opening the model") as status:
        explainer = source.explainer(data, assignments, status)
        on_progress = status.step("Explaining")
        parts = []
        if response:
            parts.append(explanation.response(explainer, response, on_progress))
        if row:
            parts.append(explanation.row(explainer, row, changes or [], target, on_progress))
        if segments:
            parts.append(explanation.segments(explainer, target, on_progress))
        if by:
            parts.append(explanation.errors(explainer, by, target))
        parts = parts or [explanation.overview(explainer, on_progress)]
    if as_json:
        show_json({key: value for content, _ in parts for key, value in content.items()})
    else:
        show("\n\n".join(section_text(section) for _, sections in parts for section in sections))
