"""The plot widget, with zoom, pan, and a box cursor that selects the points under it."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import ClassVar

import numpy as np
from textual import events

from tui_nn.charts import Chart, Layer, Picture, Viewport, draw
from tui_nn.charts.picture import plain_mark
from tui_nn.charts.viewport import Array
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.theme import TERMINAL
from tui_nn.ui.widgets.box import BoxSide
from tui_nn.ui.widgets.lines import Line, Lines, fit, length

NO_LAYER = -1  # The layer index of the axes and the empty cells of a Picture.
BOX_LAYER = -2
MAX_LABEL = 24
MIN_LABEL = 5
TITLE_MARGIN = 4  # The cells that Textual keeps free around a border's title.
SWATCHES = {"points": "⠢⠊", "line": "━", "dashed": "┄", "dotted": "⠂⠂", "density": "⠢⠊", "band": "░"}


class Plot(Lines, can_focus=True):
    """A panel that shows a chart, with its title and its legend on the border.

    With `points`, the arrows move a box and pan at the edge; without, they only pan.
    """

    BINDINGS: ClassVar[Keys] = [
        key("left,h", "move(-1, 0)", "Move left; at the edge, pan", "move", "←↑↓→"),
        key("right,l", "move(1, 0)", "Move right"),
        key("up,k", "move(0, 1)", "Move up"),
        key("down,j", "move(0, -1)", "Move down"),
        key("H,shift+left", "resize(-1, 0)", "Make the box narrower", "size", "HJKL"),
        key("L,shift+right", "resize(1, 0)", "Make the box wider"),
        key("K,shift+up", "resize(0, 1)", "Make the box taller"),
        key("J,shift+down", "resize(0, -1)", "Make the box shorter"),
        key("plus,equals_sign", "zoom(0.5)", "Zoom in", "zoom", "+/-"),
        key("minus", "zoom(2)", "Zoom out"),
        key("0", "whole", "Show the whole plot, with no box"),
    ]

    def __init__(
        self, *, plain: bool, on_move: Callable[[], None] = lambda: None, id: str | None = None
    ) -> None:
        super().__init__(title="", id=id)
        self.plain, self.moved = plain, on_move
        self.chart = Chart("", [])
        self.points: Layer | None = None
        self.box: tuple[BoxSide, BoxSide] | None = None
        self._zoomed: Viewport | None = None
        self._picture: Picture | None = None
        self._cells: list[Array] | None = None

    def show(self, chart: Chart, points: Layer | None = None, *, keep_view: bool = False) -> None:
        """Replace the chart and its selectable `points`. With `keep_view`, the zoom and the box stay."""
        self.chart, self.points = chart, points
        if not keep_view:
            self.box = None
        self._set_view(self._zoomed if keep_view else None)

    @property
    def view(self) -> Viewport:
        """The viewport that is shown."""
        if self._zoomed and self.chart.along_x:
            return self.chart.view_of(self._zoomed.x)
        return self._zoomed or self.chart.full_view

    @property
    def picture(self) -> Picture:
        """The drawn chart, which is cached until the view or the size changes."""
        if self._picture is None:
            width, height = self.size
            tinted = self.app.theme != TERMINAL
            self._picture = draw(self.chart, self.view, width, height, plain=self.plain, tinted=tinted)
            self._cells = None
        return self._picture

    def selected(self) -> Array:
        """A mask of the points in the box, or of those in view when there is no box."""
        assert self.points
        picture, view = self.picture, self._zoomed or self.chart.full_view
        if self._cells is None:
            self._cells = [view.x.cells(self.points.x, picture.width)]
            if not self.chart.along_x:
                self._cells.append(view.y.cells(self.points.y, picture.height))
        sides = zip(self._cells, self._boxed(), strict=False)
        return reduce(and_, ((cells >= side.start) & (cells < side.stop) for cells, side in sides))

    def _boxed(self) -> tuple[range, range]:
        """The columns and the rows of cells in the box. With no box, that is all of them."""
        everything = BoxSide(0, 1)
        x, y = self.box or (everything, everything)
        if self.chart.along_x:
            y = everything
        return x.cells(self.picture.width), y.cells(self.picture.height)

    def _set_view(self, view: Viewport | None) -> None:
        self._zoomed, self._picture = None if view == self.chart.full_view else view, None
        self._changed()

    def _changed(self) -> None:
        self.redraw()
        self.moved()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.resized())

    def resized(self) -> None:
        self._set_view(self._zoomed)

    def draw(self, width: int, height: int) -> list[Line]:
        picture = self.picture
        characters, layer_indices = picture.characters, picture.layers
        if self.box:
            characters, layer_indices = self._outlined(characters, layer_indices)
        self.set_titles(
            [(self.chart.title, ""), (" zoomed" if self._zoomed else "", "dim")], self._legend(width)
        )
        looks = np.stack([layer_indices, picture.heat, picture.bands], axis=-1)
        changes = np.count_nonzero(np.diff(looks, axis=1), axis=-1)
        lines = []
        for row, row_changes, row_looks in zip(characters.tolist(), changes, looks, strict=True):
            text, cuts = "".join(row), [0, *(row_changes.nonzero()[0] + 1).tolist(), len(row)]
            styles = [self._style(*look) for look in row_looks[cuts[:-1]].tolist()]
            lines.append(
                [(text[start:end], style) for (start, end), style in zip(pairwise(cuts), styles, strict=True)]
            )
        return lines

    def _style(self, layer: int, heat: int, band: int) -> str:
        """The style of a cell, from its entries in the picture."""
        if layer == BOX_LAYER:
            ink = "bold cyan"
        elif layer == NO_LAYER:
            ink = "dim"
        else:
            ink = f"heat{heat}" if heat >= 0 else self.chart.layers[layer].colour
        return ink if band == NO_LAYER else f"{ink} tint-{self.chart.layers[band].colour.split()[-1]}"

    def _legend(self, width: int) -> Line:
        """The named layers. A narrow plot shortens their names, and then leaves the rearmost ones out."""
        named = [layer for layer in self.chart.layers if layer.label]
        room = width - TITLE_MARGIN

        def entries(max_label: int) -> list[Line]:
            return [
                [
                    (plain_mark(layer) if self.plain else SWATCHES.get(layer.form, layer.mark), layer.colour),
                    (f" {fit(layer.label, max_label).rstrip()}{'' if layer is named[-1] else '  '}", ""),
                ]
                for layer in named
            ]

        fitting = (
            size for size in range(MAX_LABEL, MIN_LABEL, -1) if sum(map(length, entries(size))) <= room
        )
        shown = entries(next(fitting, MIN_LABEL))
        while sum(map(length, shown)) > room and shown:
            del shown[0]
        return [piece for entry in shown for piece in entry]

    def _outlined(self, characters: Array, layer_indices: Array) -> tuple[Array, Array]:
        """Add the box's frame, which lies just outside the box, so that it hides none of its points."""
        columns, rows = self._boxed()
        frame = np.full((len(rows) + 2, len(columns) + 2), "")
        frame[:, [0, -1]], frame[[0, -1]] = "│", "─"
        frame[0, 0], frame[0, -1], frame[-1, 0], frame[-1, -1] = "╭╮╰╯"
        top, left = self.picture.height - rows.stop, self.picture.left + columns.start
        sheet = np.full(np.add(characters.shape, 2), "")
        sheet[top : top + len(frame), left : left + frame.shape[1]] = frame
        sheet = sheet[1:-1, 1:-1]
        return np.where(sheet == "", characters, sheet), np.where(sheet == "", layer_indices, BOX_LAYER)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "resize" or self.points is not None

    def action_move(self, across: int, up: int) -> None:
        if self.points and not self.box:
            return self.action_resize(0, 0)
        if self.box:
            x, y = self.box
            self.box = x.moved(across, self.picture.width), y.moved(up, self.picture.height)
            moved = self.box[0].cells(self.picture.width), self.box[1].cells(self.picture.height)
            if moved != (x.cells(self.picture.width), y.cells(self.picture.height)):
                return self._changed()
        view, full_view = self._zoomed or self.chart.full_view, self.chart.full_view
        return self._set_view(
            Viewport(view.x.panned(across / 4, full_view.x), view.y.panned(up / 4, full_view.y))
        )

    def action_resize(self, across: int, up: int) -> None:
        x, y = self.box or (BoxSide(), BoxSide())
        self.box = x.resized(across, self.picture.width), y.resized(up, self.picture.height)
        self._changed()

    def action_zoom(self, factor: float) -> None:
        old, full_view = self._zoomed or self.chart.full_view, self.chart.full_view
        x, y = self.box or (BoxSide(), BoxSide())
        new = Viewport(
            old.x.zoomed(factor, x.centre, full_view.x),
            full_view.y if self.chart.along_x else old.y.zoomed(factor, y.centre, full_view.y),
        )
        if self.box:
            self.box = (
                BoxSide.around((old.x.at(x.centre) - new.x.low) / new.x.length, x.size),
                BoxSide.around((old.y.at(y.centre) - new.y.low) / new.y.length, y.size),
            )
        self._set_view(new)

    def action_whole(self) -> None:
        self.box = None
        self._set_view(None)

    def on_click(self, event: events.Click) -> None:
        if self.points and (at := event.get_content_offset(self)):
            picture, (x, y) = self.picture, self.box or (BoxSide(), BoxSide())
            self.box = (
                BoxSide.around((at.x - picture.left + 0.5) / picture.width, x.size),
                BoxSide.around(1 - (at.y + 0.5) / picture.height, y.size),
            )
            self._changed()
            if event.chain == 2:
                self.app.simulate_key("enter")
