"""Compare models on the same rows, which none of them learnt."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.model import ClassPredictions, Model, NumberPredictions
from tui_nn.model.predictions import class_costs
from tui_nn.model.scoring import labelled
from tui_nn.progress import OnProgress, in_turn
from tui_nn.reporting.formatting import NOTHING, Section, figure, percent
from tui_nn.scores.classes import MIN_PROBABILITY
from tui_nn.scores.comparison import compare
from tui_nn.scores.curves import auc, fraction_below
from tui_nn.scores.uncertainty import of_mean
from tui_nn.settings import InputError
from tui_nn.table import Table

MIN_ROWS = 2
MAX_LISTED_ROWS = 10
FAR_APART = 0.5  # Numbers disagree if they differ by this fraction of the best model's RMS error.
LABELS = {"rms": "RMS", "mae": "MAE", "cost": "cost", "log_loss": "log loss", "error": "error", "auc": "AUC"}

Score = tuple[float, np.ndarray]
"""A score, and each row's influence on it. The score varies between samples as their mean does."""


@dataclass(frozen=True)
class Comparison:
    """The predictions of several models, by run number, for one target on `rows` of `table`."""

    table: Table
    rows: np.ndarray
    target: str
    actual: np.ndarray  # Numbers, or the names of classes.
    predictions: dict[int, NumberPredictions | ClassPredictions]
    judged_by: str  # The score that decides which is better.
    costs: dict[str, float]
    units: np.ndarray | None  # Each row's subject, if rows are not independent.
    warnings: list[str]

    @classmethod
    def of(
        cls,
        models: Mapping[int, Model],
        table: Table,
        candidates: np.ndarray,
        on_progress: OnProgress,
        target: str | None = None,
        strangers: list[int] | None = None,
        units: np.ndarray | None = None,
    ) -> Self:
        """Compare on the labelled rows among `candidates`.

        The `strangers`, by default all, are the models that may have learnt some of those rows. They are
        known by the models' fingerprints, and left out.
        """
        if len(models) < 2:
            raise InputError("Name two or more different runs to compare.")
        first = next(iter(models.values())).target(target)
        kinds = {model.target(first.name).kind for model in models.values()}
        if len(kinds) > 1:
            raise InputError(f"One run takes {first.name!r} as a number and another as classes.")
        values = {number: model.read(table) for number, model in models.items()}
        usable, warnings = np.ones(len(candidates), bool), []
        for number, model in models.items():
            usable &= labelled(model, values[number])[candidates]
            if strangers is None or number in strangers:
                usable &= ~model.encoder.seen(model.fingerprint, values[number].take(candidates))
                if not len(model.fingerprint):
                    warnings.append(f"Model {number} is from a file, and cannot recognise its training rows.")
        if usable.sum() < MIN_ROWS:
            raise InputError("There are no rows that none of these runs learnt. Give a new labelled file.")
        rows = candidates[usable]
        predictions = {
            number: model.predict_values(values[number].take(rows), on_progress=step)[first.name]
            for (number, model), step in in_turn(models.items(), on_progress)
        }
        actual = next(iter(values.values()))[first.name].take(rows).to_numpy()
        stated = [model.combiner.costs for model in models.values() if model.combiner.costs]
        costs = stated[-1] if stated and first.kind != "number" else {}
        return cls(
            table=table,
            rows=rows,
            target=first.name,
            actual=actual,
            predictions=predictions,
            judged_by="rms" if first.kind == "number" else _class_score(list(models.values()), costs),
            costs=costs,
            units=None if units is None else units[rows],
            warnings=warnings,
        )

    @cached_property
    def predicted(self) -> dict[int, np.ndarray]:
        """Each run's numbers, or the names of its classes."""
        return {
            number: np.take(own.classes, own.predicted)
            if isinstance(own, ClassPredictions)
            else own.predicted
            for number, own in self.predictions.items()
        }

    @cached_property
    def scores(self) -> dict[int, dict[str, Score]]:
        """Each run's scores by name."""
        return {number: self._scores(number) for number in self.predictions}

    @property
    def leader(self) -> int:
        """The run with the best score, whether or not by chance."""
        return min(self.scores, key=lambda number: self.scores[number][self.judged_by][0])

    @property
    def better(self) -> int | None:
        """The leader, if it beats every other run by more than chance."""
        losses = {number: self._losses(number) for number in self.scores}
        others = [own for number, own in losses.items() if number != self.leader]
        wins = [compare("other", losses[self.leader], own, self.units)["beats_other"] for own in others]
        return self.leader if all(wins) else None

    @cached_property
    def disagreements(self) -> np.ndarray:
        """Positions in `rows` where the runs' classes differ, or their numbers lie far apart, most first."""
        predicted = np.array(list(self.predicted.values()))
        if self.judged_by != "rms":
            return np.flatnonzero((predicted != predicted[0]).any(axis=0))
        spread = np.ptp(predicted, axis=0)
        order = np.argsort(-spread, kind="stable")
        return order[spread[order] > FAR_APART * self.scores[self.leader]["rms"][0]]

    def content(self) -> dict[str, Any]:
        """What `compare --json` prints. Differences are from the first run, and rows count from 1."""
        first = next(iter(self.scores.values()))
        runs = []
        for number, own in self.scores.items():
            shared = own.keys() & first.keys() if own is not first else ()
            differences = {
                key: {
                    "difference": score - first[key][0],
                    "uncertainty": of_mean(influence - first[key][1], self.units),
                }
                for key, (score, influence) in own.items()
                if key in shared
            }
            runs.append(
                {"run": number, "scores": {key: own[key][0] for key in own}, "differences": differences}
            )
        return {
            "target": self.target,
            "rows": len(self.rows),
            "judged_by": self.judged_by,
            "better": self.better,
            "runs": runs,
            "disagreements": (self.rows[self.disagreements] + 1).tolist(),
            "warnings": self.warnings,
        }

    def verdict(self) -> str:
        """The result in a sentence."""
        basis = f"{LABELS[self.judged_by]} on {len(self.rows):,} rows that none learnt"
        if self.better is not None:
            return f"Run {self.better} is better, by {basis}."
        if len({own[self.judged_by][0] for own in self.scores.values()}) == 1:
            return f"The runs are level, by {basis}."
        return f"Run {self.leader} leads by {basis}, but that could be chance."

    def scores_section(self) -> Section:
        """The verdict, each run's scores, and their paired differences from the first run's."""
        runs = self.content()["runs"]
        first, *others = runs
        headings = [
            "",
            *(f"run {run['run']}" for run in runs),
            *(f"{run['run']} less {first['run']}" for run in others),
        ]
        grid = [headings]
        for key in first["scores"]:
            shown = percent if key == "error" else figure
            line = [LABELS[key], *(shown(run["scores"].get(key)) for run in runs)]
            grid.append(line + [_difference_text(run["differences"].get(key), key) for run in others])
        remark = f"They disagree on {len(self.disagreements):,} of the rows. ± is a 95% interval."
        return Section(self.verdict(), grid, [remark, *self.warnings])

    def disagreements_section(self) -> Section:
        """The first rows on which the runs disagree."""
        shown = figure if self.judged_by == "rms" else str
        grid = [["row", "actual", *(f"run {number}" for number in self.predicted)]]
        for position in self.disagreements[:MAX_LISTED_ROWS]:
            answers = [self.actual[position], *(own[position] for own in self.predicted.values())]
            grid.append([str(self.rows[position] + 1), *map(shown, answers)])
        return Section(f"Where they disagree: {len(grid) - 1} of {len(self.disagreements):,} rows", grid)

    def _losses(self, number: int) -> np.ndarray:
        if self.judged_by == "rms":
            return np.square(self.predicted[number] - self.actual)
        return self.scores[number][self.judged_by][1]

    def _scores(self, number: int) -> dict[str, Score]:
        own, predicted = self.predictions[number], self.predicted[number]
        if isinstance(own, NumberPredictions):
            errors = np.abs(predicted - self.actual)
            rms = float(np.sqrt(np.mean(errors**2)))
            return {"rms": (rms, errors**2 / (2 * rms or 1)), "mae": (float(errors.mean()), errors)}
        codes = pd.Index(own.classes).get_indexer(pd.Index(self.actual))
        of_actual = np.where(codes < 0, 0, own.probabilities[np.arange(len(codes)), codes])
        missed = (predicted != self.actual).astype(float)
        losses = {"log_loss": -np.log(np.maximum(of_actual, MIN_PROBABILITY)), "error": missed}
        if self.costs:
            losses = {"cost": missed * class_costs(self.actual.tolist(), self.costs)} | losses
        found = {key: (float(each.mean()), each) for key, each in losses.items()}
        positive, probability = codes == 1, own.probabilities[:, -1]
        if len(own.classes) == 2 and (area := auc(positive, probability)) is not None:
            found["auc"] = area, _auc_influence(area, positive, probability)
        return found


def _class_score(models: list[Model], costs: dict[str, float]) -> str:
    """The log loss tells most from few rows, but it is unfair to the coarse probabilities of votes."""
    if costs:
        return "cost"
    by_votes = any(
        model.settings.member_kind.classes_only or model.combiner.decision != "mean" for model in models
    )
    return "error" if by_votes else "log_loss"


def _auc_influence(area: float, positive: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """DeLong's placement values, centred and scaled."""
    inside, rest = probability[positive], probability[~positive]
    influence = np.empty(len(positive))
    influence[positive] = (fraction_below(inside, rest) - area) / positive.mean()
    influence[~positive] = (1 - fraction_below(rest, inside) - area) / (~positive).mean()
    return influence


def _difference_text(difference: dict[str, Any] | None, key: str) -> str:
    if not difference:
        return NOTHING
    figures = difference["difference"], difference["uncertainty"]
    size, margin = (percent(each) if key == "error" else figure(each, 2) for each in figures)
    return f"{'+' if figures[0] > 0 else ''}{size} ± {margin}"
