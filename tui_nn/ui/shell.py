"""The frame around every screen. It handles the state's messages, and moves from one screen to another.

Whatever needs pandas is imported where it is used, so that the first paint does not wait for it.
"""

import gc
from asyncio import to_thread
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen

from tui_nn.ui.errors import report_errors
from tui_nn.ui.keys import Keys, actions, key
from tui_nn.ui.preferences import Preferences
from tui_nn.ui.queues import caught_up
from tui_nn.ui.screens.base.page import Page, PageContext
from tui_nn.ui.state import messages
from tui_nn.ui.state.jobs import Jobs
from tui_nn.ui.theme import TERMINAL
from tui_nn.ui.widgets.dialogs import Choice, Menu
from tui_nn.ui.widgets.frame import KeyLine, ScreenTabs, TitleBar
from tui_nn.ui.widgets.palette import Palette
from tui_nn.ui.wording import in_app_words, named_settings, plain_names

if TYPE_CHECKING:
    from tui_nn.ui.state.session import Session

# Each name is a module or a package in screens/, which holds a Page class of the same name.
SCREENS = ["configure", "advanced", "split", "train", "browse", "results", "series", "explain", "runs"]
ERROR_SECONDS = 600  # An error should stay until the next key clears it.
THEME_CHOICES = {
    "dark": "Bright colours on a dark background.",
    "light": "Deep colours on a light background.",
    TERMINAL: "The terminal's own background and 16 colours.",
}


