"""`tui-nn threshold`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, say, show, show_json


def threshold(
    folder: options.ProjectFolder,
    costs: Annotated[
        list[str] | None, Option("--cost", metavar="CLASS=COST", help="What it costs to miss this class.")
    ] = None,
    recall: Annotated[
        float | None, Option(metavar="SHARE", help="Find at least this share of the class.")
    ] = None,
    precision: Annotated[
        float | None, Option(metavar="SHARE", help="Be right in at least this share of the alarms.")
    ] = None,
    label: Annotated[
        str | None, Option("--class", metavar="CLASS", help="The class to find. By default the rarer.")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Add a child run that decides at this threshold.")] = False,
    target: options.OneTarget = None,
    number: options.RunNumber = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the threshold for costs, a recall or a precision.

    It is found on validation rows, and nothing is trained.
    """
    from tui_nn.analysis.decision import find_threshold, threshold_section
    from tui_nn.analysis.decision.threshold import parse_costs
    from tui_nn.cli.model_source import ModelSource
    from tui_nn.project import Project
    from tui_nn.reporting.formatting import section_text

    run = ModelSource.open(folder, number, None).run_for("threshold")
    found = find_threshold(
        run.model(),
        run.results(),
        costs=parse_costs(costs or []),
        recall=recall,
        precision=precision,
        label=label,
        target=target,
    )
    if apply:
        with Status("Scoring") as status:
            changes = {"decision.costs": run.settings.decision.costs | found["costs"]}
            project = Project.open(folder)
            found["run"] = project.decide(run, changes, status.advance).number
            if project.chosen.get("data.targets") == run.chosen.get("data.targets"):
                project.save(project.chosen | changes)  # Like a flag of `train`, it holds for later runs.
    if as_json:
        show_json(found)
    else:
        show(section_text(threshold_section(found)))
    say(f"Run {found['run']} decides at this threshold." if apply else "--apply makes a run of it.")
