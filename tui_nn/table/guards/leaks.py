"""Inputs that give a target away, judged on training rows only."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.progress import OnProgress, counted
from tui_nn.table.cells import Floats, Rows
from tui_nn.table.columns.kinds import subsample
from tui_nn.table.guards.copies import MIN_ROWS, PRECISION, is_copy, is_number, rounding_error

MAX_SAMPLE_ROWS = 5000
MAX_PARTS = 100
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
    if len(rows) < MIN_ROWS:
        return {}, []
    sample = subsample(rows, MAX_SAMPLE_ROWS)
    y = actual[sample]
    found, warnings, numbers = {}, [], {}
    for name, values in counted(inputs.items(), on_progress):
        x = values[sample]
        # A lone input that follows the target in other units is a curve to fit.
        rescaled = len(inputs) > 1
        if is_copy(x, y, rescaled) and is_copy(values[rows], actual[rows], rescaled):
            found[name] = f"a copy of the target {target!r}"
            continue
        if is_number(x):
            numbers[name] = x
        if power(x, y) >= SUSPICIOUS_POWER or _follows(x, y) or _separates(x, y):
            warnings.append(
                f"{name!r} alone predicts {target!r} almost perfectly. "
                "If it is not known before the target is, list it in data.ignore."
            )
    while is_number(y) and (signs := _parts(numbers, y)):
        parts = {name: sign * numbers.pop(name) for name, sign in signs.items()}
        listed = ", ".join(parts)
        if _sum_exactly(list(parts.values()), y):
            found |= dict.fromkeys(parts, f"one of the parts that sum to the target {target!r} ({listed})")
        else:
            warnings.append(
                f"Added or subtracted, these inputs almost give {target!r}: {listed}. "
                "If they are not known before the target is, list them in data.ignore."
            )
    warnings += [f"{name!r} is kept by data.keep, but is {found[name]}." for name in found if name in kept]
    return {name: reason for name, reason in found.items() if name not in kept}, warnings


def power(x: Any, y: Any) -> float:
    """How much of the target's variance the input's bins explain, each row predicted by the others: 0..1."""
    bins = _bins(x)
    others = np.bincount(bins)[bins] - 1
    if isinstance(y, pd.Categorical):
        classes = y.codes.astype(np.intp)
        fractions = np.bincount(classes) / len(y)
        _, pair, counts = np.unique(bins * len(fractions) + classes, return_inverse=True, return_counts=True)
        same = counts[pair] - 1
        squares = np.bincount(bins, counts[pair])[bins] - 2 * same - 1
        null = 1 - (fractions**2).sum()
        # The Brier score of the class fractions among the other rows of the bin.
        divisor = np.maximum(others, 1)
        errors = np.where(others, 1 - 2 * same / divisor + squares / divisor**2, null)
    else:
        y = y - y.mean()
        null = y.var()
        errors = (y - (np.bincount(bins, y)[bins] - y) / np.maximum(others, 1)) ** 2
    return float(max(0, 1 - errors.mean() / null)) if null > 0 else 0.0


def _bins(x: Any) -> Rows:
    """A level, or a quantile's bin. Blanks have one of their own."""
    if isinstance(x, pd.Categorical):
        return x.codes.astype(np.intp) + 1
    ranked, count = np.sort(x), int(np.clip(len(x) ** 0.5, 2, 50))
    edges = np.unique(ranked[np.arange(count) * len(x) // count])
    return np.where(pd.isna(x), 0, edges.searchsorted(x, "right"))


def _follows(x: Any, y: Any) -> bool:
    """Whether two numbers lie close to a straight line, which bins would miss in a long tail."""
    if not (is_number(x) and is_number(y)):
        return False
    known = ~np.isnan(x)
    if known.sum() < max(MIN_ROWS, len(x) / 2):
        return False
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    return bool(abs(x @ y) > SUSPICIOUS_POWER**0.5 * np.linalg.norm(x) * np.linalg.norm(y))


def _separates(x: Any, y: Any) -> bool:
    """Whether the classes lie in separate ranges of a number input."""
    if not is_number(x) or is_number(y) or np.isnan(x).mean() > 0.5:
        return False
    order = np.argsort(x)[: np.count_nonzero(~np.isnan(x))]
    changes, counts = np.diff(y.codes[order]) != 0, np.bincount(y.codes[order])
    several = np.count_nonzero(counts > 2) > 1
    return bool(several and changes.sum() < np.count_nonzero(counts) and np.diff(x[order])[changes].all())


def _parts(numbers: dict[str, Floats], y: Floats) -> dict[str, float]:
    """Inputs that, added or taken away, come very close to the target, each with its sign."""
    names = [name for name, x in numbers.items() if np.isnan(x).mean() < 0.2]
    if len(names) < 2:
        return {}
    x = np.stack([numbers[name] for name in names], axis=1)
    centred = np.nan_to_num(x - np.nanmean(x, axis=0))
    correlation = np.abs((y - y.mean()) @ centred) / (np.linalg.norm(centred, axis=0) + 1e-300)
    chosen = np.argsort(-correlation, kind="stable")[: min(MAX_PARTS, len(y) // 3)]
    complete = np.flatnonzero(~np.isnan(x[:, chosen]).any(axis=1))[: 200 + 5 * len(chosen)]
    if len(complete) < max(MIN_ROWS, 2 * len(chosen)):
        return {}
    # A column that repeats others would take a part of their coefficients.
    block = x[np.ix_(complete, chosen)]
    chosen = chosen[np.abs(np.diag(np.linalg.qr(block, "r"))) > 1e-8 * np.linalg.norm(block, axis=0)]
    signs = np.linalg.lstsq(x[np.ix_(complete, chosen)], y[complete])[0].round()
    chosen, signs = chosen[signs != 0], signs[signs != 0]
    if len(signs) < 2 or (np.abs(signs) != 1).any():
        return {}
    errors = np.abs(x[:, chosen] @ signs - y)
    close = (errors[~np.isnan(errors)] <= 0.005 * y.std()).mean() >= 0.99
    return dict(sorted(zip((names[index] for index in chosen), signs, strict=True))) if close else {}


def _sum_exactly(parts: list[Floats], y: Floats) -> bool:
    allowed = sum(rounding_error(values) + PRECISION * np.abs(values) for values in (*parts, y))
    return not (np.abs(np.sum(parts, axis=0) - y) > allowed).any()
