"""The settings in which runs differ."""

from tui_nn.project import Summary
from tui_nn.settings import CATALOGUE
from tui_nn.ui.setting_labels import label_of

NOT_COMPARED = {"model", "preset", "data.path"}


def differences(summaries: list[Summary]) -> list[dict[str, str]]:
    """For each run, the values that it chose for the settings in which runs differ, by their plain names."""
    readable = [summary for summary in summaries if summary.model]
    keys = [key for key in CATALOGUE if key not in NOT_COMPARED and _differs(key, readable)]
    return [
        {label_of(key): CATALOGUE[key].show(summary.chosen[key]) for key in keys if key in summary.chosen}
        for summary in summaries
    ]


def _differs(key: str, summaries: list[Summary]) -> bool:
    return len({repr(summary.chosen.get(key)) for summary in summaries}) > 1
