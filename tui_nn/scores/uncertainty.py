"""How far a score could move on another sample of rows: half the width of its 95% interval."""

import numpy as np

Z = 1.96


def of_mean(values: np.ndarray) -> float | None:
    return float(Z * values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else None


def of_share(share: float, rows: int) -> float:
    """Agresti and Coull's interval, which does not shrink to nothing when no row is missed."""
    padded_rows = rows + Z**2
    padded = (share * rows + Z**2 / 2) / padded_rows
    return float(Z * np.sqrt(padded * (1 - padded) / padded_rows))


def of_auc(area: float, positives: int, negatives: int) -> float:
    """Hanley and McNeil's formula. The area is drawn towards ½, so that a perfect one is not certain."""
    area += (0.5 - area) / (min(positives, negatives) + 1)
    variance = (
        area * (1 - area)
        + (positives - 1) * (area / (2 - area) - area**2)
        + (negatives - 1) * (2 * area**2 / (1 + area) - area**2)
    ) / (positives * negatives)
    return float(Z * np.sqrt(variance))


def clearly_lower(losses: np.ndarray, rival: np.ndarray) -> bool | None:
    """Whether the mean loss is under a rival's by more than chance, comparing them row by row."""
    lead = rival.astype(float) - losses
    margin = of_mean(lead)
    return None if margin is None else bool(lead.mean() > margin)
