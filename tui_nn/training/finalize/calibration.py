"""Calibrate the combined outputs on the validation rows, and fit the intervals there."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tui_nn.model.combiner import Combiner, probabilities
from tui_nn.model.extrapolation import Extrapolation
from tui_nn.model.forecast_intervals import ForecastIntervals
from tui_nn.model.intervals import Intervals
from tui_nn.settings import Settings
from tui_nn.table import NumberTarget, Remainder
from tui_nn.table.time.series_set import STRETCH
from tui_nn.table.time.weighting import significant_weight
from tui_nn.training.finalize.validation_rows import ValidationRows

Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From probabilities and one-hot classes, both [rows, classes], to each row's loss."""

INVERSE_TEMPERATURES = 2 ** np.linspace(-1, 1, 21)
MAX_PROBABILITIES = 2**19  # More would take longer, and choose no other temperature.
MIN_SHRINKAGE = 0.01
MIN_STRETCHES = 10  # In a shorter series, the networks' gain out of fold does not last into the future.
MAX_EFFECT_ROWS = 5000  # Enough to tell how much each input matters.
LATEST_FRACTION = 0.2  # In time order, the last fold's fraction. It is predicted from the past alone.


def calibrated(combiner: Combiner, validation: ValidationRows, settings: Settings) -> Combiner:
    """The combiner with each class target's temperature, and each number's shrinkage and smearing factor."""
    if not len(validation):
        return combiner
    calibration, shrinkage = {}, {}
    mean, y, weights = validation.corrected_mean, validation.y, validation.weights
    for target, head in zip(validation.data.encoder.targets, validation.data.rows.heads, strict=True):
        if isinstance(target, NumberTarget):
            outputs = mean[:, head.start]
            # A correction cancels the errors of the whole outputs, so those cannot be shrunk.
            if target.skip and validation.correction is None:
                residuals = y[:, head.start] - validation.skip_shift[:, head.start]
                shrinkage[target.name] = _shrinkage(outputs, residuals, weights)
                outputs = outputs * shrinkage[target.name]
            can_shrink = validation.correction is None and not target.scale.center
            if isinstance(target.level, Remainder) and can_shrink:
                stretches = validation.values[STRETCH].to_numpy()
                weight = significant_weight(outputs.astype(float), y[:, head.start], stretches, MIN_STRETCHES)
                shrinkage[target.name] = max(weight, MIN_SHRINKAGE)
            elif target.logged:
                calibration[target.name] = _smearing_factor(target, outputs, validation)
        elif settings.ensemble.calibrate and settings.model == "mlp":
            # A search's ensemble can be right on nearly all rows. The Brier score would then sharpen it
            # until each of its rare errors is a confident one.
            loss = _log_losses if settings.searches else _brier_scores
            own = np.s_[:, head.columns]
            calibration[target.name] = inverse_temperature(mean[own], y[own], weights, loss)
    return replace(combiner, calibration=calibration, shrinkage=shrinkage)


def with_intervals(combiner: Combiner, validation: ValidationRows, level: float) -> Combiner:
    """The combiner with intervals for each number target that has validation rows enough."""
    encoder = validation.data.encoder
    targets = [target for target in encoder.targets if isinstance(target, NumberTarget)]
    if not (targets and len(validation)):
        # A forecast always has an interval. With no validation rows, it comes from the prior alone.
        remainders = [target.level for target in targets if isinstance(target.level, Remainder)]
        priors = {each.target: ForecastIntervals.fit(each, np.empty(0), {}, level) for each in remainders}
        return replace(combiner, intervals={**priors})
    predictions, latest = validation.predictions(combiner), _latest_rows(validation)
    sample = slice(None, None, len(validation) // MAX_EFFECT_ROWS + 1)
    x = _without_time(validation)
    intervals: dict[str, Intervals | ForecastIntervals] = {}
    for target in targets:
        predicted, actual = predictions[target.name].predicted, target.actual(validation.values)
        relative = bool(target.logged and (target.level or target.skip))
        if isinstance(target.level, Remainder):
            intervals[target.name] = ForecastIntervals.fit(target.level, predicted, validation.values, level)
        elif fitted := Intervals.fit(x, predicted, actual, level, relative, latest):
            extrapolation = Extrapolation.fit(encoder, target, validation.values[sample], predicted[sample])
            intervals[target.name] = replace(fitted, extrapolation=extrapolation)
    return replace(combiner, intervals=intervals)


def inverse_temperature(mean: np.ndarray, y: np.ndarray, weights: np.ndarray, loss: Loss) -> float:
    """The power of the probabilities [rows, classes] that has the lowest loss."""
    sample = slice(None, None, y.size // MAX_PROBABILITIES + 1)

    def total_loss(power: float) -> float:
        return float(weights[sample] @ loss(probabilities(mean[sample], power), y[sample]))

    return float(min(INVERSE_TEMPERATURES, key=total_loss))


def _brier_scores(predicted: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.square(predicted - y).sum(axis=1)


def _log_losses(predicted: np.ndarray, y: np.ndarray) -> np.ndarray:
    return -(y * np.log(predicted)).sum(axis=1)


def _shrinkage(outputs: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> float:
    """The least-squares weight of the networks' outputs. Where the truth is linear, they are only noise."""
    sum_of_squares = weights @ np.square(outputs, dtype=float)
    if not sum_of_squares:
        return 1.0
    return float(np.clip(weights @ (outputs * residuals) / sum_of_squares, MIN_SHRINKAGE, 1))


def _smearing_factor(target: NumberTarget, outputs: np.ndarray, validation: ValidationRows) -> float:
    """A mean of logarithms decodes to about the median. This factor makes it the mean."""
    predicted = validation.weights @ target.decode(outputs, validation.values)
    actual = validation.weights @ target.actual(validation.values)
    return float(actual / predicted) if predicted > 0 else 1.0


def _latest_rows(validation: ValidationRows) -> np.ndarray | None:
    splitter = validation.data.dataset.splitter
    if not splitter.in_order:
        return None
    times = splitter.units[validation.positions]
    return times >= np.quantile(times, 1 - LATEST_FRACTION)


def _without_time(validation: ValidationRows) -> np.ndarray:
    """The features that predict an error's size. Dates are zeroed, as small recent errors may not last."""
    encoder, dataset = validation.data.encoder, validation.data.dataset
    if not dataset.splitter.in_order or dataset.series:
        return validation.x
    x = validation.x.copy()
    for part, start, end in zip(encoder.inputs, encoder.edges, encoder.edges[1:], strict=False):
        if part.kind == "date":
            x[:, start:end] = 0
    return x
