"""Whether new rows differ from the training rows, in each input and in the predictions.

A column has moved if the change is both large and more than chance, counting every column that was tested.
"""

from dataclasses import dataclass, field
from math import exp
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model import Model
from tui_nn.model.summary import OTHER, Distribution
from tui_nn.progress import OnProgress
from tui_nn.reporting.formatting import Section, figure, percent
from tui_nn.settings import Chosen
from tui_nn.table import Source, Table, read_new_chunks, write_dates

SIGNIFICANCE = 0.01
MIN_DISTANCE = 0.05  # In a large file, smaller changes are real but harmless.
CLEAR_DISTANCE = 0.15  # From here `predict` speaks up unasked.
MIN_ROWS = 20  # With fewer, the tests' approximations fail.
MIN_EXPECTED_COUNT = 5  # The chi-squared test pools the levels that are rarer.


@dataclass(frozen=True)
class Shift:
    """One column's histogram in training, beside the new rows' counts in the same bins."""

    before: Distribution
    counts: np.ndarray

    @property
    def distance(self) -> float:
        """The most that the share of rows has changed in any one range, set of levels, or in the blanks."""
        change = self.counts / self.counts.sum() - self.before.counts / max(self.before.counts.sum(), 1)
        if self.before.cuts is None:
            return float(np.abs(change).sum() / 2)
        return float(max(np.ptp(np.append(0, change[:-1].cumsum())), abs(change[-1])))

    def is_significant(self, level: float) -> bool:
        """Levels take a chi-squared test. Numbers take Kolmogorov's and Kuiper's, and one for the blanks."""
        old, new = self.before.counts, self.counts
        if self.before.cuts is None:
            return _chi_squared(old, new) < level
        blanks = _chi_squared(np.array([old[:-1].sum(), old[-1]]), np.array([new[:-1].sum(), new[-1]]))
        return min(blanks, *_distribution_tests(old[:-1], new[:-1])) < level / 3

    def describe(self) -> str:
        """The plainest sign of the change, such as "above 31: 50% → 72%"."""
        before, after = self.before.counts / max(self.before.counts.sum(), 1), self.counts / self.counts.sum()
        if self.before.cuts is None:
            most = int(np.abs(after - before).round(9).argmax())
            return f"{[*self.before.levels, OTHER, 'blank'][most]} {before[most]:.0%} → {after[most]:.0%}"
        if abs(after[-1] - before[-1]) > self.distance / 2 or not (before[:-1].any() and after[:-1].any()):
            return f"blank {before[-1]:.0%} → {after[-1]:.0%}"
        if not len(self.before.cuts):
            return ""
        gaps = after[:-2].cumsum() / after[:-1].sum() - before[:-2].cumsum() / before[:-1].sum()
        cut = int(np.abs(gaps).argmax())
        point = self.before.cuts[cut : cut + 1]
        text = (
            write_dates(point.astype("M8[us]").astype("M8[D]"))[0]
            if self.before.is_date
            else _short(point[0])
        )
        return f"above {text}: {before[cut + 1 : -1].sum():.0%} → {after[cut + 1 : -1].sum():.0%}"


