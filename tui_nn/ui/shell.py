"""The frame around every screen, and the way from one to another."""

import gc
from asyncio import to_thread
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from tui_nn.ui.errors import report_errors
from tui_nn.ui.keys import Keys, actions, key
from tui_nn.ui.state.jobs import Jobs
from tui_nn.ui.widgets.dialogs import Choice, Menu
from tui_nn.ui.widgets.frame import KeyLine, ScreenTabs, TitleBar
from tui_nn.ui.widgets.palette import Palette

if TYPE_CHECKING:
    from tui_nn.ui.page import Page
    from tui_nn.ui.state.session import Session

# Each is the module of that name in screens/, which holds a page of that name.
SCREENS = ["configure", "advanced", "split", "train", "browse", "results", "series", "explain", "runs"]


class Shell(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[Keys] = [
        key("t", "train", "Train the settings as a new run"),
        *(key(str(n), f"visit('{name}')", f"Go to {name.title()}") for n, name in enumerate(SCREENS, 1)),
        key("o", "visit('start')", "Open another table or project"),
        key("escape", "back", "Cancel the work in hand, or go back"),
        key("question_mark", "help", "List every key"),
        key("colon,ctrl+p", "palette", "Search the commands"),
        key("q", "leave", "Quit"),
        key("ctrl+c", "interrupt", "Finish the training with the best model so far, or quit"),
    ]

    def __init__(self, path: Path | None, *, plain: bool) -> None:
        """`plain` terminals get plots made of ASCII marks."""
        super().__init__()
        self.path, self.plain = path, plain
        self.session: Session | None = None
        self.pages: dict[str, Page] = {}
        self.history: list[str] = []
        self.jobs = Jobs(self.sync, self.show_error)
        self.bar, self.key_line = TitleBar(path.name if path else ""), KeyLine()
        self.tabs, self.body = ScreenTabs(self.action_visit, SCREENS), Container(id="body")

    def compose(self) -> ComposeResult:
        yield from (self.bar, self.tabs, self.body, self.key_line, self.jobs)

    async def on_mount(self) -> None:
        if self.path:
            # Paint first. The app's own queue then waits for the opening, so no key typed is lost.
            self.call_after_refresh(self.app.call_next, self._open_first, self.path)
        else:
            await self.go("start")

    async def _open_first(self, path: Path) -> None:
        with report_errors(partial(self.app.exit, return_code=2)):
            await self.open(path)

    @property
    def current(self) -> str:
        return self.history[-1] if self.history else ""

    async def open(self, path: Path) -> None:
        module = await to_thread(import_module, "tui_nn.ui.state.session")  # It brings in pandas.
        if not gc.get_freeze_count():
            gc.freeze()  # Else each full collection walks all that was imported, and a key waits for it.
        session: Session = module.Session(self, path)
        if self.session:
            await self.session.close()
        await self.body.remove_children()
        self.session, self.pages, self.history = session, {}, []
        await session.begin()

    async def go(self, name: str) -> None:
        if name not in self.pages:
            page = getattr(import_module(f"tui_nn.ui.screens.{name}"), name.title())(self)
            page.display = False
            await self.body.mount(page)
            self.pages[name] = page
        self.history = [*(earlier for earlier in self.history if earlier != name), name]
        self.sync()

    def sync(self) -> None:
        """Bring what is on show up to date."""
        title, status = self.session.headline() if self.session else ("", "")
        self.bar.show(title, self.jobs.status or status)
        self.tabs.show(self.current)
        for name, page in self.pages.items():
            page.display = name == self.current
        if self.current:
            self.pages[self.current].sync()
        self.key_line.show([active.binding for _, active in actions(self)])

    def show_error(self, message: str) -> None:
        """The message stays until the next key."""
        self.notify(message, severity="error", timeout=600)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("train", "visit") or self.session is not None

    async def action_visit(self, name: str) -> None:
        if self.session:
            self.session.selection = None
            await self.go(name)

    async def action_train(self) -> None:
        assert self.session
        await self.session.train()

    def action_back(self) -> None:
        cancelled = (self.session and self.session.trainer.cancel()) or self.jobs.cancel()
        if not cancelled and self.current and not self.pages[self.current].back():
            self.history = self.history[:-1] or self.history
        self.sync()

    async def action_help(self) -> None:
        choices = [
            Choice(" ".join(keys), partial(self.app.run_action, binding.action, node), binding.tooltip)
            for keys, (node, binding, *_) in actions(self)
        ]
        await self.app.push_screen(Menu(f"Keys on {self.current.title()}", choices))

    async def action_palette(self) -> None:
        commands = [
            Choice(f"{binding.tooltip}  ({keys[0]})", partial(self.app.run_action, binding.action, node))
            for keys, (node, binding, *_) in actions(self)
        ]
        await self.app.push_screen(Palette(commands))

    def pause_and_quit(self) -> None:
        """Quit without asking. A training is paused first, which saves its checkpoint."""
        if self.session and self.session.trainer.training:
            self.session.trainer.leave("stop", despite_problems=True)
        else:
            self.app.exit()

    async def action_leave(self) -> None:
        if self.session and self.session.trainer.training:
            await self.session.trainer.offer_to_leave()
        else:
            self.app.exit()

    def action_interrupt(self) -> None:
        if self.session and self.session.trainer.training:
            self.session.trainer.interrupt()
        else:
            self.app.exit()
