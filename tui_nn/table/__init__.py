"""Tables: reading, writing, column kinds, splitting, encoding and lags."""

from tui_nn.table.cells import Table, Values, distinct_names, printable
from tui_nn.table.columns.dates import write_dates
from tui_nn.table.columns.numbers import BLANKS
from tui_nn.table.columns.reading import Reading, read_columns
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoding.encoder import Encoder
from tui_nn.table.encoding.features import CategoryInput, DateInput, Input, NumberInput
from tui_nn.table.encoding.targets import ClassTarget, NumberTarget, Target
from tui_nn.table.limits import check_memory
from tui_nn.table.new_rows import read_new, read_new_chunks
from tui_nn.table.prepare import prepare, read_dataset
from tui_nn.table.profile import Column, profile
from tui_nn.table.progress import OnProgress, counted, in_turn, stretch, unwatched
from tui_nn.table.read import Source, read_table
from tui_nn.table.samples.dealer import fold_count
from tui_nn.table.search import matching_rows, sort_keys
from tui_nn.table.time.drift import Level
from tui_nn.table.time.series import Series
from tui_nn.table.whole import whole_file
from tui_nn.table.write import write_table

__all__ = [
    "BLANKS",
    "CategoryInput",
    "ClassTarget",
    "Column",
    "Dataset",
    "DateInput",
    "Encoder",
    "Input",
    "Level",
    "NumberInput",
    "NumberTarget",
    "OnProgress",
    "Reading",
    "Series",
    "Source",
    "Table",
    "Target",
    "Values",
    "check_memory",
    "counted",
    "distinct_names",
    "fold_count",
    "in_turn",
    "matching_rows",
    "prepare",
    "printable",
    "profile",
    "read_columns",
    "read_dataset",
    "read_new",
    "read_new_chunks",
    "read_table",
    "sort_keys",
    "stretch",
    "unwatched",
    "whole_file",
    "write_dates",
    "write_table",
]