@dataclass
class Drift:
    """New rows beside a model's training rows. Rows are added a part of the file at a time."""

    model: Model
    rows: int = 0
    inputs: dict[str, Shift] = field(default_factory=dict)
    predictions: dict[str, Shift] = field(default_factory=dict)  # By target.

    def add(self, table: Table, predictions: pd.DataFrame) -> None:
        """Count more rows. `predictions` are their `predict_text`."""
        predictor = self.model.predictors[-1]
        summary, values = predictor.training_summary(), predictor.read(table)
        is_case = predictions[f"{predictor.encoder.targets[0].name}_predicted"].notna().to_numpy()
        values, predictions = values[is_case], predictions[is_case]  # A row of totals has no prediction.
        self.rows += len(values)
        for name, distribution in summary.inputs.items():
            _count(self.inputs, name, distribution, values[name])
        for name, distribution in summary.predictions.items():
            _count(self.predictions, name, distribution, predictions[f"{name}_predicted"])

    @property
    def expected(self) -> list[str]:
        """The inputs that later rows are bound to differ in, such as the time. They are no drift."""
        subjects = [self.model.subject] if self.model.subject else []
        return [*self.model.training_summary().moving, *subjects]

    def drifted(self, min_distance: float = MIN_DISTANCE) -> list[str]:
        """The inputs that moved, most first."""
        tested = {name: shift for name, shift in self.inputs.items() if name not in self.expected}
        return self._moved(tested, min_distance)

    def moved_predictions(self) -> list[str]:
        """The targets whose predictions moved."""
        return self._moved(self.predictions, MIN_DISTANCE)

    def warning(self) -> str:
        """One line if the rows have clearly moved, or else ""."""
        names = self.drifted(CLEAR_DISTANCE)
        if not names:
            return ""
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        return f"These rows have drifted from the training rows in {', '.join(names[:3])}{more}."

    def content(self) -> dict[str, Any]:
        """What `drift --json` prints."""

        def described(shifts: dict[str, Shift], moved: list[str]) -> dict[str, Any]:
            names = sorted(shifts, key=lambda name: (name not in moved, -shifts[name].distance))
            return {
                name: {
                    "moved": name in moved,
                    "distance": shifts[name].distance,
                    "change": shifts[name].describe(),
                }
                for name in names
            }

        drifted = self.drifted()
        return {
            "rows": self.rows,
            "drifted": drifted,
            "expected": self.expected,
            "inputs": described(self.inputs, drifted),
            "predictions": described(self.predictions, self.moved_predictions()),
        }

    def _moved(self, shifts: dict[str, Shift], min_distance: float) -> list[str]:
        if self.rows < MIN_ROWS:
            return []
        large = [name for name, shift in shifts.items() if shift.distance >= min_distance]
        moved = [name for name in large if shifts[name].is_significant(SIGNIFICANCE / len(shifts))]
        return sorted(moved, key=lambda name: -shifts[name].distance)


def measure_drift(
    model: Model, source: Source, reading: Chosen | None, on_progress: OnProgress
) -> dict[str, Any]:
    """Read a table a part at a time, and return its `Drift.content`. `reading` says how to read it."""
    drift = Drift(model)
    for table in read_new_chunks(
        source, model.predictors[-1].encoder, model.settings.data, reading, on_progress
    ):
        drift.add(table, model.predict_text(table))
    return drift.content()


def drift_verdict(content: dict[str, Any]) -> str:
    """The result in a sentence."""
    if content["rows"] < MIN_ROWS:
        return f"It takes {MIN_ROWS} rows to tell drift, and there are {content['rows']}."
    if not content["drifted"]:
        return f"No input has moved in these {content['rows']:,} rows."
    return f"Moved in these {content['rows']:,} rows: {', '.join(content['drifted'])}."


def drift_section(content: dict[str, Any]) -> Section:
    """`Drift.content` as text."""
    lines = {f"predicted {name}": line for name, line in content["predictions"].items()} | content["inputs"]
    grid = [["column", "", "distance", "training → new"]]
    for name, line in lines.items():
        verdict = "moved" if line["moved"] else "expected" if name in content["expected"] else ""
        grid.append([name, verdict, percent(line["distance"]), line["change"]])
    remark = "Distance is the most that the share of rows has changed in any range or set of levels."
    return Section(drift_verdict(content), grid, [remark])


def _count(shifts: dict[str, Shift], name: str, before: Distribution, column: "pd.Series[Any]") -> None:
    earlier = shifts[name].counts if name in shifts else 0
    shifts[name] = Shift(before, before.count(column) + earlier)


def _short(number: float) -> str:
    return f"{number:,.0f}" if number == round(number) and abs(number) < 1e12 else figure(number, 3)


def _distribution_tests(old: np.ndarray, new: np.ndarray) -> tuple[float, float]:
    """The p-values of Kolmogorov's test, which sees a shift best, and Kuiper's, which sees a spread."""
    if not (old.any() and new.any()):
        return 1, 1
    gaps = new.cumsum() / new.sum() - old.cumsum() / old.sum()
    size = 1 / (1 / old.sum() + 1 / new.sum())
    kolmogorov, kuiper = size * np.abs(gaps).max() ** 2, max(size * np.ptp(gaps) ** 2, 1)
    return 2 * exp(-2 * kolmogorov), 2 * (4 * kuiper - 1) * exp(-2 * kuiper)


def _chi_squared(old: np.ndarray, new: np.ndarray) -> float:
    """The p-value of two samples' counts having one distribution, by the likelihood-ratio test."""
    from scipy.special import chdtrc, xlogy

    counts = np.array([old, new], float)
    rare = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < MIN_EXPECTED_COUNT
    counts = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2 or not counts.any(axis=1).all():
        return 1
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, 2 * xlogy(counts, counts / expected).sum()))
