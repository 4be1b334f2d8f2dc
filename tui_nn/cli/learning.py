"""The commands that learn from labelled rows."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from tui_nn.cli import options as o
from tui_nn.cli.console import Status, say, show, show_json

if TYPE_CHECKING:
    from tui_nn.project import Project
    from tui_nn.settings import Chosen


def train(
    source: o.Source,
    targets: o.Targets = None,
    model: o.ModelName = None,
    preset: o.Preset = None,
    assignments: o.Assignments = None,
    seed: o.Seed = None,
    folder: o.Folder = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with an unfinished run, or follow one that is running.")
    ] = False,
    number: Annotated[int | None, Option("--run", metavar="N", help="The run to resume.")] = None,
    from_run: Annotated[int | None, Option(metavar="N", help="Train this finished run further.")] = None,
    final: Annotated[
        bool, Option("--final", help="Refit on all labelled rows, keeping the earlier estimate.")
    ] = False,
    detach: Annotated[bool, Option("--detach", help="Return at once, and train in the background.")] = False,
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
    as_json: o.AsJson = False,
) -> None:
    """Train a model as a new run of a project.

    Ctrl-C finishes with the best model so far. If the terminal hangs up, training goes on detached.
    """
    from tui_nn.cli.trainer import INTERRUPTED, Trainer
    from tui_nn.reporting.text import report_text
    from tui_nn.settings import InputError

    if (from_run if resume else number) is not None:
        raise InputError(
            "--resume goes with --run N. To train a finished run further, use --from-run N alone."
        )
    flags = o.chosen_by(assignments, targets, model=model, preset=preset, seed=seed, cluster=cluster)
    trainer = Trainer(_project(source, folder, flags), jobs, flags.get("cluster"), final)
    run = trainer.resume(flags, number) if resume else trainer.start(flags, from_run)
    if detach:
        trainer.detach(run)
        return
    run = trainer.see_through(run)
    show_json(run.report) if as_json else show(report_text(run.report))
    if trainer.interrupted_at:
        raise Exit(INTERRUPTED)


def validate(
    source: o.Source,
    folds: Annotated[
        int | None, Option(min=2, metavar="K", help="Folds (by default 5), or origins with --steps (10).")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Backtest forecasts of this many steps.")
    ] = None,
    targets: o.Targets = None,
    model: o.ModelName = None,
    preset: o.Preset = None,
    assignments: o.Assignments = None,
    seed: o.Seed = None,
    folder: o.Folder = None,
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
    as_json: o.AsJson = False,
) -> None:
    """Cross-validate settings, or backtest a forecast.

    It takes the project's settings, then the flags, and adds no run.
    """
    import tui_nn
    from tui_nn.project import allowed_cluster
    from tui_nn.reporting.validation import validation_text

    flags = o.chosen_by(assignments, targets, model=model, preset=preset, seed=seed, cluster=cluster)
    project = _project(source, folder, flags)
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
    show_json(result) if as_json else show(validation_text(result))


def remember(
    folder: o.Trained,
    data: o.NewRows,
    number: o.RunNumber = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write a .tuinn file, and add no run.")
    ] = None,
    assignments: o.Reading = None,
) -> None:
    """Add labelled rows to the associative memory.

    No network is trained again. The result is a child run.
    """
    import tui_nn
    from tui_nn.cli.stored import Stored
    from tui_nn.project import Project

    stored = Stored.open(folder, number, output, data)
    parent = None if output else stored.run_for("remember without -o")
    with Status("Remembering") as status:
        model = tui_nn.remember(stored.model, data, o.reading_by(assignments), on_progress=status.advance)
        if parent:
            say(f"Run {Project.open(folder).add_child(parent, model).number} remembers the new rows.")
        elif output:
            tui_nn.export(model, output)
            say(f"Wrote {output}.")


def _project(source: Path, folder: Path | None, flags: "Chosen") -> "Project":
    """To give a cluster's address in a flag is to agree to it."""
    from tui_nn.project import Project, allow_cluster

    project = Project.open(source, folder)
    if address := flags.get("cluster"):
        allow_cluster(project.folder, address)
    return project
