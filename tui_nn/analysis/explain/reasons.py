"""Why one row got its prediction: its Shapley contributions, largest first, for people to read."""

from dataclasses import dataclass
from typing import Self

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.model import ClassPredictions
from tui_nn.reporting.formatting import Section, figure, percent


@dataclass(frozen=True)
class Reasons:
    """The steps from the usual prediction to a row's: of a number, or of the chance of the class `label`."""

    target: str
    label: str | None
    base: float
    contributions: dict[str, float]  # By input, largest first.
    cells: dict[str, str]

    @classmethod
    def of(cls, explainer: Explainer, row: int, target: str | None = None, label: str | None = None) -> Self:
        """For classes, the reasons for the class `label`, by default the row's predicted one."""
        name = explainer.model.target(target).name
        predictions = explainer.what_if(row, {})[name]
        if label is None and isinstance(predictions, ClassPredictions):
            label = predictions.classes[predictions.predicted[0]]
        *figures, base = explainer.contributions(row, name, label).iloc[0].tolist()
        inputs = [part.name for part in explainer.model.encoder.inputs]
        largest = sorted(zip(inputs, figures, strict=True), key=lambda pair: -abs(pair[1]))
        return cls(name, label, base, dict(largest), explainer.cells(row))

    @property
    def subject(self) -> str:
        """What the figures are of."""
        return self.target if self.label is None else f"chance of {self.label}"

    @property
    def total(self) -> float:
        """The prediction."""
        return self.base + sum(self.contributions.values())

    def steps(self, count: int) -> list[tuple[str, str, float]]:
        """At most `count` lines of name, cell and contribution. The last sums the inputs that do not fit."""
        lines = [(name, self.cells[name], step) for name, step in self.contributions.items()]
        if len(lines) <= count:
            return lines
        rest = lines[count - 1 :]
        return [*lines[: count - 1], (f"{len(rest):,} others", "", sum(step for _, _, step in rest))]

    def level_text(self, level: float) -> str:
        """The base or the total, as text."""
        return figure(level) if self.label is None else percent(level)

    def step_text(self, step: float) -> str:
        """A contribution with its sign. A chance's is in percentage points."""
        size = figure(abs(step), 3) if self.label is None else f"{100 * abs(step):.1f}"
        return ("-" if step < 0 else "+") + size

    def section(self, count: int) -> Section:
        """The largest `count` steps as text."""
        grid = [["input", "value", "contribution"], [f"usual {self.subject}", "", self.level_text(self.base)]]
        grid += [[name, cell, self.step_text(step)] for name, cell, step in self.steps(count)]
        return Section("Why", [*grid, [f"this row's {self.subject}", "", self.level_text(self.total)]])
