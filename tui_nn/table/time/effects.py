"""The linear effects of what is known ahead: other inputs, and the time of year in daily or finer data.

They are taken out before a series is smoothed, and put back into its forecast. Otherwise the smoothing would
take each past promotion for noise, and lag behind each summer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Rows, Values
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.levels import level_codes

YEAR_DAYS = 365.2425
HARMONICS = 3
MAX_LEVELS = 16
MAX_TERMS = 60
MIN_ROWS_PER_TERM = 5
MIN_T = 2.5
"""A term is kept only if its slope is this many standard errors from 0."""
MAX_CORRELATION = 0.98


@stored("Effect")
@dataclass(frozen=True)
class Effect:
    """One term of the regression: a number, one `level` of a category, or one `wave` of the year."""

    name: str
    level: str | None = None
    wave: int = 0  # The harmonic: a sine if it is positive, and a cosine if it is negative.
    mean: float = 0.0
    reach: float = np.inf  # The term is cut off this far from its mean, so a wild input has a tame effect.
    slope: float = 0.0

    def term(self, values: Values) -> Floats:
        """The term less its mean. A blank is at the mean."""
        column: Any = values[self.name]
        if self.level is not None:
            term = (level_codes(column, [self.level], blank=1) == 0).astype(np.float64)
        elif self.wave:
            angles = 2 * np.pi * self.wave * as_numbers(column) / YEAR_DAYS
            term = np.sin(angles) if self.wave > 0 else np.cos(angles)
        else:
            term = as_numbers(column)
        return np.nan_to_num(term - self.mean).clip(-self.reach, self.reach)


def total_effect(effects: Sequence[Effect], values: Values) -> Floats | float:
    """The sum of the effects on each row."""
    return sum(effect.slope * effect.term(values) for effect in effects)


def fit_effects(
    frame: pd.DataFrame,
    y: Floats,
    inputs: list[str],
    time: str | None,
    series: Rows,
    periods: Rows,
    season: int,
) -> list[Effect]:
    """The significant effects on `y` of `inputs`, and of the time of year in the column `time`.

    The rows are sorted by series and time. The regression allows for a trend, for each series' own seasonal
    means, and for errors that follow on from one another (Cochrane and Orcutt's method).
    """
    terms = _candidates(frame, inputs, time)[: min(MAX_TERMS, len(frame) // MIN_ROWS_PER_TERM)]
    groups = series * season + periods % season
    freedom = len(frame) - len(np.unique(groups)) - len(terms) - 2
    if not terms or freedom < MIN_ROWS_PER_TERM:
        return []
    columns = pd.DataFrame(np.column_stack([y, periods, *(term.term(frame) for term in terms)]))
    sizes = columns.std().to_numpy() + 1e-200
    centred = (columns - columns.groupby(groups).transform("mean")).to_numpy() / sizes
    errors = centred[:, 0] - centred[:, 1:] @ np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
    follows = np.diff(series) == 0
    correlation = errors[1:][follows] @ errors[:-1][follows] / (errors @ errors + 1e-200)
    whitened = (centred[1:] - np.clip(correlation, 0, MAX_CORRELATION) * centred[:-1])[follows]
    slopes = _significant_slopes(whitened.T @ whitened, freedom)
    return [
        replace(terms[column - 2], slope=float(slope * sizes[0] / sizes[column]))
        for column, slope in slopes.items()
    ]


def _candidates(frame: pd.DataFrame, inputs: list[str], time: str | None) -> list[Effect]:
    terms = []
    for name in inputs:
        if frame[name].dtype.kind == "f":
            terms.append(Effect(name))
        elif isinstance(frame[name].dtype, pd.CategoricalDtype) and frame[name].nunique() <= MAX_LEVELS:
            # The commonest level is the reference.
            terms += [Effect(name, level=str(level)) for level in frame[name].value_counts().index[1:]]
    if time:
        terms += [Effect(time, wave=sign * wave) for wave in range(1, HARMONICS + 1) for sign in (1, -1)]
    centred = []
    for term in terms:
        known = term.term(frame)[frame[term.name].notna().to_numpy()]
        if len(known) and (span := float(np.ptp(known))):
            centred.append(replace(term, mean=float(known.mean()), reach=1.5 * span))
    return centred


def _significant_slopes(products: Floats, freedom: int) -> dict[int, float]:
    """Backward elimination on the columns' inner products. Column 0 is y, and the trend in column 1 stays."""
    kept = list(range(1, len(products)))
    while len(kept) > 1:
        # The small ridge keeps collinear terms from having an inverse of noise.
        inverse = np.linalg.inv(products[np.ix_(kept, kept)] + 1e-6 * freedom * np.eye(len(kept)))
        slopes = inverse @ products[kept, 0]
        variance = max(products[0, 0] - slopes @ products[kept, 0], 1e-12) / freedom
        t = np.abs(slopes[1:]) / np.sqrt(variance * np.diag(inverse)[1:])
        if t.min() >= MIN_T:
            return dict(zip(kept[1:], slopes[1:].tolist(), strict=True))
        del kept[1 + int(t.argmin())]
    return {}
