"""A first look at a table or a project, before it is opened."""

from dataclasses import dataclass
from pathlib import Path

from tui_nn.progress import OnProgress
from tui_nn.project.files import PROJECT_FILE, data_file, listed, read_chosen
from tui_nn.settings import InputError, resolve
from tui_nn.table.read import read_chunks

MAX_ROWS = 40
MAX_COLUMNS = 30
MAX_BYTES = 20_000_000  # Some formats must be read whole, which would hold up the keys.
READ_IN_PARTS = (".csv", ".tsv", ".txt", ".gz", ".parquet")


@dataclass(frozen=True)
class Peek:
    """A table's first cells by column, how many columns it has, and the targets that its project names."""

    cells: dict[str, list[str]]
    columns: int
    targets: list[str]


def peek(path: Path, on_progress: OnProgress) -> Peek:
    """Read the first rows of a table, or of a project's table."""
    chosen = {}
    if (path / PROJECT_FILE).is_file():
        chosen = read_chosen(path / PROJECT_FILE)
        path = listed(data_file(path, chosen))[0]
    if path.stat().st_size > MAX_BYTES and path.suffix.lower() not in READ_IN_PARTS:
        raise InputError("It is too large to preview. Enter opens it.")
    data = resolve(chosen).data
    table = next(read_chunks(path, data, on_progress=on_progress))
    names = sorted(table.names, key=lambda name: name not in data.targets)[:MAX_COLUMNS]
    cells = {name: table.text(name, slice(0, MAX_ROWS)) for name in names}
    return Peek(cells, len(table.names), list(data.targets))
