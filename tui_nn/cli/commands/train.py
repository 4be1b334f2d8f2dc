"""`tui-nn train`."""

from typing import Annotated

from typer import Exit, Option

from tui_nn.cli import options
from tui_nn.cli.console import show, show_json


def train(
    source: options.Source,
    targets: options.Targets = None,
    model: options.ModelName = None,
    preset: options.Preset = None,
    effort: options.Effort = None,
    trees: options.Trees = False,
    assignments: options.Assignments = None,
    seed: options.Seed = None,
    folder: options.Folder = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with an unfinished run, or follow one that is running.")
    ] = False,
    number: Annotated[int | None, Option("--run", metavar="N", help="The run to resume.")] = None,
    from_run: Annotated[int | None, Option(metavar="N", help="Train this finished run further.")] = None,
    final: Annotated[
        bool,
        Option("--final", help="Train a final model on all labelled rows, keeping the earlier estimate."),
    ] = False,
    detach: Annotated[bool, Option("--detach", help="Return at once, and train in the background.")] = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.AsJson = False,
) -> None:
    """Train a model as a new run of a project.

    Ctrl-C finishes with the best model so far. If the terminal hangs up, training goes on detached.
    """
    from tui_nn.cli.trainer import INTERRUPTED, Trainer
    from tui_nn.reporting.text import report_text
    from tui_nn.settings import InputError

    if (resume and from_run is not None) or (number is not None and not resume):
        raise InputError(
            "--resume goes with --run N. To train a finished run further, use --from-run N alone."
        )
    flags = options.chosen_by(
        assignments,
        targets,
        effort,
        trees=trees or None,
        model=model,
        preset=preset,
        seed=seed,
        cluster=cluster,
    )
    trainer = Trainer(options.open_project(source, folder, flags), jobs, flags.get("cluster"), final)
    run = trainer.resume(flags, number) if resume else trainer.start(flags, from_run)
    if detach:
        trainer.detach(run)
        return
    run = trainer.train_to_the_end(run)
    if as_json:
        show_json(run.report)
    else:
        show(report_text(run.report))
    if trainer.interrupted_at:
        raise Exit(INTERRUPTED)
