"""Targets so far beyond all others that they must be slips, judged by the tail of the training rows."""

from collections.abc import Iterable, Mapping

import numpy as np

from tui_nn.table.cells import Floats, Rows

MIN_ROWS = 15
MAX_WILD = 10
"""More far values than this are a part of the data."""
TAIL_ROWS = 30
MIN_RATIO = 5
"""However short the tail, a wild value lies this many times as far out as the last ordinary one."""
MAX_RATIO = 10_000
"""However long the tail, or however few its rows, a value this many times as far out is wild."""
MAX_TWO_SIDED_RATIO = 1_000
"""The same for tails on both sides, such as those of returns, which are seldom longer than Cauchy's."""
FALSE_ALARMS = 1e-3
"""The chance that the greatest value of a true Pareto tail is called wild is at most about this."""


def wild_rows(target: Floats, samples: Mapping[str, Rows], inputs: Iterable[Floats]) -> Rows:
    """The rows whose target lies outside limits that the training rows set, and that no input explains."""
    train = samples["train"]
    if len(train) < MIN_ROWS:
        return train[:0]
    ranked = np.sort(target[train])
    low, high = -_upper_limit(-ranked[::-1]), _upper_limit(ranked)
    wild = train[:0]
    for rows in samples.values():
        outside = rows[(target[rows] < low) | (target[rows] > high)]
        # Many rows out there mean that the target has moved, which the score must show.
        if len(outside) <= 2 * _max_wild(len(rows)):
            wild = np.union1d(wild, outside)
    if not len(wild):
        return wild
    ordinary = np.setdiff1d(train, wild, assume_unique=True)
    for values in inputs:
        # A giant's targets are large because its inputs are.
        lowest, highest = np.fmin.reduce(values[ordinary]), np.fmax.reduce(values[ordinary])
        wild = wild[~(np.maximum(lowest - values[wild], values[wild] - highest) > highest - lowest)]
    return wild


def _max_wild(rows: int) -> int:
    return min(MAX_WILD, 1 + rows // 50)


def _upper_limit(ranked: Floats) -> float:
    """The limit of the sorted values, once as many of the greatest as lie beyond it are left out."""
    for count in range(_max_wild(len(ranked)), 0, -1):
        if ranked[-count] > (limit := _tail_limit(ranked[:-count])):
            return limit
    return _tail_limit(ranked)


def _tail_limit(ranked: Floats) -> float:
    """A tail may grow from the low end of the values, or, if both sides have one, from their middle."""
    from_low_end = _pareto_limit(ranked, ranked[len(ranked) // 20], MAX_RATIO)
    from_middle = _pareto_limit(ranked, ranked[len(ranked) // 2], MAX_TWO_SIDED_RATIO)
    # Ties may leave too few values above the middle to judge by.
    return from_low_end if np.isinf(from_middle) else max(from_low_end, from_middle)


def _pareto_limit(ranked: Floats, origin: float, max_ratio: float) -> float:
    """How far one more value could lie, if the tail is Pareto's with Hill's estimate of its index."""
    above = len(ranked) - ranked.searchsorted(origin, "right")
    count = min(TAIL_ROWS, int(above) // 2)
    # The tail starts at the next smaller value, so that ties do not make it look short.
    start = ranked[max(0, ranked.searchsorted(ranked[-count]) - 1)]
    if count < 3 or start <= origin:
        return np.inf
    heaviness = np.log((ranked[-count:] - origin) / (start - origin)).mean()
    log_ratio = heaviness * count * (FALSE_ALARMS ** (-1 / count) - 1)
    return float(origin + (ranked[-1] - origin) * max(MIN_RATIO, np.exp(min(log_ratio, np.log(max_ratio)))))
