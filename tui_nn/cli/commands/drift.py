"""`tui-nn drift`."""

from tui_nn.cli import options
from tui_nn.cli.console import Status, show, show_json


def drift(
    folder: options.Trained,
    data: options.NewRows,
    number: options.RunNumber = None,
    as_json: options.AsJson = False,
    assignments: options.Reading = None,
) -> None:
    """Show how a new table differs from the training rows.

    It compares each input, and the predictions. The table needs no labels.
    """
    import tui_nn
    from tui_nn.analysis.drift import drift_section
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.reporting.formatting import section_text

    source = ModelSource.open(folder, number, None)
    with Status("Comparing") as status:
        model = source.summarized_model()
        content = tui_nn.drift(model, data, options.reading_by(assignments), on_progress=status.advance)
    if as_json:
        show_json(content)
    else:
        show(section_text(drift_section(content)))
