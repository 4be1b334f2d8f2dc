"""One row's prediction and votes, as lines for a panel."""

from collections.abc import Iterator

import numpy as np

from tui_nn.engine.voting import MIN_MEMBERS, Vote
from tui_nn.model import ClassPredictions, NumberPredictions
from tui_nn.reporting.formatting import figure, percent
from tui_nn.reporting.scores import MV95_NOTE, MV95_TOO_FEW
from tui_nn.ui.widgets.facts import GAP, Fact, aside, heading


def prediction_facts(
    estimate: NumberPredictions | ClassPredictions, position: int, max_classes: int = 8
) -> Iterator[Fact]:
    """A row's predicted number with its interval, or its predicted class with the likeliest classes."""
    if isinstance(estimate, NumberPredictions):
        yield Fact("Predicted", figure(estimate.predicted[position]))
        low, high = estimate.low[position], estimate.high[position]
        if np.isfinite(low):
            yield Fact("Interval", f"{figure(low)} to {figure(high)}")
        return
    yield Fact("Predicted", estimate.classes[estimate.predicted[position]])
    probabilities, votes = estimate.probabilities[position], estimate.vote.votes[position]
    by_votes_then_probability = np.lexsort([-probabilities, -votes])
    for rank, code in enumerate(by_votes_then_probability[:max_classes]):
        if rank < 2 or votes[code] or probabilities[code] >= 0.001:
            yield Fact(f"  {estimate.classes[code]}", f"{percent(probabilities[code])}, {votes[code]} votes")


def vote_facts(estimate: ClassPredictions, position: int) -> Iterator[Fact]:
    """A row's majority vote (MV), its vote at 95% confidence (MV95), and the sign test's p-value."""

    def verdicts(vote: Vote, kind: str = "") -> Iterator[Fact]:
        yield Fact(f"MV{kind}", estimate.classes[vote.mv[position]])
        yield Fact(f"MV95{kind}", [*estimate.classes, "undetermined"][vote.mv95[position]])
        yield Fact(f"Sign test's p-value{kind}", figure(vote.p_value[position]))

    yield from (GAP, heading("Votes"), *verdicts(estimate.vote))
    if estimate.uncorrected:
        yield from verdicts(estimate.uncorrected, ", uncorrected")
    yield aside(MV95_NOTE if estimate.vote.votes[position].sum() >= MIN_MEMBERS else MV95_TOO_FEW)
