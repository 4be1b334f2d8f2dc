import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tui_nn.project import Project
from tui_nn.ui.app import Workbench

PATIENCE_SECONDS = int(os.environ.get("UI_PATIENCE_SECONDS", 60))


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.shell = pilot, pilot.app, pilot.app.shell

    @property
    def session(self):
        return self.shell.session

    @property
    def page(self):
        return self.shell.pages[self.shell.current]

    @property
    def listed_rows(self):
        assert self.shell.current == "browse"
        return self.page.sample.rows[self.page.positions]

    @property
    def screen(self):
        # Textual's public way to the screen's text is an SVG picture, which takes ten times as long.
        with self.app._context():
            update = self.app.screen._compositor.render_update(True, self.app._background_screens)
        return "\n".join("".join(strip.text for strip in line) for line in update.strips)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert not self.app.return_code, "The app crashed."
            assert time.monotonic() < deadline, f"The condition never came true:\n{self.screen}"
            await asyncio.sleep(0.03)
            await self.pilot.pause(0)

    async def see(self, *texts):
        """Wherever the lines were wrapped."""

        def shown():
            words = " ".join(re.sub("[│┃]", " ", self.screen).split())
            return all(text in words for text in texts)

        await self.until(shown)

    async def press(self, *keys):
        """Each key's background work ends before the next."""
        for key in keys:
            self.app.simulate_key(key)
            await self.pilot.pause(0)
            await self.until(lambda: not self.shell.jobs.running)
            await self.pilot.pause(0)

    async def press_at_once(self, *keys):
        """The keys are queued together, as one write to the terminal would queue them."""
        for key in keys:
            self.app.simulate_key(key)
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await self.until(handled.is_set)
        await self.pilot.pause(0)

    async def answer(self, text):
        await self.see("Enter accepts")
        self.app.focused.value = text
        await self.press("enter")

    async def find(self, text):
        await self.press("slash")
        await self.answer(text)

    async def train(self):
        await self.press("t")
        await self.land()

    async def land(self):
        await self.until(lambda: self.shell.current == "results" and not self.shell.jobs.running)
        await self.pilot.pause(0)


@pytest.fixture
def app(homes, quick):
    """Opens the app, by default on homes.csv with settings that train in a moment."""

    @asynccontextmanager
    async def opened(settings=(), path=homes, size=(80, 24), **options):
        if settings is not None:
            Project.open(Path(path)).save(quick | dict(settings))
        workbench = Workbench(path and Path(path), **options)
        workbench.theme = "terminal" if workbench.no_color else "dark"
        async with workbench.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.until(lambda: user.shell.current and not user.shell.jobs.running)
            yield user

    return opened


@pytest.fixture
def sold():
    return {"data.targets": ["sold"]}
