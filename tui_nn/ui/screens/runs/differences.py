"""The settings in which runs differ."""

from tui_nn.project import Summary
from tui_nn.settings import CATALOGUE

NOT_COMPARED = {"model", "preset", "data.path"}


def differences(summaries: list[Summary]) -> list[str]:
    """A line for each run: its damage or its origin, and its choices of the settings in which runs differ."""
    readable = [summary for summary in summaries if summary.model]
    keys = [key for key in CATALOGUE if key not in NOT_COMPARED and _differs(key, readable)]
    lines = []
    for summary in summaries:
        choices = [
            f"{key}={CATALOGUE[key].show(summary.chosen[key])}" for key in keys if key in summary.chosen
        ]
        lines.append("  ".join([summary.damage or summary.lineage, *choices]).strip())
    return lines


def _differs(key: str, summaries: list[Summary]) -> bool:
    return len({repr(summary.chosen.get(key)) for summary in summaries}) > 1
