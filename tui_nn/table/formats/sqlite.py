"""One table or view of a SQLite file, which is opened read only."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError, nearest
from tui_nn.table.cells import Table
from tui_nn.table.formats.typed import from_rows
from tui_nn.table.limits import check_columns, check_memory

PART_CELLS = 1 << 18
BYTES_PER_CELL = 60
STEPS_PER_CHECK = 100_000
"""A view may work for long before it gives a row, so SQLite stops this often to let the user cancel."""
_TABLES = (
    r"SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"
)


def read_sqlite(path: Path, chosen: str, on_progress: OnProgress) -> Table:
    """The table named `chosen`, or the only one. It is read whole, since a column may mix types."""
    cancelled: list[BaseException] = []

    def should_stop() -> bool:
        try:
            on_progress(0)
        except BaseException as error:  # SQLite would swallow it.
            cancelled.append(error)
        return bool(cancelled)

    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.set_progress_handler(should_stop, STEPS_PER_CHECK)
            name = _choose([name for (name,) in database.execute(_TABLES)], chosen, path)
            return replace(_read(database, name), notes=[f"The rows are those of {name!r} (data.table)."])
    except sqlite3.Error as error:
        if cancelled:
            raise cancelled[0] from None
        raise InputError(f"{path.name} is not a readable SQLite file ({error}).") from None


def _choose(names: list[str], chosen: str, path: Path) -> str:
    if not names:
        raise InputError(f"{path.name} has no tables.")
    if not chosen and len(names) > 1:
        raise InputError(f"{path.name} has several tables: {', '.join(names)}. Name one in data.table.")
    for name in names:
        if chosen.lower() in ("", name.lower()):
            return name
    raise InputError(f"data.table: there is no table {chosen!r} among {names}. {nearest(chosen, names)}")


def _read(database: sqlite3.Connection, name: str) -> Table:
    quoted = name.replace('"', '""')
    cursor = database.execute(f'SELECT * FROM "{quoted}"')
    names = [column[0] for column in cursor.description]
    check_columns(len(names))
    rows = []
    while part := cursor.fetchmany(PART_CELLS // len(names)):
        rows += part
        check_memory(BYTES_PER_CELL * len(names) * len(rows), "The part of the table read so far")
    return from_rows(rows, names)
