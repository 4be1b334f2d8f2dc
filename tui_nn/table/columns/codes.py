"""Tell whole numbers that name things, such as shops, from measurements and counts."""

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Rows
from tui_nn.table.columns.names import is_code_name, is_quantity_name
from tui_nn.table.columns.numbers import all_whole

MAX_DISTINCT = 0.8
"""With more different values than this fraction of the rows, a column names rows and not groups of them."""
MIN_LEVELS = 20
"""Fewer levels cannot show that their order means nothing."""
MIN_Z = 6
"""The levels' mean targets must differ by this many standard errors, since many columns are tried."""


def code_reason(name: str, column: Floats, rows: Rows, sample: Rows, outcome: Floats) -> str:
    """Why a number column is a code, or "". `outcome` is the target of `sample`, a part of `rows`."""
    if not all_whole(column[sample[:100]]):
        return ""
    if is_code_name(name):
        values = column[rows][~np.isnan(column[rows])]
        repeats = 2 < len(pd.unique(values)) <= MAX_DISTINCT * len(values)
        return "whole numbers that repeat, named like a code" if repeats and all_whole(values) else ""
    values = column[sample]
    known = ~np.isnan(values)
    values, outcome = values[known], outcome[known]
    levels = np.sort(pd.unique(values))
    if not MIN_LEVELS <= len(levels) <= len(values) / 2 or is_quantity_name(name):
        return ""
    if _look_like_codes(levels) and _order_means_nothing(levels.searchsorted(values), outcome):
        return "whole numbers that each go with their own targets, in no order"
    return ""


def _look_like_codes(levels: Floats) -> bool:
    """Codes are numbered from the start, or are all of one length. Amounts are often round."""
    if levels[0] < 0 or not all_whole(levels) or (levels % 5 == 0).mean() > 0.6:
        return False
    numbered = levels[0] <= 1 and len(levels) >= 0.9 * levels[-1]
    return bool(numbered or len(f"{levels[0]:.0f}") == len(f"{levels[-1]:.0f}") >= 3)


def _order_means_nothing(level: Rows, outcome: Floats) -> bool:
    """Whether the levels' mean outcomes differ, with no trend and no likeness between neighbours."""
    counts = np.bincount(level)
    outcome = outcome - outcome.mean()
    means = np.bincount(level, outcome) / counts
    within = ((outcome - means[level]) ** 2).sum() / (len(level) - len(counts))
    scores = means * np.sqrt(counts)
    between = (scores**2).mean() - within
    error = within * np.sqrt(2 / len(counts) + 2 / (len(level) - len(counts)))
    if between <= MIN_Z * error or between / counts.mean() < 0.05 * within:
        return False
    neighbours = (scores[1:] * scores[:-1]).mean() / between
    trend = np.corrcoef(np.arange(len(counts)), scores)[0, 1] * np.sqrt(len(counts))
    return bool(abs(neighbours) < 0.4 and abs(trend) < 3)
