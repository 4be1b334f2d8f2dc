"""The preview: the table, read and split as the present settings would train it."""

from dataclasses import dataclass, field
from typing import Any

from tui_nn.progress import split_progress
from tui_nn.project.files import TablePath
from tui_nn.settings import InputError, Settings
from tui_nn.table import Column, Dataset, Table, prepare, profile, read_table
from tui_nn.table.expressions.derivation import with_derived
from tui_nn.ui.state.jobs import Job

READING_SETTINGS = {"path", "sheet", "table", "separator", "decimal", "header", "encoding"}
PREPARING_SETTINGS: dict[str, Any] = {
    "model": True,
    "seed": True,
    "data": True,
    "split": True,
    "scaling": {"ranges"},
}


@dataclass(frozen=True, eq=False)
class Preview:
    """As much of the table, its columns and its dataset as could be made. `problem` says why no more."""

    settings: Settings
    table: Table | None = None
    columns: list[Column] = field(default_factory=list)
    dataset: Dataset | None = None
    problem: str = ""

    def table_for(self, settings: Settings) -> Table | None:
        """The table that was read, if those settings would read the file in the same way."""
        same = self.settings.data.model_dump(include=READING_SETTINGS) == settings.data.model_dump(
            include=READING_SETTINGS
        )
        return self.table if same else None

    def is_valid_for(self, settings: Settings) -> bool:
        """Whether those settings would give the same dataset."""
        own = self.settings.model_dump(include=PREPARING_SETTINGS)
        return own == settings.model_dump(include=PREPARING_SETTINGS)


def make_preview(path: TablePath, settings: Settings, earlier: Preview | None, job: Job) -> Preview:
    """Read, prepare and profile a table. The `earlier` preview's table is reused where it can be."""
    table = earlier.table_for(settings) if earlier else None
    dataset = None
    problem = ""
    reading, preparing, profiling = split_progress(job.advance, 3, 4, 3)
    try:
        table = table or read_table(path, settings.data, on_progress=reading)
        table = with_derived(table, settings.data)
        dataset = prepare(table, settings, on_progress=preparing)
    except InputError as error:
        problem = str(error)
    columns = profile(table, settings, dataset, profiling) if table else []
    return Preview(settings, table, columns, dataset, problem)
