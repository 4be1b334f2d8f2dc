"""The open run: a finished run's results, and the sample and the target of them that are shown."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_nn.analysis.explain.explainer import Explainer, Importance
from tui_nn.charts.viewport import Array
from tui_nn.model import ClassPredictions, Model, NumberPredictions, Results, taken
from tui_nn.project import Run
from tui_nn.table import Table

NOT_LEARNT = "not learnt"  # The sample of weak segments: the test and the validation rows together.
SAMPLES = {
    "unseen": "The file's rows that were not training rows.",
    "test": "Scored at the end; they steered nothing.",
    "validation": "They steered stopping and choices.",
    "overlap": "Asked for as test rows, but also trained on.",
    "train": "They fitted the model, so they flatter it.",
    "unlabelled": "Predicted, but with no target to score against.",
    "conflicting": "Training rows that equal a row of another class.",
    "all": "Every row of the table, trained on or not.",
}


@dataclass(frozen=True, eq=False)
class Sample:
    """One sample's rows for one target. `actual` and `predictions` are aligned with `rows` of the table."""

    name: str
    target: str
    rows: Array
    actual: Array
    predictions: NumberPredictions | ClassPredictions
    scores: dict[str, Any] | None

    @property
    def numbers(self) -> NumberPredictions:
        """The predictions of a numeric target."""
        assert isinstance(self.predictions, NumberPredictions)
        return self.predictions

    @property
    def classes(self) -> ClassPredictions:
        """The predictions of a target with classes."""
        assert isinstance(self.predictions, ClassPredictions)
        return self.predictions

    @property
    def is_number(self) -> bool:
        """Whether the target is numeric."""
        return isinstance(self.predictions, NumberPredictions)

    def class_name(self, code: int, otherwise: str = "") -> str:
        """The name of a class. `otherwise` stands for the code -1: a blank, or an undetermined vote."""
        if code < 0:
            return otherwise
        names = self.classes.classes
        return names[code] if code < len(names) else "(unknown)"

    @cached_property
    def known(self) -> Array:
        """A mask of the rows whose target is not blank."""
        return np.isfinite(self.actual) if self.is_number else self.actual >= 0


@dataclass(frozen=True, eq=False)
class Selection:
    """Rows that the user picked on a chart, as positions in its sample, with `words` that describe them."""

    sample: Sample
    positions: Array
    words: str


class OpenRun:
    """A finished run with its results. `table` is read later; `table_problem` says why it could not be."""

    def __init__(self, run: Run, results: Results, table: Table | None = None, file: str = "") -> None:
        """`file` names the table if it is not the one that the run was trained on."""
        self.run, self.results, self.table, self.file = run, results, table, file
        self.settings = run.settings
        self.table_problem = ""
        self.importance: Importance | None = None
        self.importance_requested = False
        self.sample = self.select(next(iter(self.samples)), next(iter(results.predictions)))

    @cached_property
    def model(self) -> Model:
        """The run's model, loaded when it is first needed."""
        return self.run.model()

    @cached_property
    def explainer(self) -> Explainer:
        """The explainer of the run's rows. Making it reads every row, so ask for it in a background job."""
        assert self.table
        return Explainer(self.model, self.results, self.table)

    @cached_property
    def samples(self) -> dict[str, Array]:
        """The rows of each sample that has any, in the order of SAMPLES: unseen rows come first."""
        results = self.results
        rows = results.samples | {"conflicting": results.conflicts, "all": np.arange(len(results.order))}
        if results.out_of_fold:
            rows["validation"] = results.out_of_fold_rows
        return {name: rows[name] for name in SAMPLES if len(rows.get(name, ()))}

    def select(self, name: str, target: str) -> Sample:
        """Gather a sample. Validation rows get out-of-fold predictions, where the run has them."""
        results, rows = self.results, self.samples[name]
        held_back = name == "validation" and results.out_of_fold
        predictions = held_back[target] if held_back else taken(results.predictions[target], rows)
        scores = results.report["targets"][target].get(name)
        scores = scores if scores and scores["rows"] else None
        return Sample(name, target, rows, results.actual[target][rows], predictions, scores)
