"""The arguments and options that commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from tui_nn.project import Project
    from tui_nn.settings import Chosen

Source = Annotated[
    Path, Argument(metavar="DATA|PROJECT", help="A table, a project's folder or a sample's name.")
]
ProjectFolder = Annotated[Path, Argument(metavar="PROJECT", help="A project's folder.")]
Trained = Annotated[Path, Argument(metavar="PROJECT", help="A project's folder, or a .tuinn model file.")]
NewRows = Annotated[Path, Argument(metavar="DATA", help="A table; - is standard input.")]
Labelled = Annotated[Path | None, Option("--data", metavar="FILE", help="Use this labelled file's rows.")]

Targets = Annotated[
    list[str] | None, Option("--target", metavar="COL", help="A column to predict. Repeat it for several.")
]
OneTarget = Annotated[
    str | None, Option("--target", metavar="COL", help="Which of several targets. By default the first.")
]
ModelName = Annotated[str | None, Option("--model", metavar="mlp|sfam", help="The kind of network.")]
Preset = Annotated[str | None, Option("--preset", metavar="NAME", help="auto, plain, neunet, spss or asnn.")]
Effort = Annotated[
    str | None,
    Option("--effort", metavar="quick|standard|best|N", help="The work to spend. N is N times standard's."),
]
Trees = Annotated[bool, Option("--trees", help="Add LightGBM to the leaderboard as a baseline.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Fixes the split and the training.")]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting, such as ensemble.members=16.")
]
Reading = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="How to read the table, such as data.encoding=cp1252."),
]
Folder = Annotated[
    Path | None, Option("--project", metavar="DIR", help="The project's folder. By default projects/NAME.")
]
Jobs = Annotated[int | None, Option("--jobs", min=1, metavar="N", help="Cores to use. By default all.")]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="ADDRESS", help="Train on this Dask scheduler, such as tls://head:8786."),
]
RunNumber = Annotated[
    int | None, Option("--run", metavar="N", help="The run. By default the pinned one, else the newest.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        callback=lambda path: None if str(path) == "-" else path,
        help="A .csv, .xlsx, .parquet or .sav file. By default CSV is printed.",
    ),
]


def chosen_by(
    assignments: list[str] | None,
    targets: list[str] | None = None,
    effort: str | None = None,
    **named: object,
) -> "Chosen":
    """The settings that the flags choose. A flag of a setting's own wins over --set."""
    from tui_nn.settings import flatten, merge, parse_assignment

    if effort is not None:  # It is a word or a number, as --set reads them.
        assignments = [*(assignments or []), f"effort={effort}"]
    given = {
        key: value for key, value in {"data.targets": targets or None, **named}.items() if value is not None
    }
    return merge(*map(parse_assignment, assignments or []), flatten(given))


def reading_by(assignments: list[str] | None) -> "Chosen":
    """The settings for reading new rows. Any other was fixed when the model was trained."""
    from tui_nn.settings import InputError

    chosen = chosen_by(assignments)
    allowed = ["data.sheet", "data.table", "data.separator", "data.decimal", "data.header", "data.encoding"]
    if refused := chosen.keys() - allowed:
        raise InputError(f"{min(refused)} is fixed by training. Here --set takes {', '.join(allowed)}.")
    return chosen


def open_project(source: Path, folder: Path | None, flags: "Chosen") -> "Project":
    """Open or create the project to train in. A cluster's address in a flag counts as consent to use it."""
    from tui_nn.project import Project, allow_cluster

    project = Project.open(source, folder)
    if address := flags.get("cluster"):
        allow_cluster(project.folder, address)
    return project
