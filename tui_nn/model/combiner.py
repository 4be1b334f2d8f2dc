"""From the members' outputs to one prediction for each target."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tui_nn.engine.associative import AssociativeMemory
from tui_nn.engine.data import Head
from tui_nn.engine.voting import Vote, vote
from tui_nn.model.forecast_intervals import ForecastIntervals
from tui_nn.model.intervals import Intervals
from tui_nn.model.predictions import ClassPredictions, NumberPredictions, Predictions, decide
from tui_nn.records import stored
from tui_nn.table import ClassTarget, Encoder, NumberTarget, Values

MIN_PROBABILITY = 1e-7
VOTE_TIE_BREAK = 1e-6  # This much of its probability is added to the votes for a class.


@stored("Combiner")
@dataclass(frozen=True)
class Combiner:
    """How outputs are averaged or voted on, then corrected, calibrated and given intervals."""

    weights: np.ndarray  # Of each member. They sum to 1.
    decision: str = "mean"
    costs: dict[str, float] = field(default_factory=dict)
    memory: AssociativeMemory | None = None
    # For classes, the power that calibrates probabilities. For a number learnt as a logarithm, the
    # factor that turns the median, which is what comes back from it, into the mean.
    calibration: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, Intervals | ForecastIntervals] = field(default_factory=dict)
    # The weight, from 0 to 1, of what the networks add to a skip connection or to a series' base forecast.
    shrinkage: dict[str, float] = field(default_factory=dict)

    def mean(self, outputs: np.ndarray) -> np.ndarray:
        """The weighted mean [rows, outputs] of [members, rows, outputs], summed in a fixed order."""
        mean = np.zeros(outputs.shape[1:], np.float32, "F")
        for weight, output in zip(self.weights.astype(np.float32), outputs, strict=True):
            mean += weight * output
        return mean

    def combined(
        self,
        encoder: Encoder,
        values: Values,
        x: np.ndarray,
        outputs: np.ndarray,
        leave_out: np.ndarray | None = None,
    ) -> Predictions:
        """Predictions from the members' outputs. `leave_out` is each row's position in the memory, or −1."""
        correction = self.memory.correction(outputs, leave_out) if self.memory else None
        return self.predictions(encoder, values, x, outputs, self.mean(outputs), correction)

    def predictions(
        self,
        encoder: Encoder,
        values: Values,
        x: np.ndarray,
        outputs: np.ndarray,
        mean: np.ndarray,
        correction: np.ndarray | None,
    ) -> Predictions:
        """Predictions from the `outputs` of the members that vote, and from their weighted `mean`."""
        predictions: Predictions = {}
        mean = mean if correction is None else mean + correction
        for target, head in zip(encoder.targets, heads(encoder), strict=True):
            if isinstance(target, NumberTarget):
                predictions[target.name] = self._numbers(target, values, x, mean[:, head.start])
            else:
                own = np.s_[..., head.columns]
                shift = None if correction is None else correction[own]
                predictions[target.name] = self._classes(target, outputs[own], mean[own], shift)
        return predictions

    def support(self, probabilities: np.ndarray, votes: Vote) -> np.ndarray:
        """The evidence for each class, [rows, classes], before costs: the probabilities, or the votes."""
        return probabilities if self.decision == "mean" else votes.votes + VOTE_TIE_BREAK * probabilities

    def decided(self, classes: list[str], probabilities: np.ndarray, votes: Vote) -> np.ndarray:
        """Each row's predicted class."""
        if self.decision == "vote" and not self.costs:
            return votes.mv
        return decide(self.support(probabilities, votes), classes, self.costs)

    def _numbers(
        self, target: NumberTarget, values: Values, x: np.ndarray, mean: np.ndarray
    ) -> NumberPredictions:
        decoded = target.decode(mean * self.shrinkage.get(target.name, 1.0), values)
        predicted = (decoded * self.calibration.get(target.name, 1.0)).clip(*target.bounds)
        if intervals := self.intervals.get(target.name):
            low, high = intervals.around(x, predicted, values)
            return NumberPredictions(predicted, low.clip(*target.bounds), high.clip(*target.bounds))
        return NumberPredictions(predicted, *np.full((2, len(x)), np.nan))

    def _classes(
        self, target: ClassTarget, outputs: np.ndarray, mean: np.ndarray, correction: np.ndarray | None
    ) -> ClassPredictions:
        calibrated = probabilities(mean, self.calibration.get(target.name, 1.0))
        uncorrected = None if correction is None else vote(outputs)
        final = vote(outputs if correction is None else outputs + correction)
        predicted = self.decided(target.classes, calibrated, final)
        return ClassPredictions(target.classes, calibrated, predicted, final, uncorrected)


def probabilities(mean: np.ndarray, power: float) -> np.ndarray:
    """Outputs [rows, classes], raised to `power` and scaled to sum to 1."""
    scaled = np.maximum(mean.astype(float, "F"), MIN_PROBABILITY) ** power
    return scaled / scaled.sum(axis=1, keepdims=True)


def heads(encoder: Encoder) -> tuple[Head, ...]:
    """Where each target lies among a member's outputs."""
    return tuple(
        Head(start, end, isinstance(target, ClassTarget))
        for target, (start, end) in zip(encoder.targets, pairwise(encoder.target_edges), strict=True)
    )
