"""Choose a number target's skip connection, by forward selection among the inputs on the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tui_nn.table import CategoryInput, Input, NumberInput
from tui_nn.table.encoding.skip import LevelEffects, NumberTerm, Skip

MAX_CANDIDATES = 300  # On a wider table, the features that correlate most with the target stand for it.
MIN_ROWS_PER_FEATURE = 3
MIN_EXPLAINED = 0.25  # With less of the target's variance, networks alone are within 15% of a line.
LONG_TAIL = 6  # In interquartile ranges from the median. Squashing has flattened such a value.
REACH = 3  # In training ranges: how far past them the line of a short-tailed input is followed.
MISTYPED = 10  # In training ranges. A short-tailed input that lies so far out is a slip, and tells nothing.
MAX_CURVATURE = 0.02  # The variance of an input's bend, relative to that of its line.


@dataclass(frozen=True)
class _Level:
    """A candidate feature: whether a row has this level."""

    input: CategoryInput
    code: int


def fit_skip(
    inputs: Sequence[Input], values: pd.DataFrame, y: np.ndarray, weights: np.ndarray, logged: bool
) -> Skip | None:
    """The inputs on which `y` depends linearly, or None if they explain little. `y` may be `logged`."""
    candidates, x = _candidates(inputs, values, y, logged)
    selected = _forward_selection(x, y, weights)
    residuals = y - _fitted(x[:, selected], y, weights)
    slopes = _least_squares(x[:, selected], y, weights)[1:]
    # A curved effect is left to the networks: a line through it would go far astray in the tails.
    straight = [
        index
        for index, slope in zip(selected, slopes, strict=True)
        if isinstance(candidates[index], _Level) or not _is_curved(x[:, index], slope, residuals)
    ]
    if not straight:
        return None
    slopes = slopes[np.isin(selected, straight)]
    residuals = y - x[:, straight] @ slopes
    if residuals.var() > (1 - MIN_EXPLAINED) * y.var():
        return None
    intercept = float(np.average(residuals, weights=weights))
    return _as_skip([candidates[index] for index in straight], slopes, intercept, x[:, straight].mean(axis=0))


def out_of_fold_shift(
    skip: Skip, values: pd.DataFrame, residuals: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """How far each row's skip would move had it been fitted without that row's fold, of [folds, rows]."""
    x, weights = skip.features(values), np.ones(len(values))
    shift = np.zeros(len(values))
    fitted_on_all = _fitted(x, residuals, weights)
    for held in folds:
        solution = _least_squares(x[~held], residuals[~held], weights[~held])
        shift[held] = x[held] @ solution[1:] + solution[0] - fitted_on_all[held]
    return shift


def _candidates(
    inputs: Sequence[Input], values: pd.DataFrame, y: np.ndarray, logged: bool
) -> tuple[list[NumberTerm | _Level], np.ndarray]:
    features: list[tuple[NumberTerm | _Level, np.ndarray]] = []
    for part in inputs:
        if category := part.category:
            codes = category.codes(values)
            shown = range(min(len(category.levels), MAX_CANDIDATES))
            features += [(_Level(category, code), codes == code) for code in shown]
        if part.number:
            term = _number_term(part.number, logged)
            features.append((term, term.feature(values)))
    if len(features) > MAX_CANDIDATES:
        centred = y - y.mean()
        features.sort(key=lambda pair: -abs(centred @ pair[1]) / (pair[1].std() or np.inf))
    kept = features[:MAX_CANDIDATES]
    x = np.array([feature for _, feature in kept], float).reshape(len(kept), len(y)).T
    return [candidate for candidate, _ in kept], x


def _number_term(number: NumberInput, target_logged: bool) -> NumberTerm:
    name, fill, low, high = number.name, number.fill, number.low, number.high
    long_tailed = max(high - fill, fill - low) > LONG_TAIL * number.scale.spread
    if target_logged and long_tailed and low > 0:
        return NumberTerm(name, fill, low / 1000, np.inf, logged=True)
    if target_logged:  # A step past the range would be exponentiated.
        return NumberTerm(name, fill, *number.familiar)
    if long_tailed:
        return NumberTerm(name, fill, -np.inf, np.inf)
    span = high - low
    return NumberTerm(name, fill, low - REACH * span, high + REACH * span, max_distance=MISTYPED * span)


def _forward_selection(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> list[int]:
    """Add the feature that explains most of what is left, and keep the set with the lowest BIC."""
    both = np.column_stack([x, y])
    both = (both - np.average(both, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    both /= np.maximum(np.linalg.norm(both, axis=0), 1e-300)
    gram = both.T @ both
    order, criteria = [], [0.0]
    for size in range(1, min(x.shape[1], len(y) // MIN_ROWS_PER_FEATURE) + 1):
        novel = gram.diagonal()[:-1]
        gains = np.where(novel > 1e-10, gram[-1, :-1] ** 2 / np.maximum(novel, 1e-10), 0)
        best = int(gains.argmax())
        if not gains[best] or gram[-1, -1] < 1e-12:
            break
        # This takes the chosen feature out of all the others, and out of the target.
        gram = gram - np.outer(gram[best], gram[best]) / gram[best, best]
        order.append(best)
        criteria.append(len(y) * np.log(max(gram[-1, -1], 1e-12)) + size * np.log(len(y)))
    return order[: np.argmin(criteria)]


def _is_curved(feature: np.ndarray, slope: float, residuals: np.ndarray) -> bool:
    """Whether bends at the feature's quantiles explain more than chance, and enough to matter."""
    knots = np.unique(np.quantile(feature, [0.1, 0.3, 0.5, 0.7, 0.9]))
    basis = np.column_stack([feature, np.maximum(feature[:, None], knots)])
    bend = _fitted(basis, residuals, np.ones(len(feature))).var()
    by_chance = len(knots) * np.log(len(feature)) / len(feature) * residuals.var()
    return bool(bend > max(by_chance, MAX_CURVATURE * slope**2 * feature.var()))


def _as_skip(
    chosen: list[NumberTerm | _Level], slopes: np.ndarray, intercept: float, means: np.ndarray
) -> Skip:
    terms, term_slopes = [], []
    categories: dict[str, LevelEffects] = {}
    for feature, slope, mean in zip(chosen, slopes.tolist(), means, strict=True):
        if isinstance(feature, NumberTerm):
            terms.append(feature)
            term_slopes.append(slope)
        else:
            part = feature.input
            category = categories.setdefault(part.name, LevelEffects(part, np.zeros(len(part.levels) + 1)))
            category.effects[feature.code] = slope
            category.effects[-1] += slope * mean  # An unseen level gets the mean effect.
    return Skip(intercept, terms, term_slopes, list(categories.values()))


def _least_squares(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The intercept, and then the slopes."""
    center = x.mean(axis=0)
    # A level that is absent from a fold is a constant column. An infinite spread gives it no slope.
    spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    design = np.column_stack([np.ones(len(x)), (x - center) / spread])
    root = np.sqrt(weights)
    solution = np.linalg.lstsq(design * root[:, None], y * root, rcond=1e-9)[0]
    slopes = solution[1:] / spread
    return np.append(solution[0] - center @ slopes, slopes)


def _fitted(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    solution = _least_squares(x, y, weights)
    return x @ solution[1:] + solution[0]
