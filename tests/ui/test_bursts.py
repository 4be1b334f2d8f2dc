"""Keys that arrive in one write, as over a slow link. MONKEY_SEEDS=3-40 runs the monkey with other seeds."""

import os
import random
from pathlib import Path

import pytest

from tui_nn.project import Run
from tui_nn.settings import InputError
from tui_nn.ui.keys import actions

FIRST_SEED, LAST_SEED = map(int, os.environ.get("MONKEY_SEEDS", "0-2").split("-"))
KINDS = [{}, {"data.targets": ["sold"]}, {"data.targets": ["sold"], "model": "sfam"}]
DIALOG_KEYS = ["colon", "ctrl+p", "question_mark", "slash", "enter", "enter", "enter", "escape", "escape"]
EDITING_KEYS = ["up", "down", "pageup", "pagedown", "home", "end", "tab", "backspace", "space", *"ae02"]


def refuse(folder, address):
    raise InputError("The monkey may not trust an address that it has typed.")


def is_own(folder):
    return folder.resolve().is_relative_to(Path.cwd())


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
async def test_random_bursts_on_every_screen_never_end_the_app(app, seed, monkeypatch):
    monkeypatch.setattr(Run, "hand_over", lambda *_: None)  # No detached process may outlive the test.
    monkeypatch.setattr("tui_nn.ui.actions.cluster.allow_cluster", refuse)
    monkey = random.Random(seed)
    async with app(KINDS[seed % len(KINDS)]) as user:
        if seed % 4 != 3:
            await user.train()
        exit_app, listing = user.app.exit, Path.iterdir
        monkeypatch.setattr(user.app, "exit", lambda *_: None)  # The monkey finds Quit too.
        # The Start screen must list no files but the test's own.
        monkeypatch.setattr(Path, "iterdir", lambda folder: listing(folder) if is_own(folder) else iter([]))
        for screen in [*monkey.sample("123456789", 9), "o"]:
            for _ in range(2):
                await user.press_at_once("escape", "escape", "escape", screen)
                own = [
                    active.binding.key for _, active in actions(user.shell) if active.node is not user.shell
                ]
                keys = [*own, *own, *DIALOG_KEYS, *DIALOG_KEYS, *EDITING_KEYS, screen, "t"]
                await user.press_at_once(*monkey.choices(keys, k=monkey.randint(2, 10)))
                assert user.app.return_code is None
        await user.press_at_once("escape", "escape", "escape", "2")
        assert user.app.screen is user.shell
        exit_app()


@pytest.mark.parametrize(
    "burst",
    [
        ["pagedown", "escape"],
        ["escape", "escape"],
        [*"Split", "enter", "enter"],
        [*"zzzz", "enter", "escape"],
    ],
)
async def test_the_palette_takes_a_burst(app, burst):
    async with app() as user:
        await user.press_at_once("colon", *burst, "escape", "colon", *"Adv", "tab", *"anced", "enter")
        assert (user.app.screen, user.shell.current) == (user.shell, "advanced")


async def test_a_burst_answers_one_prompt_after_another(app):
    async with app() as user:
        await user.train()
        await user.press_at_once("f", *"homes.csv", "enter", *"out.csv", "enter")
        await user.see("Wrote 200 rows to out.csv")


async def test_keys_after_the_one_that_quits_do_nothing(app):
    async with app() as user:
        user.app.simulate_key("q")
        user.app.simulate_key("t")
        await user.until(lambda: user.app.return_code == 0)
    assert (user.app.return_code, user.session.project.runs()) == (0, [])
