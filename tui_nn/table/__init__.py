"""Tables: reading, writing, column kinds, splitting, encoding and lags."""

from tui_nn.table.cells import Table, Values, distinct_names, printable
from tui_nn.table.columns.dates import write_dates
from tui_nn.table.columns.numbers import BLANKS
from tui_nn.table.columns.reading import Reading, read_columns
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoding.encoder import Encoder
from tui_nn.table.encoding.lags import LagInput
from tui_nn.table.encoding.targets import ClassTarget, NumberTarget, Target
from tui_nn.table.formats.suffixes import TABLE_SUFFIXES
from tui_nn.table.kinds import KINDS, kind_settings
from tui_nn.table.kinds.base import Input
from tui_nn.table.kinds.category import CategoryInput
from tui_nn.table.kinds.date import DateInput
from tui_nn.table.kinds.number import NumberInput
from tui_nn.table.limits import check_memory
from tui_nn.table.new_rows import new_totals, read_new, read_new_chunks
from tui_nn.table.preparing.prepare import prepare, read_dataset
from tui_nn.table.preparing.profile import Column, profile
from tui_nn.table.read import Source, read_table, source_files
from tui_nn.table.search import matching_rows, sort_keys
from tui_nn.table.splitting.splitter import fold_count
from tui_nn.table.time.drift import Level
from tui_nn.table.time.remainder import Remainder
from tui_nn.table.time.series import Series
from tui_nn.table.time.series_set import SeriesSet
from tui_nn.table.write import write_table

__all__ = [
    "BLANKS",
    "KINDS",
    "TABLE_SUFFIXES",
    "CategoryInput",
    "ClassTarget",
    "Column",
    "Dataset",
    "DateInput",
    "Encoder",
    "Input",
    "LagInput",
    "Level",
    "NumberInput",
    "NumberTarget",
    "Reading",
    "Remainder",
    "Series",
    "SeriesSet",
    "Source",
    "Table",
    "Target",
    "Values",
    "check_memory",
    "distinct_names",
    "fold_count",
    "kind_settings",
    "matching_rows",
    "new_totals",
    "prepare",
    "printable",
    "profile",
    "read_columns",
    "read_dataset",
    "read_new",
    "read_new_chunks",
    "read_table",
    "sort_keys",
    "source_files",
    "write_dates",
    "write_table",
]
