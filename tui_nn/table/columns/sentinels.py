"""Find missing codes that nobody declared, such as -999."""

import re
from itertools import takewhile
from typing import Any

import numpy as np

from tui_nn.table.cells import Floats

_NINES = re.compile(r"-?(9+[6-9]|9{2,}\.9+|7{3,}|8{3,})|-([789]|77|88|9\.99+|999\.25|32768)|32767|65535")
# A total loss is -100 percent, so that is no code.
_ROUND = re.compile(r"-(?!100$)[1-9]00+")
MAX_CODES = 4
MIN_GAP = 2
"""A code lies this many times the other values' range away from them. A top-coded value lies nearer."""
MIN_STEPS = 5
"""A negative code lies this many of the usual steps below a column that is otherwise never negative."""
MIN_DISTINCT = 10
"""Among fewer different values, a round number is just one more of them."""
MAX_ROUND_TARGETS = 1 / 3
"""A round negative target in more of the rows may be a lost stake."""


def find_sentinels(values: Floats, *, is_target: bool) -> list[float]:
    """The values at either end that are written like missing codes and stand apart from the rest."""
    ends = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not any(map(_looks_coded, ends)):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low = list(takewhile(lambda value: value < 0 and _looks_coded(value), distinct[:MAX_CODES]))
    high = list(takewhile(lambda value: value > 0 and _looks_coded(value), distinct[::-1][:MAX_CODES]))
    rest = distinct[len(low) : len(distinct) - len(high)]
    if len(rest) < 2:
        return []
    # A true 98 or -1 may lie between the rest and a code.
    near = MIN_GAP * np.ptp(rest)
    span = distinct[(distinct >= rest[0] - near) & (distinct <= rest[-1] + near)]
    codes = []
    for value in (*low, *high):
        count = counts[distinct.searchsorted(value)]
        far = max(span[0] - value, value - span[-1]) > MIN_GAP * np.ptp(span)
        step = np.median(np.diff(rest[:MIN_DISTINCT]))
        wrong_sign = value < 0 <= rest[0] and count > 1 and low[-1] < rest[0] - MIN_STEPS * step
        if value == -1:
            found = rest[0] >= MIN_STEPS and wrong_sign
        elif _ROUND.fullmatch(_written(value)):
            common = is_target and count > MAX_ROUND_TARGETS * counts.sum()
            found = count > 2 and len(rest) > MIN_DISTINCT and (far or (wrong_sign and not common))
        else:
            found = (far or wrong_sign) and not (value > 0 and _is_price_list(rest))
        if found:
            codes.append(float(value))
    return codes


def differ_in_outcome(values: Floats, codes: list[float], outcome: Any) -> bool:
    """Whether the codes and the blanks go with different outcomes, which one blank flag would hide."""
    groups = [outcome[rows] for rows in (np.isnan(values), *(values == code for code in codes)) if rows.any()]
    pooled = np.concatenate(groups)
    chi_square = sum(len(group) * (group.mean() - pooled.mean()) ** 2 for group in groups)
    return len(groups) > 1 and bool(chi_square > (10 + 2 * len(groups)) * pooled.var() > 0)


def _looks_coded(value: float) -> bool:
    text = _written(value)
    return value == -1 or bool(_NINES.fullmatch(text) or _ROUND.fullmatch(text))


def _written(value: float) -> str:
    """Seven digits hide the error of a fraction that was stored in single precision."""
    return f"{value:.0f}" if float(value).is_integer() else f"{value:.7g}"


def _is_price_list(values: Floats) -> bool:
    return bool(np.mean([_written(value).endswith("9") for value in values[-20:]]) > 0.5)
