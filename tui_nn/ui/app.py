"""The Textual application: its theme, the order of keys, signals, and its start and exit."""

import asyncio
import codecs
import locale
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.filter import LineFilter
from textual.screen import Screen

from tui_nn.ui.errors import report_errors
from tui_nn.ui.queues import caught_up
from tui_nn.ui.screens.base.page import TALL, WIDE
from tui_nn.ui.shell import Shell
from tui_nn.ui.terminal import CharacterFilter
from tui_nn.ui.theme import TERMINAL, THEMES, default_theme
from tui_nn.ui.widgets.dialogs import TextInput


class Workbench(App[str]):
    """The app, around one `Shell`. Its result is a line for the user to read once it has closed."""

    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # The shell has its own: see widgets/palette.py.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]  # noqa: RUF012

    def __init__(self, path: Path | None = None, *, ascii: bool = False) -> None:
        # Given ansi_color, Textual obeys NO_COLOR by dropping colours, and not by turning them into greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.character_filter = CharacterFilter(ascii=ascii)
        self.shell = Shell(path, plain=ascii or self.no_color)
        self.ended_by: signal.Signals | None = None
        self.animation_level = "none"
        for theme in THEMES.values():
            self.register_theme(theme)
        chosen = self.shell.preferences.theme
        if self.no_color:
            self.theme = TERMINAL
        else:
            self.theme = chosen if chosen in THEMES else default_theme(self.console.color_system)

    def get_default_screen(self) -> Screen[None]:
        """The shell is the only screen in Textual's sense, apart from dialogs."""
        return self.shell

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Add the filter that keeps out characters which the terminal should not get."""
        return [*super().get_line_filters(), self.character_filter]

    def on_mount(self) -> None:
        if not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.call_later, self._end, number)

    def _end(self, number: signal.Signals) -> None:
        """Obey a signal with an orderly exit, which saves a checkpoint and restores the terminal."""
        self.ended_by = number
        self.shell.pause_and_quit()

    async def on_event(self, event: events.Event) -> None:
        """Let each key take its whole effect before the next, since a slow link delivers many at once."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        await self.shell.settled()
        if self.return_code is None:  # Keys that follow the one that quits are dropped.
            await super().on_event(event)
            if isinstance(self.focused, TextInput):
                await caught_up(self.focused)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Run a key's action, and show any error that the user can mend."""
        self.clear_notifications()
        with report_errors(self.shell.show_error):
            return await super().run_action(*arguments, **options)
        return True

    def notify(self, message: str, **options: Any) -> None:
        """Show a toast. Messages quote the user's own text, so none is read as markup."""
        options["markup"] = False
        super().notify(message, **options)

    def get_key_display(self, binding: Binding) -> str:
        """A key's name in the footer and the help."""
        names = {"enter": "Enter", "escape": "Esc", "backspace": "Bksp", "space": "Space"}
        return names.get(binding.key) or super().get_key_display(binding)

    async def action_quit(self) -> None:
        await self.shell.action_leave()


def run_app(path: Path | None = None, ascii: bool = False) -> tuple[str, int]:
    """Run the app until it ends. Return a line for the user, which may be empty, and an exit status."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        app = Workbench(path, ascii=ascii or not _speaks_utf8())
        message = app.run() or ""
        if not app.return_code:
            return message, 128 + app.ended_by if app.ended_by else 0
        if not message:  # The app crashed, and Textual has shown the traceback.
            return "", app.return_code
    else:
        message = "The app needs a terminal. From a script, use `tui-nn train` and `tui-nn predict`."
    from tui_nn.settings import InputError

    raise InputError(message)


def _speaks_utf8() -> bool:
    # Python turns on its UTF-8 mode, and may change the locale, when it finds itself in the C locale.
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8"
    return codecs.lookup(locale.getencoding()).name == "utf-8" and not coerced
