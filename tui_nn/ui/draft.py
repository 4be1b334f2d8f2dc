"""The table as the current settings would train it."""

from dataclasses import dataclass, field
from pathlib import Path

from tui_nn.settings import InputError, Settings
from tui_nn.table import Column, Dataset, Table, prepare, profile, read_table
from tui_nn.ui.jobs import Job

READING = {"path", "sheet", "separator", "decimal", "header", "encoding"}
PREPARING = {"model": True, "seed": True, "data": True, "split": True, "scaling": {"ranges"}}


@dataclass(frozen=True, eq=False)
class Draft:
    """As much as could be made: `problem` says why there is no more."""

    settings: Settings
    table: Table | None = None
    columns: list[Column] = field(default_factory=list)
    dataset: Dataset | None = None
    problem: str = ""

    def holds_for(self, settings: Settings) -> bool:
        return self.settings.model_dump(include=PREPARING) == settings.model_dump(include=PREPARING)  # type: ignore[arg-type]


def make_draft(path: Path, settings: Settings, earlier: Draft | None, job: Job) -> Draft:
    table = dataset = None
    if earlier and earlier.settings.data.model_dump(include=READING) == settings.data.model_dump(
        include=READING
    ):
        table = earlier.table
    try:
        table = table or read_table(path, settings.data)
        job.advance()
        dataset, problem = prepare(table, settings), ""
    except InputError as error:
        problem = str(error)
    job.advance()
    return Draft(settings, table, profile(table, settings, dataset) if table else [], dataset, problem)
