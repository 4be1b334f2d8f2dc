"""Read rows for a trained model, from a file that may be saved in another form than its training table."""

from collections.abc import Iterator

from tui_nn.settings import Chosen, Data, resolve
from tui_nn.table.cells import Table, join
from tui_nn.table.encoding.encoder import Encoder
from tui_nn.table.read import Source, read_chunks


def read_new(source: Source, encoder: Encoder, trained: Data, chosen: Chosen | None = None) -> Table:
    """`trained` are the model's settings; `chosen` are the user's for this file, such as data.sheet."""
    return join(list(read_new_chunks(source, encoder, trained, chosen)))


def read_new_chunks(
    source: Source, encoder: Encoder, trained: Data, chosen: Chosen | None = None
) -> Iterator[Table]:
    # The encoding alone cannot be told from the file. The encoder keeps the decimal mark and date order.
    data = resolve({"data.encoding": trained.encoding} | (chosen or {})).data
    parts = read_chunks(source, data, [reading.name for reading in encoder.readings])
    return iter([join(list(parts))]) if encoder.series else parts
