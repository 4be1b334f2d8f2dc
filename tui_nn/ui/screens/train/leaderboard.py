"""The recipes of a training, ranked beside the ensemble and the baselines."""

from tui_nn.charts import Chart
from tui_nn.charts.figures import validation_chart
from tui_nn.reporting.formatting import figure
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.learning_curve import Leaderboard, LearningCurve
from tui_nn.ui.widgets.grid import Cell, field

WEIGHT_CELLS = 5


def baselines(board: Leaderboard) -> dict[str, float]:
    """The baselines' errors by their plain names."""
    is_number = board["metric"] == "RMSE"
    names = (
        {"constant": "the mean", "linear": "linear"}
        if is_number
        else {"constant": "base rates", "linear": "logistic"}
    )
    return {names.get(name, name): error for name, error in board["baselines"].items() if error is not None}


def ensemble_chart(curve: LearningCurve, *, log: bool) -> Chart:
    """The ensemble's validation error over time, against the baselines."""
    board = curve.leaderboard
    assert board
    title = f"Validation {board['metric']} of {board['target']}"
    return validation_chart(title, curve.ensemble_errors, baselines(board), log=log)


def leaderboard_view(board: Leaderboard, *, wide: bool) -> View:
    """The ensemble, and then the recipes and the baselines from the lowest error up."""
    recipes = board["recipes"]
    heaviest = max((recipe["weight"] or 0 for recipe in recipes), default=0) or 1
    entries: list[tuple[float | None, Cell, Cell, Cell]] = []
    for rank, recipe in enumerate(recipes, 1):
        status, weight = recipe["status"], recipe["weight"] or 0
        mark = ("▸", "cyan") if status == "training" else (str(rank), "dim")
        cells = "■" * round(weight / heaviest * WEIGHT_CELLS)
        share: Cell = (f"{cells:<{WEIGHT_CELLS}} {weight:4.0%}" if wide else f"{weight:4.0%}", "green")
        if not weight:
            share = (status if wide and status != "done" else "", "dim")
        entries.append((recipe["error"], mark, (recipe["name"], "dim" if status == "dropped" else ""), share))
    entries += [(error, ("┄", "yellow"), (name, "yellow"), "") for name, error in baselines(board).items()]
    entries.sort(key=lambda entry: (entry[0] is None, entry[0] or 0))
    entries.insert(0, (board["ensemble"], ("★", "bold magenta"), ("the ensemble", "bold magenta"), ""))
    errors, marks, names, shares = zip(*entries, strict=True)
    fields = [
        field("", marks, right=True, gap=""),
        field("recipe", names, max_width=34 if wide else 19, gap=""),
        field("error", [(figure(error), "bold") for error in errors], right=True, gap=""),
        field("weight", shares, right=not wide, gap=""),
    ]
    return View(title="Recipes", fields=fields, rows=len(entries))
