"""The trained model that a command names: a run of a project, or a model file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tui_nn.cli.console import Status, say
from tui_nn.cli.options import reading_by
from tui_nn.model import Model, Results, score_file
from tui_nn.project import Project, Run, check_output
from tui_nn.project.files import PROJECT_FILE, TablePath
from tui_nn.settings import InputError
from tui_nn.table import Table, read_new

if TYPE_CHECKING:
    from tui_nn.analysis.explain.explainer import Explainer


@dataclass
class ModelSource:
    """A project's run, or a model file if `run` is None."""

    path: Path
    run: Run | None

    @classmethod
    def open(cls, path: Path, number: int | None, output: Path | None, *inputs: Path | None) -> Self:
        """Find the run and say which it is. Refuses an `output` that would overwrite an input."""
        run = None
        sources: list[TablePath] = [*filter(None, inputs)]
        if path.suffix.lower() != ".tuinn":
            project = Project.open(path, create=False)
            run = project.run(number)
            sources += [project.data_path, project.folder / PROJECT_FILE, *run.folder.parent.glob("*/*")]
            pinned = " (pinned)" if run.number == project.pinned else ""
            say(f"Using run {run.number} of {project.folder}{pinned}.")
        elif number is not None:
            raise InputError(f"{path} holds one model and no runs. Leave out --run.")
        if output:
            check_output(output, *sources, *([path] if path.is_file() else []))
        return cls(path, run)

    @cached_property
    def model(self) -> Model:
        """The trained model."""
        return self.run.model() if self.run else Model.load(self.path)

    def summarized_model(self) -> Model:
        """The model, with the summary of its training rows if that can be had."""
        return self.run.summarized_model() if self.run else self.model

    @property
    def title(self) -> str:
        """A heading for a document about the model."""
        return (
            f"{self.run.project_folder.resolve().name}, run {self.run.number}" if self.run else self.path.name
        )

    def score(self, data: Path, assignments: list[str] | None, status: Status) -> tuple[Results, Table]:
        """The model's results on a labelled file, and the file's table."""
        table, results = score_file(self.model, data, reading_by(assignments), status.step("Scoring"))
        return results, table

    def explainer(self, data: Path | None, assignments: list[str] | None, status: Status) -> "Explainer":
        """An explainer of the rows in `data`, or else of the run's own table."""
        from tui_nn.analysis.explain.explainer import Explainer

        if data:
            model, on_reading = self.model, status.step("Reading the table")
            table = read_new(data, model.encoder, model.settings.data, reading_by(assignments), on_reading)
            return Explainer.of_table(model, table, status.step("Predicting"))
        run = self.run_for("Without --data, explain")
        return Explainer(self.model, run.results(), run.table(status.step("Reading the table")))

    def run_for(self, job: str) -> Run:
        """The run. Raises `InputError`, naming the `job` that needs one, for a model file."""
        if self.run is None:
            raise InputError(f"{job} needs a project, and {self.path} is a model file.")
        return self.run
