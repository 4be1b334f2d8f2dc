"""The application: how it looks on any terminal, how it starts, and how it ends."""

import codecs
import locale
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App, SystemCommand
from textual.content import Content
from textual.filter import LineFilter
from textual.screen import Screen

from tui_nn.ui.faults import reported
from tui_nn.ui.keys import actions
from tui_nn.ui.shell import Shell
from tui_nn.ui.terminal import THEME, Translation


class Workbench(App[str]):
    """Its result is a line for the user to read once the app has closed."""

    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012

    def __init__(self, path: Path | None = None, *, ascii: bool = False) -> None:
        super().__init__()
        self.path, self.translation = path, Translation(ascii=ascii)
        self.shell = Shell(plain=ascii or self.no_color)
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

    async def on_mount(self) -> None:
        if self.path:
            self.shell.bar.opening = self.path.name
            # Painted first. Then the app's own queue waits for the opening, so no key typed meanwhile is lost.
            self.call_after_refresh(self.call_next, self._open, self.path)
        else:
            await self.shell.go("start")

    async def _open(self, path: Path) -> None:
        with reported(partial(self.exit, return_code=2)):
            await self.shell.open(path)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        self.clear_notifications()
        with reported(self.complain):
            return await super().run_action(*arguments, **options)
        return True

    def complain(self, message: str) -> None:
        self.notify(message, title="That did not work", severity="error", timeout=60)

    def notify(self, message: str, *, title: str = "", **options: Any) -> None:
        """Messages quote the user's own text, so none is read as markup."""
        super().notify(message, title=Content(title).markup, **options | {"markup": False})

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
    coerced = sys.flags.utf8_mode and locale.setlocale(locale.LC_CTYPE) == "C.UTF-8"
    return codecs.lookup(locale.getencoding()).name == "utf-8" and not coerced
