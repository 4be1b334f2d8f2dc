"""One row's prediction and votes, as lines for a panel."""

from collections.abc import Iterator

import numpy as np

from tui_nn.charts import bar
from tui_nn.engine.voting import MIN_MEMBERS, Vote
from tui_nn.model import ClassPredictions, NumberPredictions
from tui_nn.reporting.formatting import figure, percent
from tui_nn.reporting.scores import MV95_NOTE, MV95_TOO_FEW
from tui_nn.ui.widgets.facts import GAP, Fact, aside, section
from tui_nn.ui.widgets.lines import Line, fit

NAME_WIDTH = 10
BAR_WIDTH = 10
SCALE_WIDTH = 28


def prediction_facts(
    predictions: NumberPredictions | ClassPredictions, position: int, max_classes: int = 8
) -> Iterator[Fact]:
    """A row's predicted number with its interval, or its predicted class with the likeliest classes."""
    if isinstance(predictions, NumberPredictions):
        yield Fact("Predicted", figure(predictions.predicted[position]))
        low, high = predictions.low[position], predictions.high[position]
        if np.isfinite(low):
            yield Fact("Interval", f"{figure(low)} to {figure(high)}")
        return
    yield Fact("Predicted", predictions.classes[predictions.predicted[position]])
    probabilities, votes = predictions.probabilities[position], predictions.vote.votes[position]
    by_votes_then_probability = np.lexsort([-probabilities, -votes])
    for rank, code in enumerate(by_votes_then_probability[:max_classes]):
        if rank < 2 or votes[code] or probabilities[code] >= 0.001:
            colour = "magenta" if code == predictions.predicted[position] else "dim"
            pieces = [
                (fit(predictions.classes[code], NAME_WIDTH) + " ", ""),
                (bar(probabilities[code], BAR_WIDTH), colour),
            ]
            yield Fact(value=percent(probabilities[code]), style="bold", pieces=pieces)


def interval_facts(predictions: NumberPredictions, position: int, actual: float) -> Iterator[Fact]:
    """A scale that shows where the actual value lies beside the prediction and its interval."""
    values = np.array(
        [predictions.low[position], predictions.high[position], predictions.predicted[position], actual]
    )
    if not np.isfinite(values).all() or not np.ptp(values):
        return
    low, high, predicted, at_actual = np.rint((values - values.min()) / np.ptp(values) * (SCALE_WIDTH - 1))
    colour = "green" if values[0] <= actual <= values[1] else "red"
    scale: Line = [("━", "yellow") if low <= cell <= high else ("·", "faint") for cell in range(SCALE_WIDTH)]
    scale[int(predicted)] = ("○", "bold magenta")
    scale[int(at_actual)] = ("●", f"bold {colour}")
    legend = [("●", colour), (" actual  ", "dim"), ("○", "magenta"), (" predicted", "dim")]
    yield from (GAP, Fact(pieces=scale), Fact(pieces=legend))


def vote_facts(predictions: ClassPredictions, position: int) -> Iterator[Fact]:
    """A row's majority vote (MV), its vote at 95% confidence (MV95), and the sign test's p-value."""

    def verdicts(vote: Vote, kind: str = "") -> Iterator[Fact]:
        yield Fact(f"MV{kind}", predictions.classes[vote.mv[position]])
        yield Fact(f"MV95{kind}", [*predictions.classes, "undetermined"][vote.mv95[position]])
        yield Fact(f"Sign test's p-value{kind}", figure(vote.p_value[position]))

    votes = predictions.vote.votes[position]
    yield from (GAP, section("Votes"))
    for code in np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]:
        yield Fact(predictions.classes[code], f"{votes[code]} of {votes.sum()}")
    yield from verdicts(predictions.vote)
    if predictions.uncorrected:
        yield from verdicts(predictions.uncorrected, ", uncorrected")
    yield aside(MV95_NOTE if votes.sum() >= MIN_MEMBERS else MV95_TOO_FEW)
