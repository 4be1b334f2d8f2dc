"""A sealed run's results, and the sample and target of them that is on show."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.model import Classes, Model, Numbers, Results, taken
from tui_nn.project import Run
from tui_nn.table import Table

SAMPLES = {
    "unseen": "The file's rows that were not training rows.",
    "test": "Scored at the end; they steered nothing.",
    "validation": "They steered stopping and choices.",
    "overlap": "Asked for as test rows, but also trained on.",
    "train": "They fitted the model, so their scores flatter it.",
    "unlabelled": "Predicted, but with no target to score against.",
    "conflicting": "Training rows that equal a row of another class.",
    "all": "Every row of the table, trained on or not.",
}


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of the table, with everything else aligned to them."""

    name: str
    target: str
    rows: Array
    actual: Array
    estimate: Numbers | Classes
    scores: dict[str, Any] | None

    @property
    def numbers(self) -> Numbers:
        assert isinstance(self.estimate, Numbers)
        return self.estimate

    @property
    def classes(self) -> Classes:
        assert isinstance(self.estimate, Classes)
        return self.estimate

    @property
    def is_number(self) -> bool:
        return isinstance(self.estimate, Numbers)

    def class_name(self, code: int, otherwise: str = "") -> str:
        """`otherwise` names -1: a blank, or an undetermined vote."""
        names = self.classes.classes
        return otherwise if code < 0 else names[code] if code < len(names) else "(unknown)"

    @cached_property
    def known(self) -> Array:
        return np.isfinite(self.actual) if self.is_number else self.actual >= 0


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows that a picture led to, as positions in its sample."""

    sample: Sample
    positions: Array
    words: str


class OpenRun:
    def __init__(self, run: Run, results: Results, table: Table | None = None, file: str = "") -> None:
        """`file` names the table if it is not the one that the run was trained on."""
        self.run, self.results, self.table, self.file = run, results, table, file
        self.settings = run.settings
        self.table_problem = ""
        self.sample = self.select(next(iter(self.samples)), next(iter(results.estimates)))

    @cached_property
    def model(self) -> Model:
        return self.run.model()

    @cached_property
    def samples(self) -> dict[str, Array]:
        """Those with rows, the fairest first."""
        results = self.results
        rows = results.samples | {"conflicting": results.conflicts, "all": np.arange(len(results.order))}
        if results.held_back:
            rows["validation"] = results.held_back_rows
        return {name: rows[name] for name in SAMPLES if len(rows.get(name, ()))}

    def select(self, name: str, target: str) -> Sample:
        results, rows = self.results, self.samples[name]
        held_back = name == "validation" and results.held_back
        estimate = held_back[target] if held_back else taken(results.estimates[target], rows)
        scores = results.report["targets"][target].get(name)
        scores = scores if scores and scores["rows"] else None
        return Sample(name, target, rows, results.actual[target][rows], estimate, scores)
