"""Whether a model is better or worse than a baseline by more than chance: a paired permutation test.

If two models are alike, each row's lead is as likely to have had the other sign. The test flips signs at
random, and counts how often the total lead is as great as the real one. A t-test would fail on long tails,
where one huge lead raises the standard error as much as the mean.
"""

import numpy as np

from tui_nn.scores.uncertainty import totals_by_unit

SIGNIFICANCE = 0.025  # On each side, to match the scores' 95% intervals.
PERMUTATIONS = 4000
MAX_FLIPPED = 100  # The smaller leads beyond these add up to a nearly normal sum, which is drawn at once.


def compare(
    name: str, losses: np.ndarray, baseline_losses: np.ndarray, units: np.ndarray | None = None
) -> dict[str, bool | None]:
    """The scores `beats_NAME` and `worse_than_NAME`, from each row's loss. None for one row or subject."""
    leads = totals_by_unit(baseline_losses.astype(float) - losses, units)
    better = worse = None
    if len(leads) > 1:
        # Flipping some leads leaves the total as great or greater just when their sum is not above 0.
        flipped = _random_subset_sums(leads[leads != 0])
        better = bool(leads.sum() > 0 and np.mean(flipped <= 0) < SIGNIFICANCE)
        worse = bool(leads.sum() < 0 and np.mean(flipped >= 0) < SIGNIFICANCE)
    return {f"beats_{name}": better, f"worse_than_{name}": worse}


def _random_subset_sums(leads: np.ndarray) -> np.ndarray:
    """Sums of random subsets, each lead being in with probability ½. The same leads give the same sums."""
    rng = np.random.default_rng(0)
    largest, rest = np.split(leads[np.argsort(-np.abs(leads))], [MAX_FLIPPED])
    chosen = rng.integers(0, 2, (PERMUTATIONS, len(largest)), dtype=bool)
    return chosen @ largest + rng.normal(rest.sum() / 2, np.linalg.norm(rest) / 2, PERMUTATIONS)
