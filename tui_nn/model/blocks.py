"""Rows go through a model in blocks, which bound the memory, share the cores and count the progress."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any, TypeVar

import pandas as pd

from tui_nn.blas import limit_this_thread, one_blas_thread
from tui_nn.progress import OnProgress, counted
from tui_nn.table import Values
from tui_nn.threads import Pool, thread_count

# The most features and outputs in one block, which bounds its memory.
MAX_VALUES = 2**22
# The most multiplications in one block, which bounds the time between two reports of progress.
MAX_PRODUCTS = 2**32
# Up to this many rows are not worth a second block.
MIN_ROWS = 4096
# Up to this many multiplications in a block are not worth more than two blocks.
MIN_PRODUCTS = 2**29
# More blocks than this only cost Python time, unless the bounds above call for them.
ENOUGH_BLOCKS = 8

T = TypeVar("T")


def block_rows(count: int, values: int, products: int) -> int:
    """The rows in each block of `count` rows, when a row takes so many `values` and `products`."""
    worthwhile = max(count // ENOUGH_BLOCKS, MIN_ROWS, MIN_PRODUCTS // products)
    max_rows = min(MAX_VALUES // values, MAX_PRODUCTS // products, worthwhile) + 1
    if count <= min(max_rows, MIN_ROWS):
        return max(count, 1)
    # Blocks come in equal pairs, so that no thread is left to finish alone.
    blocks = 2 * ceil(count / max_rows / 2)
    return ceil(count / blocks)


def in_blocks(function: Callable[[slice], T], count: int, size: int, on_progress: OnProgress) -> list[T]:
    """Call `function` on each slice of `size` rows out of `count`, in threads. Results come in order."""
    blocks = [slice(start, start + size) for start in range(0, count or 1, size)]
    with one_blas_thread(), Pool(thread_count(), limit_this_thread) as threads:
        done = (threads.map if len(blocks) > 1 else map)(function, blocks)
        return [next(done) for _ in counted(blocks, on_progress)]


def slicer(values: Values) -> Callable[[slice], Mapping[str, Any]]:
    """A function that gives a slice of the rows, as plain arrays by column."""
    arrays = {
        str(name): each.values if isinstance(each, pd.Series) else each for name, each in values.items()
    }
    return lambda rows: {name: array[rows] for name, array in arrays.items()}