class Shell(Screen[None], inherit_bindings=False):
    """The title bar, the tabs, the footer and the keys that work everywhere, around one `Page` at a time.

    `path` is the table or project to open first. A `plain` terminal gets plots made of ASCII marks.
    """

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[Keys] = [
        key("t", "train", "Train the settings as a new run"),
        *(key(str(n), f"visit('{name}')", f"Go to {name.title()}") for n, name in enumerate(SCREENS, 1)),
        key("o", "visit('start')", "Open another table or project"),
        key("escape", "back", "Cancel the work in hand, or go back"),
        key("question_mark", "help", "List every key"),
        key("colon,ctrl+p", "palette", "Search the commands"),
        key("exclamation_mark", "mend", "Change the setting that the message names"),
        key("ctrl+t", "theme", "Choose the colours: dark, light, or the terminal's own"),
        key("q", "leave", "Quit"),
        key("ctrl+c", "interrupt", "Finish the training with the best model so far, or quit"),
    ]

    def __init__(self, path: Path | None, *, plain: bool) -> None:
        super().__init__()
        self.path = path
        self.plain = plain
        self.preferences = Preferences()
        self.session: Session | None = None
        self.pages: dict[str, Page] = {}
        self.history: list[str] = []  # The screens that Esc goes back through; the current one is last.
        self.jobs = Jobs(self.post)
        self.bar = TitleBar(path.name if path else "")
        self.tabs = ScreenTabs(self.action_visit, SCREENS)
        self.body = Container(id="body")
        self.key_line = KeyLine()
        self._has_messages = False
        self._last_error = ""  # Until the user goes to another screen.

    def compose(self) -> ComposeResult:
        yield from (self.bar, self.tabs, self.body, self.key_line, self.jobs)

    async def on_mount(self) -> None:
        if self.path:
            # Paint first. The app's own queue then waits for the opening, so no key typed is lost.
            self.call_after_refresh(self.app.call_next, self._open_first, self.path)
        else:
            await self._go(messages.ScreenRequested("start"))

    @property
    def current(self) -> str:
        """The name of the screen that is shown."""
        return self.history[-1] if self.history else ""

    def post(self, message: Message) -> None:
        """Queue one of `state.messages`. It will be handled before the next key."""
        self._has_messages = True
        self.post_message(message)

    async def settled(self) -> None:
        """Wait until the posted messages are handled, with any that they cause in turn."""
        while self._has_messages:
            self._has_messages = False
            await caught_up(self)

    def on_state_changed(self) -> None:
        with report_errors(self.show_error):
            self._sync()

    def on_resize(self) -> None:
        for page in self.pages.values():
            page.invalidate()  # A larger terminal shows more panels.
        self.post(messages.StateChanged())

    def on_notice(self, message: messages.Notice) -> None:
        if message.is_error:
            self.show_error(message.text)
        else:
            self.notify(plain_names(message.text))

    def on_run_finished(self, message: messages.RunFinished) -> None:
        if not (self.session and self.session.trainer.run is message.run):
            return
        if self.current == "train":
            self.session.load_run(message.run, self.session.show_results)
        else:
            text = f"Run {message.run.number} has finished. 6 shows its results."
            self.session.load_run(message.run, partial(self.notify, text))

    def on_quit_requested(self, message: messages.QuitRequested) -> None:
        self.app.exit(message.farewell)

    async def on_open_requested(self, message: messages.OpenRequested) -> None:
        with report_errors(self.show_error):
            await self._open(message.path)

    async def on_dialog_requested(self, message: messages.DialogRequested) -> None:
        await self.app.push_screen(message.dialog)

    async def on_screen_requested(self, message: messages.ScreenRequested) -> None:
        with report_errors(self.show_error):
            await self._go(message)

    async def _open_first(self, path: Path) -> None:
        with report_errors(partial(self.app.exit, return_code=2)):
            await self._open(path)

    async def _open(self, path: Path) -> None:
        module = await to_thread(import_module, "tui_nn.ui.state.session")
        from tui_nn.project import outlive_terminal

        if not gc.get_freeze_count():
            gc.freeze()  # Otherwise each full collection walks all that was imported, and delays a key.
        session: Session = module.Session(path, self.jobs, self.post)
        if self.session:
            await self.session.close()
        await self.body.remove_children()
        self.session, self.pages, self.history = session, {}, []
        await self.mount(session.trainer)
        if not self.app.is_headless:
            outlive_terminal(session.trainer.started_run)
        session.read()
        await self._go(messages.ScreenRequested("configure"))
        with report_errors(self.show_error):
            session.restore_runs()

    async def _go(self, request: messages.ScreenRequested) -> None:
        name = request.name
        self._last_error = ""
        if name not in self.pages:
            page_class = getattr(import_module(f"tui_nn.ui.screens.{name}"), name.title())
            page = page_class(PageContext(self.session, self.jobs, self.post, self.plain))
            page.display = False
            await self.body.mount(page)
            self.pages[name] = page
        self.history = [*(earlier for earlier in self.history if earlier != name), name]
        self.pages[name].arrive(request)
        self._sync()

    def _sync(self) -> None:
        """Bring the frame and the current page up to date with the state."""
        if job := self.jobs.shown:
            self.bar.show(self._title(), job.status, job.fraction)
        elif self.session:
            self.bar.show(self._title(), self.session.trainer.status, self.session.trainer.fraction)
        else:
            self.bar.show("", "")
        self.tabs.enabled = self.session is not None
        self.tabs.show(self.current)
        for name, page in self.pages.items():
            page.display = name == self.current
        if self.current:
            self.pages[self.current].sync()
        self.key_line.show([active.binding for _, active in actions(self)])

    def _title(self) -> str:
        """The project's name, and the run that the current screen is about."""
        if not self.session:
            return ""
        name, run, open_run = self.session.name, self.session.trainer.run, self.session.open_run
        if open_run and self.current and self.pages[self.current].SHOWS_OPEN_RUN:
            run = open_run.run
            if open_run.file:
                name = f"{name} on {open_run.file}"
        if not run:
            return name
        title = f"{name} · run {run.number} · {run.settings.model.upper()}"
        if open_run and open_run.run is run and self.current != "train":
            title += f" ×{open_run.results.report['training']['members']}"
        return title

    def show_error(self, text: str) -> None:
        """Show an error until the next key."""
        self._last_error = text
        self.notify(in_app_words(text), severity="error", timeout=ERROR_SECONDS)

    def pause_and_quit(self) -> None:
        """Quit without asking. A training is paused first, which saves its checkpoint."""
        if self.session:
            self.session.trainer.leave("stop", despite_problems=True)
        else:
            self.app.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "theme":
            return not self.app.no_color
        if action == "mend":
            return bool(self._named_settings())
        if action == "train":
            return bool(self.session and self.session.can_train)
        return action != "visit" or self.session is not None

    def _named_settings(self) -> list[str]:
        """The settings that the last error names, or else those in the page's own message."""
        if not (self.session and self.current):
            return []
        return named_settings(self._last_error) or named_settings(self.pages[self.current].message)

    async def action_mend(self) -> None:
        from tui_nn.ui.screens.base.settings_form import editor_of_any

        assert self.session
        dialog = editor_of_any(self.session, self._named_settings())
        self._last_error = ""
        await self.app.push_screen(dialog)

    async def action_visit(self, name: str) -> None:
        if self.session:
            self.post(messages.ScreenRequested(name))

    async def action_train(self) -> None:
        from tui_nn.ui.actions.training import train

        assert self.session
        await train(self.session)

    def action_back(self) -> None:
        cancelled = (self.session and self.session.trainer.cancel()) or self.jobs.cancel()
        if not cancelled and self.current and not self.pages[self.current].back():
            self.history = self.history[:-1] or self.history
            self.pages[self.current].arrive(None)
        self._sync()

    async def action_help(self) -> None:
        choices = [
            Choice(" ".join(keys), partial(self.app.run_action, binding.action, node), binding.tooltip)
            for keys, (node, binding, *_) in actions(self)
        ]
        await self.app.push_screen(Menu(f"Keys on {self.current.title()}", choices))

    async def action_palette(self) -> None:
        uses = self.preferences.uses

        async def run(binding: Binding, node: DOMNode) -> None:
            uses[binding.tooltip] += 1
            self.preferences.save()
            await self.app.run_action(binding.action, node)

        most_used_first = sorted(actions(self), key=lambda action: -uses[action[1].binding.tooltip])
        commands = [
            Choice(binding.tooltip, partial(run, binding, node), keys[0])
            for keys, (node, binding, *_) in most_used_first
        ]
        await self.app.push_screen(Palette(commands))

    async def action_theme(self) -> None:
        def choose(name: str) -> None:
            self.app.theme = self.preferences.theme = name
            self.preferences.save()

        choices = [Choice(name, partial(choose, name), about) for name, about in THEME_CHOICES.items()]
        await self.app.push_screen(Menu("Colours", choices, self.app.theme))

    async def action_leave(self) -> None:
        if self.session and self.session.trainer.training:
            from tui_nn.ui.actions.quit import quit_menu

            await self.app.push_screen(quit_menu(self.session))
        else:
            self.app.exit()

    def action_interrupt(self) -> None:
        if self.session and self.session.trainer.training:
            self.session.trainer.interrupt()
        else:
            self.app.exit()
