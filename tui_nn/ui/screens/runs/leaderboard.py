"""The runs' scores side by side."""

from dataclasses import dataclass

from tui_nn.model import quoted_sample, sample_scores
from tui_nn.project import Summary
from tui_nn.reporting.formatting import figure, percent
from tui_nn.reporting.scores import PERCENTAGES, Scores
from tui_nn.ui.widgets.grid import Cell, Field, field

# The titles of the scores that are listed. A narrow terminal lists only the first few that the runs have.
TITLES = {
    "rms": "RMS",
    "r2": "R²",
    "cost": "cost",
    "error": "error",
    "auc": "AUC",
    "mae": "MAE",
    "log_loss": "log loss",
    "f1": "F1",
    "bias": "bias",
    "balanced_accuracy": "balanced",
    "coverage": "coverage",
}
BEST = {"rms": min, "mae": min, "error": min, "log_loss": min} | dict.fromkeys(
    ["r2", "auc", "f1", "balanced_accuracy"], max
)
MAX_NARROW_SCORES = 3


@dataclass(frozen=True)
class Standing:
    """A finished run's scores for its first target, on the sample that says most about new rows."""

    target: str
    sample: str
    scores: Scores
    mismatch: str = ""  # Why its rows are not those of the run that commands use.

    @property
    def basis(self) -> tuple[str, str]:
        """What must be equal for two runs' scores to be set against each other."""
        return self.target, self.sample


def standing_of(summary: Summary, mismatch: str = "") -> Standing | None:
    """A run's standing, if it has finished and can be read."""
    if summary.status != "finished":
        return None
    report = summary.run.report
    target = next(iter(report["targets"]))
    samples = sample_scores(report, target)
    sample = quoted_sample(samples)
    return Standing(target, sample, samples[sample], mismatch) if samples else None


def score_fields(standings: list[Standing | None], *, wide: bool) -> list[Field]:
    """A field for each score. The best of the runs that can be compared is green."""
    scored = [standing for standing in standings if standing]
    keys = [key for key in TITLES if any(each.scores.get(key) is not None for each in scored)]

    def cell(standing: Standing | None, key: str) -> Cell:
        if not standing or (value := standing.scores.get(key)) is None:
            return ""
        values = [
            other.scores.get(key) for other in scored if other.basis == standing.basis and not other.mismatch
        ]
        rivals = [other for other in values if other is not None]
        is_best = (
            not standing.mismatch and key in BEST and len(set(rivals)) > 1 and value == BEST[key](rivals)
        )
        return percent(value) if key in PERCENTAGES else figure(value), "bold green" if is_best else ""

    fields = [
        field(TITLES[key], [cell(standing, key) for standing in standings], right=True)
        for key in (keys if wide else keys[:MAX_NARROW_SCORES])
    ]
    if any(each.mismatch for each in scored):
        fields.insert(
            0, field("", [("≠", "yellow") if each and each.mismatch else "" for each in standings], gap="")
        )
    if len({each.sample for each in scored}) > 1:
        fields.insert(0, field("on", [(each.sample.split()[0], "dim") if each else "" for each in standings]))
    if len({each.target for each in scored}) > 1:
        fields.insert(0, field("target", [each.target if each else "" for each in standings], max_width=12))
    return fields
