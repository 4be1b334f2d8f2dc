"""Rows go through a model in blocks, which bound the memory, share the cores and count the progress."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any, TypeVar

import pandas as pd

from tui_nn.blas import limit_this_thread, one_blas_thread
from tui_nn.engine.mlp.ensemble import BLOCK
from tui_nn.progress import OnProgress, counted
from tui_nn.table import Values
from tui_nn.threads import Pool, thread_count

MAX_VALUES, MAX_PRODUCTS = 2**22, 2**32  # bound the memory and the time that a block takes
FEW_ROWS, FEW_PRODUCTS = 4096, 2**29  # not worth a second block, and a third

T = TypeVar("T")


def block_rows(count: int, values: int, products: int) -> int:
    """Large, since each block costs Python time. A row takes so many `values` and `products`."""
    worthwhile = max(count // 8, FEW_ROWS, FEW_PRODUCTS // products)
    most = min(MAX_VALUES // values, MAX_PRODUCTS // products, worthwhile) + 1
    # Blocks come in equal pairs, so that no thread is left to finish alone.
    blocks = 2 * ceil(count / most / 2) if count > min(most, FEW_ROWS) else 1
    return (count // blocks // BLOCK + 1) * BLOCK


def in_blocks(function: Callable[[slice], T], count: int, size: int, on_progress: OnProgress) -> list[T]:
    blocks = [slice(start, start + size) for start in range(0, count or 1, size)]
    with one_blas_thread(), Pool(thread_count(), limit_this_thread) as threads:
        done = (threads.map if len(blocks) > 1 else map)(function, blocks)
        return [next(done) for _ in counted(blocks, on_progress)]


def slicer(values: Values) -> Callable[[slice], Mapping[str, Any]]:
    """Gives some rows of the values, as plain arrays."""
    arrays = {
        str(name): each.values if isinstance(each, pd.Series) else each for name, each in values.items()
    }
    return lambda rows: {name: array[rows] for name, array in arrays.items()}
