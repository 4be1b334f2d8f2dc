"""`tui-nn validate`."""

from typing import Annotated

from typer import Option

from tui_nn.cli import options
from tui_nn.cli.console import Status, show, show_json


def validate(
    source: options.Source,
    folds: Annotated[
        int | None, Option(min=2, metavar="K", help="Folds (by default 5), or origins with --steps (10).")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Backtest forecasts of this many steps.")
    ] = None,
    targets: options.Targets = None,
    model: options.ModelName = None,
    preset: options.Preset = None,
    effort: options.Effort = None,
    assignments: options.Assignments = None,
    seed: options.Seed = None,
    folder: options.Folder = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.AsJson = False,
) -> None:
    """Cross-validate settings, or backtest a forecast.

    It takes the project's settings, then the flags, and adds no run.
    """
    import tui_nn
    from tui_nn.project import allowed_cluster
    from tui_nn.reporting.validation import validation_text

    flags = options.chosen_by(
        assignments, targets, effort, model=model, preset=preset, seed=seed, cluster=cluster
    )
    project = options.open_project(source, folder, flags)
    chosen = project.with_flags(flags)
    allowed_cluster(project.folder, chosen.get("cluster", ""))
    with Status("Validating") as status:
        result = tui_nn.validate(
            project.data_for(chosen),
            settings=chosen,
            folds=folds,
            steps=steps,
            jobs=jobs,
            on_progress=status.advance,
        )
    project.keep_validation(chosen, result)
    show_json(result) if as_json else show(validation_text(result))
