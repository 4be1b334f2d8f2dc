"""Runs and their settings in a few words."""

from collections.abc import Collection

from tui_nn.project import Project, mismatches, summarize
from tui_nn.reporting.formatting import Section
from tui_nn.settings import CATALOGUE, Chosen


def settings_text(chosen: Chosen, but: Collection[str] = ()) -> str:
    """The chosen settings as KEY=VALUE, without the table's path and the keys in `but`."""
    shown = [key for key in chosen if key != "data.path" and key not in but]
    return ", ".join(f"{key}={CATALOGUE[key].show(chosen[key])}" for key in shown)


def runs_section(project: Project) -> Section:
    """A line for each run. A column that is empty in all of them is left out."""
    summaries = [summarize(run) for run in project.runs()]
    reference = project.run()
    marks = mismatches(summaries, reference)
    grid = [["Run", "State", "Score", "Validated", "Note", "Settings"]]
    for summary in summaries:
        number = summary.run.number
        state = [summary.status, "pinned" if number == project.pinned else "", summary.lineage]
        score = f"{summary.score} ({marks[number]})" if number in marks else summary.score
        settings = summary.damage or settings_text(summary.chosen)
        grid.append(
            [str(number), ", ".join(filter(None, state)), score, summary.validation, summary.note, settings]
        )
    columns = [column for column in zip(*grid, strict=True) if any(column[1:])]
    remarks = [
        f"Marked scores are not on run {reference.number}'s rows. tui-nn compare puts runs on the same rows."
    ]
    return Section(str(project.folder), list(map(list, zip(*columns, strict=True))), remarks if marks else [])
