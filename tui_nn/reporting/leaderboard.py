"""A report's leaderboard as a table."""

from typing import Any

from tui_nn.reporting.formatting import Section, figure, percent

BASELINES = {"trees": "LightGBM", "linear": "linear", "constant": "constant"}
MAX_DROPPED_SHOWN = 3


def leaderboard_sections(report: dict[str, Any]) -> list[Section]:
    """One section, or none if there is only the one recipe to list, or the run is too old to have a board."""
    board = report.get("leaderboard")
    if not board or (len(board["recipes"]) == 1 and "trees" not in board["baselines"]):
        return []
    dropped = [recipe for recipe in board["recipes"] if not recipe["weight"]]
    hidden = dropped[MAX_DROPPED_SHOWN:]
    grid = [["", board["metric"], "weight"], ["ensemble", figure(board["ensemble"]), ""]]
    grid += [
        [recipe["name"].replace("×", "x"), figure(recipe["error"]), percent(recipe["weight"] or None)]
        for recipe in board["recipes"]
        if recipe not in hidden
    ]
    errors = board["baselines"]
    grid += [
        [f"baseline: {name}", figure(errors[key]), ""] for key, name in BASELINES.items() if key in errors
    ]
    remarks = [f"Other recipes that earned no weight: {len(hidden)}."] if hidden else []
    return [Section(f"Leaderboard: validation error of {board['target']}", grid, remarks)]
