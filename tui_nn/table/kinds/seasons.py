"""Features for a quantity that wraps round, such as the day of the year or the time of day."""

from collections.abc import Sequence

import numpy as np

from tui_nn.table.cells import Floats


def waves(positions: Floats, periods: Sequence[float]) -> Floats:
    """The sine for each period and then the cosine for each, within 0..1. A blank gets 0.5."""
    angles = 2 * np.pi * positions[:, None] / np.array(periods)
    return 0.5 + 0.5 * np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]))


def wave_names(name: str, periods: Sequence[float], unit: str) -> list[str]:
    """A name for each feature that `waves` gives."""
    return [f"{name} ({wave} of {period:g} {unit})" for wave in ("sine", "cosine") for period in periods]
