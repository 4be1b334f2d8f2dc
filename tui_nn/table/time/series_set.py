"""One or more time series that a model forecasts directly, any number of steps ahead.

Each row is predicted from an origin, which is an earlier row of its series. The number of steps between
them is an input, so one ensemble serves every step, and no forecast is fed back as a lag.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from math import ceil
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import take

from tui_nn.progress import OnProgress, counted, no_progress
from tui_nn.records import stored
from tui_nn.table.cells import Floats, Mask, Rows, Table, with_columns
from tui_nn.table.columns.reading import Reading, unparsed_mask_name
from tui_nn.table.time.calendar import Calendar
from tui_nn.table.time.effects import total_effect
from tui_nn.table.time.features import SEASONS_BACK, SIMPLE_FORECASTS, describe, naive_forecasts
from tui_nn.table.time.history import History
from tui_nn.table.time.remainder import BASE_PARTS, Remainder, derived_name

STEPS = "(steps ahead)"
PERIODS_KNOWN = "(periods known)"
STRETCH = "(stretch)"
"""Numbers the stretches of one horizon in each series. Errors within a stretch are not independent."""
MIN_WINDOW = 120
BLOCK_CELLS = 200_000
"""Windows are smoothed in blocks of this size, which stay in the processor's cache."""


@stored("SeriesSet")
@dataclass(frozen=True)
class SeriesSet:
    """How a table's rows form series, how their inputs are derived, and the latest rows of each."""

    name: str  # The time column.
    keys: list[str]  # The columns that tell the series apart. With none, there is one series.
    remainders: list[Remainder]  # One for each target.
    others: list[str]  # The inputs that vary within a series, and so have to be known ahead.
    compared: list[str]  # The number inputs that are also given as a change from their recent mean.
    lags: int
    season: int  # In periods; 1 when there is none.
    horizon: int  # The most steps ahead that training and the test scores cover.
    calendar: Calendar
    # The last rows of each series as Parquet, and which of them are test rows.
    recent: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint8))
    tested: Mask = field(default_factory=lambda: np.empty(0, bool))

    @property
    def targets(self) -> list[str]:
        """The names of the targets."""
        return [remainder.target for remainder in self.remainders]

    @property
    def window(self) -> int:
        """How many periods before its origin a forecast reads: whole seasons, and enough for every lag."""
        seasons = ceil(max(MIN_WINDOW, self.lags) / self.season)
        return self.season * max(seasons, SEASONS_BACK + 1)

    @cached_property
    def past(self) -> History:
        """The last rows of the training table."""
        return self.history(pd.read_parquet(BytesIO(self.recent.tobytes())))

    def outcome_columns(self) -> list[str]:
        """The columns besides the targets that these are encoded from."""
        return list(dict.fromkeys(column for remainder in self.remainders for column in remainder.columns))

    def history(self, frame: pd.DataFrame) -> History:
        """These rows as series, with each blank input taking its latest earlier value."""
        history = History(frame, self.keys, self.name, self.targets, self.calendar)
        inputs = [str(name) for name in frame if name not in (self.name, *self.keys, *self.targets)]
        history.fill_forward(inputs)
        return history

    def extended(self, new: pd.DataFrame) -> tuple[History, Rows]:
        """The training table's last rows together with `new`, and where each new row lies among them."""
        past = self.past.frame
        both = pd.concat(
            [past, new.reindex(columns=past.columns.intersection(new.columns))], ignore_index=True
        )
        history = self.history(both.astype(dict.fromkeys(past.select_dtypes("category"), "category")))
        return history, np.argsort(history.order)[len(past) :]

    def continued(self, new: dict[str, Any], readings: Sequence[Reading], table: Table) -> dict[str, Any]:
        """New rows' inputs. Each row is predicted from the last labelled row before it, new or stored."""
        dated = np.flatnonzero(~pd.isna(new[self.name]))
        history, rows = self.extended(pd.DataFrame(new).take(dated))
        columns = self.columns(history, rows, history.origins(1)[rows])
        back = np.full(len(table), -1)
        back[dated] = np.arange(len(dated))
        columns = {name: take(column, back, allow_fill=True) for name, column in columns.items()}
        stale = {
            unparsed_mask_name(derived_name(name, "lag 1")): columns[STEPS] != 1 for name in self.targets
        }
        return {name: column for name, column in columns.items() if name not in self.targets} | stale

    def columns(
        self, history: History, rows: Rows, origins: Rows, on_progress: OnProgress = no_progress
    ) -> dict[str, Any]:
        """The values of `rows`, with all that is derived at their origins. That is NaN for the origin -1."""
        columns = {str(name): column.values[rows] for name, column in history.frame.items()}
        has_origin = origins >= 0
        steps = np.where(has_origin, history.positions[rows] - history.positions[origins], np.nan)
        stretches = history.starts[rows] + history.periods[rows] // self.horizon
        periods_known = np.where(has_origin, np.minimum(history.periods[origins] + 1, self.window), np.nan)
        columns |= {STEPS: steps, STRETCH: stretches, PERIODS_KNOWN: periods_known}
        columns |= self.changes(history, columns, origins)
        for remainder in self.remainders:
            derived = self._derived(history, remainder, origins, steps, on_progress)
            for method in ("theta", "damped trend"):  # As baselines, they are in the target's own units.
                whole = derived[method] + derived["size"] * total_effect(remainder.effects, columns)
                derived[method] = np.exp(whole) if remainder.logged else whole
            columns |= {derived_name(remainder.target, part): column for part, column in derived.items()}
        return columns

    def changes(self, history: History, inputs: Mapping[str, Any], origins: Rows) -> dict[str, np.ndarray]:
        """How far those of these inputs that are `compared` lie from their recent means at the origins."""
        changes = {}
        for name in (name for name in self.compared if name in inputs):
            usual = history.running_mean(history.frame[name].to_numpy(), 2 * self.horizon)
            changes[derived_name(name, "change")] = np.where(
                origins >= 0, inputs[name] - usual[origins], np.nan
            )
        return changes

    def input_parts(self, remainder: Remainder) -> list[str]:
        """The last parts of the names of the inputs that are derived from a target's past."""
        nothing, window = np.empty(0, np.intp), np.ones((self.window, 1))
        return list(describe(window, nothing, nothing, self.season, self.lags, remainder).inputs)

    def without_lags(self, values: pd.DataFrame) -> pd.DataFrame:
        """The values without the inputs from the targets' past, which only encoding needs. They are large."""
        names = [
            derived_name(each.target, part) for each in self.remainders for part in self.input_parts(each)
        ]
        return values.drop(columns=names)

    def sizes(self, history: History, remainder: Remainder) -> Floats:
        """What the effects are multiples of at each row: among several series, each one's recent size."""
        if remainder.logged or not (self.keys and remainder.effects):
            return np.ones(len(history))
        return history.running_mean(history.frame[remainder.target].abs().to_numpy(), self.window)

    def smoothed_line(self, history: History, remainder: Remainder) -> Floats:
        """What is smoothed, at each position: the target or its logarithm, less the effects."""
        values = history.frame[remainder.target].to_numpy()
        if remainder.logged:
            values = np.log(np.maximum(values, 1e-300))
        return history.line(
            values - self.sizes(history, remainder) * total_effect(remainder.effects, history.frame)
        )

    def _derived(
        self, history: History, remainder: Remainder, origins: Rows, steps: Floats, on_progress: OnProgress
    ) -> dict[str, np.ndarray]:
        line = history.line(history.frame[remainder.target].to_numpy())
        smoothed = self.smoothed_line(history, remainder)
        derived: dict[str, np.ndarray] = {
            part: np.full(len(origins), np.nan, np.float32) for part in self.input_parts(remainder)
        }
        derived |= {part: np.full(len(origins), np.nan) for part in (*SIMPLE_FORECASTS, *BASE_PARTS)}
        derived["size"] = self.sizes(history, remainder)[origins]
        derived["MASE scale"] = np.where(
            origins >= 0, self.mase_scales(history, remainder.target)[origins], np.nan
        )
        # Rows with the same origin share one window.
        order = np.argsort(origins, kind="stable")[np.count_nonzero(origins < 0) :]
        distinct, window_of_row = np.unique(origins[order], return_inverse=True)
        size = max(1, BLOCK_CELLS // self.window)
        for start in counted(range(0, len(distinct), size), on_progress):
            block = slice(*window_of_row.searchsorted([start, start + size]))
            rows, which, ends = order[block], window_of_row[block] - start, distinct[start : start + size]
            ahead = steps[rows].astype(np.intp)
            windows = history.windows(smoothed, ends, self.window)
            found = describe(windows, which, ahead, self.season, self.lags, remainder)
            last_seasons = history.windows(line, ends, SEASONS_BACK * self.season)
            naive = naive_forecasts(last_seasons, which, ahead, self.season)
            for part, column in (naive | found.forecasts | found.inputs).items():
                derived[part][rows] = column
        return derived

    def mase_scales(self, history: History, target: str) -> np.ndarray:
        """The mean error of seasonal naive up to each row; of naive, in the first season. NaN if that is 0.

        The stored rows bring their own, since the rows before them are gone.
        """
        line = history.line(history.frame[target].to_numpy())
        seasonal, plain = (
            history.running_mean(history.seasonal_changes(line, lag)) for lag in (self.season, 1)
        )
        scales = np.where(seasonal > 0, seasonal, np.where(plain > 0, plain, np.nan))
        kept = history.frame.get(derived_name(target, "MASE scale"))
        return scales if kept is None else np.where(kept.isna(), scales, kept)

    def keeping(self, history: History, tested: Mask) -> Self:
        """This, with the last rows of each series. They include the test rows, for later backtests."""
        kept = history.positions > history.positions[history.last_before(tested)] - self.window
        scales = {derived_name(name, "MASE scale"): self.mase_scales(history, name) for name in self.targets}
        frame = with_columns(history.frame, scales)[kept]
        return replace(
            self, recent=np.frombuffer(frame.to_parquet(index=False), np.uint8), tested=tested[kept]
        )
