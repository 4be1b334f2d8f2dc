"""How far a score could move on another sample: half the width of its 95% interval.

`units` gives each row's subject as an integer. Subjects are then taken to be independent, and rows are not.
"""

import numpy as np

from tui_nn.scores.curves import fraction_below

Z = 1.96
MIN_SUBJECTS_FOR_NORMAL = 30  # From here Student's t is within 5% of Z, and not worth importing scipy for.


def of_mean(values: np.ndarray, units: np.ndarray | None = None) -> float | None:
    """The margin of a mean, from the cluster-robust standard error. None for one row or subject."""
    totals = totals_by_unit(values - values.mean(), units) if len(values) else values
    if len(totals) < 2:
        return None
    quantile = Z
    if units is not None and len(totals) < MIN_SUBJECTS_FOR_NORMAL:
        from scipy.special import stdtrit

        quantile = stdtrit(len(totals) - 1, 0.975)
    return float(quantile * totals.std(ddof=1) * np.sqrt(len(totals)) / len(values))


def of_fraction(flags: np.ndarray, units: np.ndarray | None = None) -> float | None:
    """The margin of the fraction of rows flagged: Agresti and Coull's, which is above 0 even if none is."""
    fraction, rows = float(flags.mean()), float(len(flags))
    if units is not None:
        margin = of_mean(flags, units)
        if margin is None:
            return None
        if margin > 0:
            # This many independent rows would give the same margin.
            rows = min(rows, Z**2 * fraction * (1 - fraction) / margin**2)
        else:
            rows = len(np.unique(units))
    padded_rows = rows + Z**2
    padded = (fraction * rows + Z**2 / 2) / padded_rows
    return float(Z * np.sqrt(padded * (1 - padded) / padded_rows))


def of_auc(
    area: float, positive: np.ndarray, probability: np.ndarray, units: np.ndarray | None = None
) -> float | None:
    """The margin of an AUC: Hanley and McNeil's, or DeLong's over subjects where that is wider."""
    positives, negatives = int(positive.sum()), int((~positive).sum())
    # The area is drawn towards ½, so that a perfect one is not certain.
    shrunk = area + (0.5 - area) / (min(positives, negatives) + 1)
    variance = (
        shrunk * (1 - shrunk)
        + (positives - 1) * (shrunk / (2 - shrunk) - shrunk**2)
        + (negatives - 1) * (2 * shrunk**2 / (1 + shrunk) - shrunk**2)
    ) / (positives * negatives)
    margin = float(Z * np.sqrt(variance))
    if units is None:
        return margin

    inside, rest = probability[positive], probability[~positive]
    influence = np.empty(len(positive))
    influence[positive] = (fraction_below(inside, rest) - area) / positive.mean()
    influence[~positive] = (1 - fraction_below(rest, inside) - area) / (~positive).mean()
    by_subject = of_mean(influence, units)
    return None if by_subject is None else max(margin, by_subject)


def totals_by_unit(values: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    """The sum of each subject's values. Without `units`, each row is its own subject."""
    return values if units is None else np.bincount(np.unique(units, return_inverse=True)[1], values)
