"""Read rows for a trained model, from a file that may be saved in another form than its training table."""

from collections.abc import Iterator

from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import Chosen, Data, resolve
from tui_nn.table.cells import Table
from tui_nn.table.encoding.encoder import Encoder
from tui_nn.table.read import Source, read_chunks, read_table


def read_new(
    source: Source,
    encoder: Encoder,
    trained: Data,
    chosen: Chosen | None = None,
    on_progress: OnProgress = no_progress,
) -> Table:
    """`trained` are the model's settings; `chosen` are the user's for this file, such as data.sheet."""
    return read_table(source, *_how(encoder, trained, chosen), on_progress)


def read_new_chunks(
    source: Source,
    encoder: Encoder,
    trained: Data,
    chosen: Chosen | None = None,
    on_progress: OnProgress = no_progress,
) -> Iterator[Table]:
    """A series comes whole, because its rows are one another's lags."""
    if encoder.series:
        return iter([read_new(source, encoder, trained, chosen, on_progress)])
    return read_chunks(source, *_how(encoder, trained, chosen), on_progress)


def _how(encoder: Encoder, trained: Data, chosen: Chosen | None) -> tuple[Data, list[str]]:
    # The encoding alone cannot be told from the file. The encoder keeps the decimal mark and date order.
    data = resolve({"data.encoding": trained.encoding} | (chosen or {})).data
    return data, encoder.derivation.file_columns(reading.name for reading in encoder.readings)
