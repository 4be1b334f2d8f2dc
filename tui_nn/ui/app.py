"""The application: how it looks on any terminal, how it starts, and how it ends."""

import codecs
import locale
import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.filter import LineFilter
from textual.screen import Screen

from tui_nn.ui.faults import reported
from tui_nn.ui.keys import actions
from tui_nn.ui.shell import Shell
from tui_nn.ui.terminal import THEME, Translation
from tui_nn.ui.widgets.dialogs import OrderlyInput


class Workbench(App[str]):
    """Its result is a line for the user to read once the app has closed."""

    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012

    def __init__(self, path: Path | None = None, *, ascii: bool = False) -> None:
        super().__init__(ansi_color=True)
        self.translation = Translation(ascii=ascii)
        self.shell = Shell(path, plain=ascii or self.no_color)
        self.animation_level = "none"
        self.register_theme(THEME)
        self.theme = THEME.name

    def get_default_screen(self) -> Screen[None]:
        return self.shell

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), self.translation]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for keys, active in actions(screen):
            title = f"{active.binding.tooltip}  ({keys[0]})"
            yield SystemCommand(title, "", partial(self.run_action, active.binding.action, active.node))

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        self.clear_notifications()
        if isinstance(self.focused, OrderlyInput):
            await self.focused.caught_up()
        with reported(self.shell.complain):
            return await super().run_action(*arguments, **options)
        return True

    def notify(self, message: str, **options: Any) -> None:
        """Messages quote the user's own text, so none is read as markup."""
        options["markup"] = False
        super().notify(message, **options)

    def get_key_display(self, binding: Binding) -> str:
        names = {"enter": "Enter", "escape": "Esc", "backspace": "Bksp", "space": "Space"}
        return names.get(binding.key) or super().get_key_display(binding)

    async def action_quit(self) -> None:
        await self.shell.action_leave()


def run_app(path: Path | None = None, ascii: bool = False) -> str:
    """Run the app until the user leaves it. The result is a line for them to read, or nothing."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        app = Workbench(path, ascii=ascii or not _speaks_utf8())
        message = app.run() or ""
        if not app.return_code:
            return message
        if not message:  # A crash, which Textual has shown.
            sys.exit(app.return_code)
    else:
        message = "The app needs a terminal. From a script, use `tui-nn train` and `tui-nn predict`."
    from tui_nn.settings import InputError

    raise InputError(message)


def _speaks_utf8() -> bool:
    # Python turns on its UTF-8 mode, and may change the locale, when it finds itself in the C locale.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8"
    return codecs.lookup(locale.getencoding()).name == "utf-8" and not coerced
