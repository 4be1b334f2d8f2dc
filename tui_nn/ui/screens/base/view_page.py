"""A view, which is one chart or table, and the base class of the screens that have several."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

import numpy as np
from textual.containers import Container, Horizontal, Vertical
from textual.widget import Widget

from tui_nn.charts import Chart, Layer
from tui_nn.charts.viewport import Array
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.scored_page import ScoredPage, next_after
from tui_nn.ui.state.messages import StateChanged
from tui_nn.ui.widgets.canvas import Canvas, Drawing
from tui_nn.ui.widgets.facts import Fact, Facts, aside
from tui_nn.ui.widgets.grid import Field, Grid
from tui_nn.ui.widgets.plot import Plot

EXTRAS_IN_A_ROW = 3
MAX_EXTRAS = 2 * EXTRAS_IN_A_ROW
GRID_FRAME_LINES = 3  # The border and the titles.


@dataclass(frozen=True, eq=False)
class View:
    """What a `ViewPage` shows: a `chart`, or else a grid of `fields` with `rows` rows.

    Enter browses the rows whose `points` lie in the plot's box, or else those that `pick` gives. `caption`
    and `pick` take the row and the column of the grid's cursor.
    """

    chart: Chart | None = None
    points: Layer | None = None  # It has a point for each row of the sample.
    title: str = ""
    fields: Sequence[Field] = ()
    rows: int = 0
    is_matrix: bool = False
    caption: Callable[[int, int], str] = lambda row, column: ""
    pick: Callable[[int, int], tuple[Array, str]] | None = None  # A mask over the sample, and words for it.
    facts: Sequence[Fact] = ()  # The side panel shows these in place of the scores.
    facts_title: str = ""
    drawing: Callable[[int], Drawing] | None = None  # What to draw under the grid, for one of its rows.
    beside: Callable[[int], Sequence[Fact]] | None = None  # The side panel's facts for a row of the grid.


class ViewPanel(Vertical):
    """Shows a view's chart or its grid, to be looked at only: it takes no keys."""

    def __init__(self, *, plain: bool) -> None:
        self.plot, self.grid = Plot(plain=plain), Grid(cursor=False, title="")
        self.plot.can_focus = False
        super().__init__(self.plot, self.grid)

    def show(self, view: View | None) -> None:
        """Replace the view. With none, the panel is hidden."""
        self.display = view is not None
        if view is None:
            return
        self.plot.display, self.grid.display = bool(view.chart), not view.chart
        if view.chart:
            self.plot.show(view.chart)
        else:
            self.grid.set_titles(view.title)
            self.grid.stretched = view.is_matrix
            self.grid.show(view.fields, view.rows)


class ViewPage(ScoredPage, GridPage):
    """A page with tabs for its views, a side panel and a caption. `chosen` names the view that is shown."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "enter", "Browse the rows under the cursor", "browse"),
        key("v", "view(1)", "Show the next view"),
        key("V", "view(-1)", "Show the previous view"),
    ]

    chosen = ""
    view = View()
    _shown: tuple[object, ...] = ()

    def views(self) -> dict[str, Callable[[], View]]:
        """Each view's name, and the function that makes it when it is chosen."""
        raise NotImplementedError

    def extras(self) -> list[View]:
        """Up to MAX_EXTRAS further views, which a large terminal shows under the chosen one."""
        return []

    def parts(self) -> Iterable[Widget]:
        self.side, self.caption = Facts(title="", id="side"), Facts(id="caption")
        self.plot = Plot(plain=self.plain, on_move=self.moved)
        self.panels = [ViewPanel(plain=self.plain) for _ in range(MAX_EXTRAS)]
        self.lower = Container(*self.panels, id="extras")
        self.canvas = Canvas(title="")
        yield Horizontal(Vertical(self.plot, self.grid, self.canvas), self.side)
        yield from (self.lower, self.caption)

    @property
    def main(self) -> Widget:
        return self.plot if self.view.chart else self.grid

    def offers(self, action: str) -> bool:
        match action:
            case "enter":
                return bool(self.view.points or self.view.pick)
            case "view":
                return bool(self.tabs.names)
            case "search":
                return not self.view.chart
        return super().offers(action)

    def show(self) -> None:
        views = self.views()
        self.chosen = self.chosen if self.chosen in views else next(iter(views))
        self.tabs.show(self.chosen, list(views) if len(views) > 1 else [])
        view = self.view = views[self.chosen]()
        same = self._shown == (self.sample, self.chosen)  # If so, the zoom and the cursor stay.
        self._shown = (self.sample, self.chosen)
        if view.beside:
            self.side.more = "… Enter shows more"
        else:
            self.side.more = "…" if view.facts else "… i shows more"
        self.side.show(view.facts or self.scores())
        self.plot.display, self.grid.display = bool(view.chart), not view.chart
        self.side.set_titles(view.facts_title or self.sample_title())
        self.grid.set_titles(view.title)
        self.canvas.display = bool(view.drawing)
        self.grid.styles.max_height = (
            min(view.rows + GRID_FRAME_LINES, self.app.size.height // 3) if view.drawing else None
        )
        extras = self.extras() if self.is_large else []
        self.lower.display = bool(extras)
        self.lower.styles.grid_size_columns = min(len(extras), EXTRAS_IN_A_ROW) or 1
        self.lower.set_class(len(extras) > EXTRAS_IN_A_ROW, "-two-rows")
        for panel, extra in zip_longest(self.panels, extras):
            panel.show(extra)
        if view.chart:
            self.plot.show(view.chart, view.points, keep_view=same)
        else:
            if not same:
                self.grid.row = self.grid.column = 0
            self.grid.stretched = view.is_matrix
            self.grid.show(view.fields, view.rows, by_cell=view.is_matrix)

    def show_again(self) -> None:
        """Make the view anew after a change to the page's own state, and update the footer."""
        self.show()
        self.post(StateChanged())

    def moved(self) -> None:
        if not (self.view.points and self.plot.points is self.view.points):
            text = self.view.caption(self.grid.row, self.grid.column)
        elif self.plot.box:
            text = f"In the box: {counted(np.count_nonzero(self.plot.selected()))}. Enter browses them."
        else:
            text = f"In view: {counted(np.count_nonzero(self.plot.selected()))}. An arrow key draws a box."
        self.caption.show([aside(text)])
        if self.view.drawing:
            self.canvas.show(self.view.drawing(self.grid.row))
        if self.view.beside:
            self.side.show(self.view.beside(self.grid.row))

    async def choose(self, name: str) -> None:
        self.chosen = name
        self.show_again()

    async def action_view(self, step: int) -> None:
        await self.choose(next_after(list(self.views()), self.chosen, step))

    async def action_enter(self) -> None:
        if self.view.points:
            self.browse(self.plot.selected(), "in the box" if self.plot.box else "plotted")
        elif self.view.pick:
            self.browse(*self.view.pick(self.grid.row, self.grid.column))
