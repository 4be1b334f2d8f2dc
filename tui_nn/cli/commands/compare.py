"""`tui-nn compare`."""

from typing import Annotated

from typer import Argument

from tui_nn.cli import options
from tui_nn.cli.console import Status, show, show_json


def compare(
    folder: options.ProjectFolder,
    numbers: Annotated[
        list[int] | None, Argument(metavar="[RUN]...", help="Two or more runs. By default the last two.")
    ] = None,
    data: options.Labelled = None,
    target: options.OneTarget = None,
    as_json: options.AsJson = False,
    assignments: options.Reading = None,
) -> None:
    """Compare runs on the rows that none of them learnt."""
    from tui_nn.project import Project
    from tui_nn.reporting.formatting import section_text

    project = Project.open(folder, create=False)
    with Status("Comparing") as status:
        comparison = project.compare(
            numbers or [], data, options.reading_by(assignments), target, status.advance
        )
    if as_json:
        show_json(comparison.content())
        return
    show(section_text(comparison.scores_section()))
    if len(comparison.disagreements):
        show(f"\n{section_text(comparison.disagreements_section())}")
