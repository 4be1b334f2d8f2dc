"""Runs and their settings in a few words."""

from collections.abc import Collection

from tui_nn.project import Run, summarize
from tui_nn.settings import CATALOGUE, Chosen


def settings_text(chosen: Chosen, but: Collection[str] = ()) -> str:
    """The chosen settings as KEY=VALUE, without the table's path and the keys in `but`."""
    shown = [key for key in chosen if key != "data.path" and key not in but]
    return ", ".join(f"{key}={CATALOGUE[key].show(chosen[key])}" for key in shown)


def run_line(run: Run, pinned: int | None) -> list[str]:
    summary = summarize(run)
    state = filter(None, [summary.status, "pinned" * (run.number == pinned), summary.lineage])
    return [str(run.number), ", ".join(state), summary.score, summary.damage or settings_text(summary.chosen)]
