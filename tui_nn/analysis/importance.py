"""Permutation importance: how much the squared error rises when one input's values are shuffled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tui_nn.analysis.wording import Section, percent
from tui_nn.model import Model, Numbers
from tui_nn.scores.uncertainty import of_mean

MOST_ROWS, MOST_SHUFFLES = 3000, 12  # Fewer rows are shuffled more often.
MOST_GROUPS, MOST_SPLITS = 128, 96  # These keep the work in proportion to a wide table, not to its square.


@dataclass(frozen=True)
class Importance:
    shares: dict[str, float]  # Falling, and summing to 1.
    sample: str
    rows: int

    def section(self) -> Section:
        grid = [["input", "share"], *([name, percent(share)] for name, share in self.shares.items())]
        remarks = [
            f"Shares of the rise in error when an input is shuffled among {self.rows:,} {self.sample} rows.",
            "This shows what the model uses, which need not be a cause.",
        ]
        return Section("Importance", grid, remarks)


def importance(
    model: Model, values: pd.DataFrame, sample: str, rows: np.ndarray, on_progress: Callable[[float], None]
) -> Importance:
    random = np.random.default_rng(model.settings.seed)
    rows = random.permutation(rows)[:MOST_ROWS]
    shuffles = min(MOST_ROWS // len(rows), MOST_SHUFFLES)
    repeated = values.take(np.tile(rows, shuffles))
    donors = np.concatenate([np.roll(rows, shift) for shift in range(1, shuffles + 1)])
    unshuffled = _errors(model, repeated)

    names = tuple(part.name for part in model.encoder.inputs)
    groups = [names[start::MOST_GROUPS] for start in range(min(len(names), MOST_GROUPS))]
    splits = min(len(names) - len(groups), MOST_SPLITS)
    steps = iter(np.linspace(0, 1, len(groups) + 2 * splits, endpoint=False).tolist())

    def rise(group: tuple[str, ...]) -> float:
        on_progress(next(steps))
        shuffled = repeated.copy(deep=False)
        for name in group:
            shuffled[name] = values[name].array.take(donors)
        by_row = (_errors(model, shuffled) - unshuffled).reshape(shuffles, -1).mean(axis=0)
        mean, margin = float(by_row.mean()), of_mean(by_row) or 0
        # A rise that chance could explain is discounted, or noise would get a share of every small table.
        return mean / (1 + (margin / mean) ** 2) if mean > 0 else 0

    # Very many inputs are shuffled in groups, and the group that matters most is halved again and again.
    rises = {group: rise(group) for group in groups}
    for _ in range(splits):
        group = max((group for group in rises if len(group) > 1), key=rises.__getitem__)
        del rises[group]
        rises |= {half: rise(half) for half in (group[::2], group[1::2])}

    total = sum(rises.values())
    shares = {
        name: rises[group] / len(group) / total if total else 1 / len(names)
        for group in rises
        for name in group
    }
    return Importance(dict(sorted(shares.items(), key=lambda item: -item[1])), sample, len(rows))


def _errors(model: Model, values: pd.DataFrame) -> np.ndarray:
    """Each row's squared error, of the value or the probabilities, relative to each target's variance."""
    estimates, total = model.estimate(values), np.zeros(len(values))
    for target in model.encoder.targets:
        actual: np.ndarray = target.actual(values)[:, None]
        estimate = estimates[target.name]
        if isinstance(estimate, Numbers):
            predicted = estimate.predicted[:, None]
        else:
            actual, predicted = actual == np.arange(target.width), estimate.probabilities
        total += np.square(actual - predicted).sum(axis=1) / (actual.var(axis=0).sum() or 1)
    return total
