"""The command palette."""

from collections.abc import Sequence
from typing import ClassVar

from textual.fuzzy import Matcher

from tui_nn.ui.keys import Keys, key
from tui_nn.ui.widgets.dialogs import Choice, Dialog, TextInput
from tui_nn.ui.widgets.facts import Fact, Facts
from tui_nn.ui.widgets.grid import Grid, field

BORDER_AND_INPUT_LINES = 5


class Palette(Dialog):
    """A list of commands that narrows as the user types. Enter runs the one under the cursor.

    Each command's `about` is its key.

    Textual's own palette searches in the background, so keys that arrive together find its list unfinished.
    This one has its matches ready before it takes the next key.
    """

    BINDINGS: ClassVar[Keys] = [
        key("enter", "choose", "Run the command"),
        key("up", "move(-1)", "Move up"),
        key("down", "move(1)", "Move down"),
        key("pageup", "page(-1)", "Move up a page"),
        key("pagedown", "page(1)", "Move down a page"),
    ]
    HINT = "Type to search · Enter runs · Esc closes"

    def __init__(self, commands: Sequence[Choice]) -> None:
        self.commands = commands
        self.matches: Sequence[Choice] = []
        self.input = TextInput(on_edit=self._search)
        self.input.select_on_focus = False  # Otherwise the key after a Tab or a click would replace the text.
        self.no_match = Facts([Fact(" No command matches.")])
        self.grid = Grid(id="commands")
        super().__init__("Commands", self.input, self.no_match, self.grid)
        self._search()

    def on_resize(self) -> None:
        lines = min(len(self.commands), self.size.height - BORDER_AND_INPUT_LINES)
        self.grid.styles.height = self.no_match.styles.height = lines

    def on_descendant_focus(self) -> None:
        """Keep the keyboard on the text, also after Tab or a click on the list."""
        self.set_focus(self.input)

    def _search(self) -> None:
        self.matches = self.commands
        if query := self.input.value.strip():
            matcher = Matcher(query)
            found = [command for command in self.commands if matcher.match(command.name)]
            self.matches = sorted(found, key=lambda command: -matcher.match(command.name))
        self.no_match.display = not self.matches
        self.grid.display = bool(self.matches)
        self.grid.row = 0
        fields = [
            field("", [(command.about, "bold cyan") for command in self.matches], right=True),
            field("", [command.name for command in self.matches], max_width=95),
        ]
        self.grid.show(fields, len(self.matches))

    def action_move(self, rows: int) -> None:
        self.grid.action_move(rows, 0)

    def action_page(self, direction: int) -> None:
        self.grid.action_page(direction)

    async def action_choose(self) -> None:
        if self.matches:
            self.action_close()
            await self.matches[self.grid.row].act()
