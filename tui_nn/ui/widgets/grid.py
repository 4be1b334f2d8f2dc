"""A table of any size: only the cells in view are ever asked for."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import accumulate, pairwise, zip_longest
from typing import Any, ClassVar

from rich.cells import cell_len
from textual import events

from tui_nn.ui.keys import Keys, key
from tui_nn.ui.widgets.lines import Line, Lines, Piece, fit, length

Cell = str | Piece
ShownField = tuple[int, int, list[Piece]]  # A field's index, its width, and its cells in view.

MAX_ROW_HEIGHT = 7
MIN_WIDTH_PER_LINE = 9  # A narrow grid has lower rows, so that its cells stay near to square.
MARGIN_ROWS = 2
MAX_STRETCHED_WIDTH = 20
MIN_CUT_WIDTH = 8  # A text field that would be cut to less is left out.


@dataclass
class Field:
    """One column of a grid. `cells` gives the cells of a slice of rows.

    It widens to fit the cells seen so far, up to `max_width` or to `max_fraction` of the grid's width,
    whichever is more.
    """

    title: str
    cells: Callable[[slice], Sequence[Cell]]
    right: bool = False
    max_width: int = 28
    max_fraction: float = 0
    highlighted: bool = True  # False for bars, which a cursor in reverse video would invert.
    hidden: bool = False  # It is searched and copied, but not drawn.
    is_tile: bool = False  # In a stretched grid, it widens and its text is centred.
    gap: str = " "
    needed_width: int = 0
    drawn: Callable[[slice, int], Sequence[Cell]] | None = None  # Cells made for whatever width is left.

    def width(self, grid_width: int) -> int:
        """The width that the field gets in a grid of that width."""
        return min(self.needed_width, max(self.max_width, int(self.max_fraction * grid_width)))


def field(title: str, cells: Sequence[Cell], **options: Any) -> Field:
    """A field whose cells are all known in advance. The `options` are those of `Field`."""
    return Field(title, cells.__getitem__, needed_width=_width(map(_piece, cells)), **options)


def bar_field(title: str, values: Sequence[float], margins: Sequence[float] = ()) -> Field:
    """A last field of bars that fill the room left, coloured by size. Each margin is drawn as a whisker."""
    ends = [value + margin for value, margin in zip_longest(values, margins, fillvalue=0)]
    longest, largest = max(ends, default=0) or 1, max(values, default=0) or 1

    def drawn(rows: slice, width: int) -> list[Cell]:
        from tui_nn.charts import heat  # The first paint must not wait for numpy.

        cells: list[Cell] = []
        for value, end in zip(values[rows], ends[rows], strict=True):
            filled = round(max(value, 0) / longest * width)
            whisker = round(end / longest * width) - filled
            text = "■" * filled + ("─" * (whisker - 1) + "┤" if whisker > 0 else "")
            cells.append((text, heat(0.75 * value / largest)))
        return cells

    return Field(title, lambda rows: [""] * len(values[rows]), highlighted=False, gap="", drawn=drawn)


def group_field(title: str, groups: Sequence[str]) -> Field:
    """A field that names each row's group, but only on the group's first row."""
    names = [name if groups.index(name) == row else "" for row, name in enumerate(groups)]
    return field(title, [(name, "bold blue") for name in names])


class Grid(Lines, can_focus=True):
    """A scrolling table with a cursor. `on_move` is called when the cursor or the content changes.

    The cells of a `stretched` grid grow into any spare room, and its cursor is an outline. Its last
    MARGIN_ROWS rows, which hold totals, stay one line high.
    """

    BINDINGS: ClassVar[Keys] = [
        key("up,k", "move(-1, 0)", "Move up"),
        key("down,j", "move(1, 0)", "Move down"),
        key("left,h", "move(0, -1)", "Move left"),
        key("right,l", "move(0, 1)", "Move right"),
        key("pageup", "page(-1)", "Move up a page"),
        key("pagedown", "page(1)", "Move down a page"),
        key("home,g", "end(-1)", "Go to the first row"),
        key("end,G", "end(1)", "Go to the last row"),
        key("y", "copy(False)", "Copy the row"),
        key("Y", "copy(True)", "Copy the rows in view, with their titles"),
    ]

    def __init__(
        self,
        *,
        on_move: Callable[[], None] = lambda: None,
        cursor: bool = True,
        title: str | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(title=title, id=id)
        self.moved, self.can_focus = on_move, cursor
        self.fields: Sequence[Field] = []
        self.rows = self.row = self.column = self.frozen = 0
        self.by_cell = self.stretched = self._hides_columns = False
        self._top = self._left = 0
        self._starts: list[tuple[int, int]] = []

    def show(self, fields: Sequence[Field], rows: int, *, frozen: int = 1, by_cell: bool = False) -> None:
        """Replace the content, and leave the cursor where it was.

        The first `frozen` fields stay in view. With `by_cell` the cursor is one cell, and not a whole row.
        """
        self.fields, self.rows, self.frozen, self.by_cell = fields, rows, frozen, by_cell
        self.go(self.row, self.column)

    def go(self, row: int, column: int | None = None) -> None:
        """Move the cursor, as far as the grid allows."""
        self.row = max(min(row, self.rows - 1), 0)
        if column is not None:
            self.column = max(min(column, len(self.fields) - 1), self.frozen)
        self.redraw()
        self.moved()

    def texts(self, rows: slice) -> list[tuple[str, ...]]:
        """The text of these rows, with a string for each field."""
        columns = ([_piece(cell)[0] for cell in field.cells(rows)] for field in self.fields)
        return list(zip(*columns, strict=True))

    def find(self, text: str) -> None:
        """Go to the next row that contains the text, wrapping round at the end."""
        found = [text.casefold() in " ".join(row).casefold() for row in self.texts(slice(0, self.rows))]
        ahead = ((self.row + step) % self.rows for step in range(1, self.rows + 1))
        if (row := next((row for row in ahead if found[row]), None)) is None:
            self.notify(f"No row holds {text!r}.")
        else:
            self.go(row)

    @property
    def _title_lines(self) -> int:
        return 1 if any(field.title for field in self.fields) else 0

    @property
    def _page_rows(self) -> int:
        return max(self.size.height - self._title_lines, 1)

    @property
    def _row_height(self) -> int:
        """Lines per row: an odd number, so that the text has a middle one."""
        if not self.stretched:
            return 1
        fitting = min(
            (self._page_rows - MARGIN_ROWS) // max(self.rows - MARGIN_ROWS, 1),
            MAX_ROW_HEIGHT,
            self.size.width // MIN_WIDTH_PER_LINE,
        )
        return fitting if fitting % 2 else max(fitting - 1, 1)

    def _row_lines(self) -> list[range]:
        """The lines that each row in view takes, counted from the one under the titles."""
        rows, tall = range(self._top, self._in_view.stop), self._row_height
        heights = [tall if row < self.rows - MARGIN_ROWS else 1 for row in rows]
        return [range(*ends) for ends in pairwise(accumulate(heights, initial=0))]

    @property
    def _in_view(self) -> slice:
        return slice(self._top, min(self._top + self._page_rows, self.rows))

    def draw(self, width: int, height: int) -> list[Line]:
        if height <= self._title_lines:  # Titles alone would look like a fault.
            return []
        shown = self._scroll_to_cursor(width)
        titles: Line = []
        row_lines = self._row_lines()
        lines: list[Line] = [[] for own in row_lines for _ in own]
        self._starts = []
        x = 0
        for index, room, cells in shown:
            field = self.fields[index]
            title = fit(field.title, room, right=field.right)
            title = title.strip().center(room) if field.is_tile and title.isascii() else title
            is_current = self.by_cell and self.can_focus and index == self.column
            titles.append((f" {title}{field.gap}", "bold cyan" if is_current else "bold dim"))
            for offset, cell in enumerate(cells):
                has_cursor = self.can_focus and self._top + offset == self.row
                if self.stretched:
                    pieces = _tile(cell, field, room, len(row_lines[offset]), has_cursor and is_current)
                else:
                    pieces = [[self._cell(cell, field, room, has_cursor, is_current)]]
                for y, part in zip(row_lines[offset], pieces, strict=True):
                    lines[y] += part
            self._starts.append((x, index))
            x += 1 + room + len(field.gap)
        spare = " " * (width - 1 - x)
        if self.can_focus and not self.stretched and lines:
            lines[self.row - self._top].append((spare, "row" if self.by_cell else "beside-cursor"))
        for line, mark in zip(lines, self._scrollbar(), strict=False):
            line += [(" " * (width - 1 - length(line)), ""), (mark, "dim" if mark == "┃" else "faint")]
        self._hides_columns = bool(shown) and not all(each.hidden for each in self.fields[shown[-1][0] + 1 :])
        titles += [(spare, ""), ("›" if self._hides_columns else "", "cyan")]
        return [titles, *lines] if self._title_lines else lines

    def _cell(
        self, cell: Piece, field: Field, room: int, on_cursor_row: bool, in_cursor_column: bool
    ) -> Piece:
        text, style = cell
        if on_cursor_row and style == "dim":
            style = ""  # It would be hard to read on the cursor.
        if on_cursor_row and self.by_cell:
            style += " cursor" if in_cursor_column else " row"
        elif on_cursor_row:
            style += " cursor" if field.highlighted else " beside-cursor"
        return f" {fit(text, room, right=field.right)}{field.gap}", style

    def _scroll_to_cursor(self, width: int) -> list[ShownField]:
        """Scroll as little as brings the cursor into view, and return the fields that are then shown."""
        self._top = min(self._top, self.row, self.rows - self._page_rows)
        self._top = max(self._top, self.row - self._page_rows + 1, 0)
        self._left = min(max(self._left, self.frozen), self.column) if self.by_cell else self.column
        self._left = max(self._left, self.column - width // 2)  # Each field takes two cells or more.
        shown = list(self._laid_out(width - 1))
        while self.by_cell and self._left < self.column and not self._shows_cursor(shown):
            self._left += 1
            shown = list(self._laid_out(width - 1))
        return shown

    def _laid_out(self, room: int) -> Iterator[ShownField]:
        """The frozen fields, and then those from the left edge on, for as long as there is room."""
        tile_width = 0
        if self.stretched:
            margins = [field for field in self.fields if not field.is_tile]
            spare = room - sum(1 + max(field.width(self.size.width), len(field.title)) for field in margins)
            tile_width = min(spare // max(len(self.fields) - len(margins), 1) - 1, MAX_STRETCHED_WIDTH)
        for index in [*range(min(self.frozen, len(self.fields))), *range(self._left, len(self.fields))]:
            field = self.fields[index]
            if field.hidden:
                continue
            if field.drawn:
                width = max(room - 1, 0)
                yield index, width, [_piece(cell) for cell in field.drawn(self._in_view, width)]
                return
            cells = [_piece(cell) for cell in field.cells(self._in_view)]
            field.needed_width = max(field.needed_width, cell_len(field.title), _width(cells))
            width = field.width(self.size.width)
            if field.is_tile:
                width = max(tile_width, min(width, field.max_width))
            room -= 1 + len(field.gap)
            # Text may be cut, but part of a number would mislead.
            if room < (width if field.right else min(width, MIN_CUT_WIDTH)):
                return
            yield index, min(width, room), cells
            room -= width

    def _shows_cursor(self, shown: list[ShownField]) -> bool:
        wanted = min(self.fields[self.column].width(self.size.width), self.size.width // 2)
        return any(index == self.column and room >= wanted for index, room, _ in shown)

    def _scrollbar(self) -> str:
        if self.rows <= self._page_rows or not self.can_focus:
            return ""
        size = max(self._page_rows**2 // self.rows, 1)
        start = round(self._top / (self.rows - self._page_rows) * (self._page_rows - size))
        return "│" * start + "┃" * size + "│" * (self._page_rows - size - start)

    def action_move(self, rows: int, columns: int) -> None:
        if columns > 0 and not (self.by_cell or self._hides_columns):
            columns = 0  # There is nothing more to scroll to.
        self.go(self.row + rows, self.column + columns)

    def action_page(self, direction: int) -> None:
        self._top += direction * self._page_rows
        self.go(self.row + direction * self._page_rows)

    def action_end(self, direction: int) -> None:
        self.go(direction * self.rows)

    def action_copy(self, in_view: bool) -> None:
        if in_view:
            rows = [tuple(field.title for field in self.fields), *self.texts(self._in_view)]
        else:
            rows = self.texts(slice(self.row, self.row + 1))
        text = StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
        self.app.copy_to_clipboard(text.getvalue().removesuffix("\n"))
        self.notify("Copied to your clipboard.", timeout=2)

    async def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if not at:
            return
        if rows := [row for row, own in enumerate(self._row_lines()) if at.y - self._title_lines in own]:
            column = max((index for x, index in self._starts if x <= at.x), default=0)
            self.go(self._top + rows[0], column if self.by_cell else None)
            if event.chain == 2:
                self.app.simulate_key("enter")

    def on_mouse_scroll_down(self) -> None:
        self.go(self.row + 3)

    def on_mouse_scroll_up(self) -> None:
        self.go(self.row - 3)


def _tile(cell: Piece, field: Field, room: int, height: int, outlined: bool) -> list[Line]:
    """The lines of one cell of a stretched grid. Its style fills them all."""
    text, style = cell
    middle = text.center(room) if field.is_tile else fit(text, room, right=field.right)
    lines = [" " * room] * height
    lines[height // 2] = middle
    if outlined and field.is_tile and height > 1 and len(text) <= room - 2:
        lines = [f"┃{line[1:-1]}┃" for line in lines]
        lines[0], lines[-1] = f"┏{'━' * (room - 2)}┓", f"┗{'━' * (room - 2)}┛"
    elif outlined:
        style += " cursor"
    return [[(" ", ""), (line, style), (field.gap, "")] for line in lines]


def _piece(cell: Cell) -> Piece:
    return (cell, "") if isinstance(cell, str) else cell


def _width(pieces: Iterable[Piece]) -> int:
    return max((cell_len(text) for text, _ in pieces), default=0)
