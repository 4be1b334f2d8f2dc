"""Tables: reading, writing, column kinds, splitting, encoding and lags."""

from tui_nn.table.cells import Kind, Table
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoder import Encoder, Input, Target
from tui_nn.table.features import CategoryInput, DateInput, NumberInput
from tui_nn.table.limits import check_memory
from tui_nn.table.new_rows import read_new, read_new_chunks
from tui_nn.table.prepare import prepare
from tui_nn.table.read import Source, read_chunks, read_table
from tui_nn.table.reading import Reading
from tui_nn.table.scaling import Scale
from tui_nn.table.targets import ClassTarget, NumberTarget
from tui_nn.table.write import whole_file, write_table

__all__ = [
    "CategoryInput",
    "ClassTarget",
    "Dataset",
    "DateInput",
    "Encoder",
    "Input",
    "Kind",
    "NumberInput",
    "NumberTarget",
    "Reading",
    "Scale",
    "Source",
    "Table",
    "Target",
    "check_memory",
    "prepare",
    "read_chunks",
    "read_new",
    "read_new_chunks",
    "read_table",
    "whole_file",
    "write_table",
]
