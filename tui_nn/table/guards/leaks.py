"""Inputs that give a target away, judged on training rows only."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Rows
from tui_nn.table.columns.kinds import spread
from tui_nn.table.progress import OnProgress, counted

SAMPLE = 5000
FEWEST_ROWS = 12
"""In fewer rows, two columns may agree by chance."""
MOST_PARTS = 100
SUSPICIOUS_POWER = 0.97


def leaks(
    inputs: Mapping[str, Any],
    target: str,
    actual: Any,
    rows: Rows,
    kept: Collection[str],
    on_progress: OnProgress,
) -> tuple[dict[str, str], list[str]]:
    """The inputs to set aside, with reasons, and warnings about those that are kept or merely suspicious."""
    if len(rows) < FEWEST_ROWS:
        return {}, []
    sample = spread(rows, SAMPLE)
    y = actual[sample]
    found, warnings, numbers = {}, [], {}
    for name, values in counted(inputs.items(), on_progress):
        x = values[sample]
        # A lone input that follows the target in other units is a curve to fit.
        rescaled = len(inputs) > 1
        if _is_copy(x, y, rescaled) and _is_copy(values[rows], actual[rows], rescaled):
            found[name] = f"a copy of the target {target!r}"
            continue
        if _is_number(x):
            numbers[name] = x
        if power(x, y) >= SUSPICIOUS_POWER or _separates(x, y):
            warnings.append(
                f"{name!r} alone predicts {target!r} almost perfectly. "
                "If it is not known before the target is, list it in data.ignore."
            )
    while _is_number(y) and (parts := _parts(numbers, y)):
        for name in parts:
            found[name] = f"one of the parts that sum to the target {target!r} ({', '.join(parts)})"
            del numbers[name]
    warnings += [f"{name!r} is kept by data.keep, but is {found[name]}." for name in found if name in kept]
    return {name: reason for name, reason in found.items() if name not in kept}, warnings


def power(x: Any, y: Any) -> float:
    """How much of the target's variance the input's bins explain, each row predicted by the others: 0..1."""
    bins = _bins(x)
    others = np.bincount(bins)[bins] - 1
    if isinstance(y, pd.Categorical):
        classes = y.codes.astype(np.intp)
        shares = np.bincount(classes) / len(y)
        _, pair, counts = np.unique(bins * len(shares) + classes, return_inverse=True, return_counts=True)
        same = counts[pair] - 1
        squares = np.bincount(bins, counts[pair])[bins] - 2 * same - 1
        null = 1 - (shares**2).sum()
        errors = np.where(
            others, 1 - 2 * same / np.maximum(others, 1) + squares / np.maximum(others, 1) ** 2, null
        )
    else:
        y = y - y.mean()
        null = y.var()
        errors = (y - (np.bincount(bins, y)[bins] - y) / np.maximum(others, 1)) ** 2
    return float(max(0, 1 - errors.mean() / null)) if null > 0 else 0.0


def _is_number(values: Any) -> bool:
    return not isinstance(values, pd.Categorical) and values.dtype.kind == "f"


def _bins(x: Any) -> Rows:
    """A level, or a quantile's bin. Blanks have one of their own."""
    if isinstance(x, pd.Categorical):
        return x.codes.astype(np.intp) + 1
    ranked, count = np.sort(x), int(np.clip(len(x) ** 0.5, 2, 50))
    edges = np.unique(ranked[np.arange(count) * len(x) // count])
    return np.where(pd.isna(x), 0, edges.searchsorted(x, "right"))


def _is_copy(x: Any, y: Any, rescaled: bool) -> bool:
    known = ~pd.isna(x)
    x, y = x[known], y[known]
    if len(x) < FEWEST_ROWS:
        return False
    if _is_number(x) and _is_number(y):
        if not np.ptp(x) or not np.ptp(y):
            return False
        correlation = abs(np.corrcoef(x, y)[0, 1])
        if not rescaled or correlation < 0.2:
            return bool((x == y).all())
        if correlation > 1 - 1e-6 or (x == y)[y != np.median(y)].mean() >= 0.95:
            return True
        return _same_order(x[:50], y[:50]) and _same_order(x, y)
    return _one_to_one(pd.factorize(x)[0], pd.factorize(y)[0])


def _same_order(x: Floats, y: Floats) -> bool:
    """A copy in another scale, such as a logarithm, keeps the order and nearly all the distinctions."""
    rises = (np.diff(y[np.lexsort((y, x))]) >= 0).all()
    falls = (np.diff(y[np.lexsort((-y, x))]) <= 0).all()
    return bool(rises or falls) and 0.9 <= len(np.unique(x)) / len(np.unique(y)) <= 1 / 0.9


def _one_to_one(x: Rows, y: Rows) -> bool:
    """Whether each value of y goes with a value of x of its own, but for one row in a hundred."""
    levels = y.max() + 1
    if not 2 <= levels <= len(y) / 2 or x.max() >= 2 * levels:
        return False
    pairs, counts = np.unique(x * levels + y, return_counts=True)
    usual = pairs[counts >= 0.99 * np.bincount(y)[pairs % levels]]
    return len(np.unique(usual // levels)) == levels


def _separates(x: Any, y: Any) -> bool:
    """Whether each class has a stretch of a number input to itself."""
    if not _is_number(x) or _is_number(y) or np.isnan(x).mean() > 0.5:
        return False
    order = np.argsort(x)[: np.count_nonzero(~np.isnan(x))]
    changes, counts = np.diff(y.codes[order]) != 0, np.bincount(y.codes[order])
    several = np.count_nonzero(counts > 2) > 1
    return bool(several and changes.sum() < np.count_nonzero(counts) and np.diff(x[order])[changes].all())


def _parts(numbers: dict[str, Floats], y: Floats) -> list[str]:
    """Inputs that, added or taken away, give the target to within rounding."""
    names = [name for name, x in numbers.items() if np.isnan(x).mean() < 0.2]
    if len(names) < 2:
        return []
    x = np.stack([numbers[name] for name in names], axis=1)
    centred = np.nan_to_num(x - np.nanmean(x, axis=0))
    likeness = np.abs((y - y.mean()) @ centred) / (np.linalg.norm(centred, axis=0) + 1e-300)
    chosen = np.argsort(-likeness, kind="stable")[: min(MOST_PARTS, len(y) // 3)]
    whole = np.flatnonzero(~np.isnan(x[:, chosen]).any(axis=1))[: 200 + 5 * len(chosen)]
    if len(whole) < max(FEWEST_ROWS, 2 * len(chosen)):
        return []
    # A column that repeats others would take a share of their coefficients.
    block = x[np.ix_(whole, chosen)]
    chosen = chosen[np.abs(np.diag(np.linalg.qr(block, "r"))) > 1e-8 * np.linalg.norm(block, axis=0)]
    signs = np.linalg.lstsq(x[np.ix_(whole, chosen)], y[whole])[0].round()
    chosen, signs = chosen[signs != 0], signs[signs != 0]
    if len(signs) < 2 or (np.abs(signs) != 1).any():
        return []
    misses = np.abs(x[:, chosen] @ signs - y)
    exact = (misses[~np.isnan(misses)] <= 0.005 * y.std()).mean() >= 0.99
    return sorted(names[place] for place in chosen) if exact else []
