"""The settings in which runs differ."""

from tui_nn.project import Summary
from tui_nn.settings import CATALOGUE

NOT_COMPARED = {"model", "preset", "data.path"}


def differences(summaries: list[Summary]) -> list[str]:
    """For each run, its own value of every choice that the runs do not all share."""
    keys = [
        key
        for key in CATALOGUE
        if key not in NOT_COMPARED
        and len({repr(each.chosen.get(key)) for each in summaries if each.model}) > 1
    ]
    return [
        "  ".join(
            [
                each.damage or each.lineage,
                *(f"{key}={CATALOGUE[key].show(each.chosen[key])}" for key in keys if key in each.chosen),
            ]
        ).strip()
        for each in summaries
    ]
