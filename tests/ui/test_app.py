"""The whole app, by keyboard."""

import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.project import Project
from tui_nn.settings import InputError
from tui_nn.ui import run_app
from tui_nn.ui.app import Workbench
from tui_nn.ui.keys import actions
from tui_nn.ui.shell import SCREENS

SIGNS = {
    "1": "200 rows",
    "2": "Random seed",
    "3": "No row is left out",
    "4": "shows the results",
    "5": "actual predicted",
    "6": "40 rows",
    "7": "In view: 40 rows",
    "8": "Importance",
    "9": "finished",
}
KINDS = {
    "number": {},
    "classes": {"data.targets": ["sold"]},
    "sfam": {"data.targets": ["sold"], "model": "sfam"},
}


async def every_view(user):
    for number, sign in SIGNS.items():
        await user.press(number)
        await user.see(sign)
        yield user.screen
        for _ in user.page.tabs.names[1:]:
            await user.press("v")
            yield user.screen


@pytest.mark.parametrize(("kind", "size"), [("number", (80, 24)), ("classes", (200, 60)), ("sfam", (80, 24))])
async def test_every_screen_is_reached_by_keyboard_and_drawn_in_ascii(app, kind, size):
    async with app(KINDS[kind], size=size, ascii=True) as user:
        await user.train()
        screens = [screen async for screen in every_view(user)]
        for key, sign in [("question_mark", "Keys on Runs"), ("ctrl+p", "Cross-validate"), ("o", "penguins")]:
            await user.press(key)
            await user.see(sign)
            screens.append(user.screen)
            await user.press("escape")
            await user.until(lambda: user.app.screen is user.shell)
    assert len(set(screens)) > len(SCREENS) + 3
    assert {char for screen in screens for char in screen if not char.isascii()} == set()


@pytest.mark.parametrize("kind", ["number", "sfam"])
async def test_the_app_the_command_and_python_give_the_same_model(app, kind, homes, quick, command):
    settings = KINDS[kind] | {"seed": 3}
    async with app(settings) as user:
        await user.train()
    command("train", homes)
    expected = tui_nn.train(homes, settings=quick | settings).predict(homes)
    for run in Project.open(homes).runs():
        assert_frame_equal(run.model().predict(homes), expected, check_exact=True)
    assert run.number == 2


async def test_every_key_of_every_screen_can_be_pressed(app, sold):
    async with app(sold) as user:
        await user.train()
        tried = set()  # A grid's or a plot's own keys are the same on every screen.
        for number in SIGNS:
            await user.press(number)
            own = [active for _, active in actions(user.shell) if active.node is not user.shell]
            keys = [
                active.binding.key for active in own if (type(active.node), active.binding.key) not in tried
            ]
            tried |= {(type(active.node), active.binding.key) for active in own}
            assert keys
            for key in keys:
                await user.press(key)
                while user.app.screen is not user.shell:
                    await user.press("escape")
                await user.until(lambda: not user.session.trainer.live and not user.shell.jobs.running)
                await user.press(number)
        assert user.app.is_running


async def test_screens_with_nothing_yet_say_which_key_gets_there(app):
    async with app() as user:
        for number in "456789":
            await user.press(number)
            await user.until(lambda: ". t " in user.screen)
        await user.press("escape")
        assert user.shell.current == "explain"


async def test_help_and_the_palette_list_and_run_the_actions(app):
    async with app() as user:
        await user.press("colon")
        listed = {f"{command.name}  ({command.about})" for command in user.app.screen.matches}
        assert {"Predict this column  (p)", "Go to Runs  (9)", "Copy the row  (y)"} <= listed
        await user.press("escape", "question_mark")
        assert len(user.app.screen.choices) == len(listed)
        await user.find("Go to Split")
        await user.press("enter")
        assert user.shell.current == "split"
        await user.press("colon", *"Advanced")
        await user.until(lambda: "Go to Advanced" in user.screen and "Go to Browse" not in user.screen)
        await user.press("enter")
        await user.until(lambda: user.shell.current == "advanced")


async def test_a_training_that_would_be_refused_is_not_offered_and_the_key_that_mends_it_is(app):
    async with app({"model": "sfam"}) as user:
        await user.see("SFAM predicts classes only", "m chooses another model")
        assert "t train" not in user.screen
        await user.press("t")
        assert user.session.project.runs() == []
        await user.press("m", "enter")
        await user.train()


async def test_a_file_that_cannot_be_read_is_mended_from_the_settings(app, homes):
    homes.write_text(homes.read_text().replace("Ely", "Élan"), encoding="cp1252")
    async with app() as user:
        await user.see("“Text encoding”", "2 opens the settings")
        await user.press("exclamation_mark")
        await user.answer("cp1252")
        await user.see("Predict price")


async def test_the_users_text_stays_text(app, homes):
    frame = pd.read_csv(homes).rename(columns={"sold": "[red]sold[/]"})
    frame["[red]sold[/]"] = frame["[red]sold[/]"].map({"yes": "[/b]", "no": "\x1b[31m"})
    frame.to_csv(homes, index=False)
    async with app({"data.targets": ["[red]sold[/]"]}, size=(140, 30)) as user:
        await user.press("g")
        await user.see("Predict [red]sold[/]")
        await user.press("enter")
        await user.see("The role of [red]sold[/]")
        await user.press("escape")
        await user.train()
        await user.see("[/b]", "[31m")
        assert "\x1b" not in "".join([screen async for screen in every_view(user)])


async def test_with_no_colour_each_layer_has_its_own_mark(app, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with app() as user:
        await user.train()
        await user.press("7")
        await user.see("* actual o predicted")
        assert {"*", "o"} <= set(user.page.plot.picture.characters.ravel())
        plot = user.page.plot
        styles = {segment.style for line in plot.render_lines(plot.size.region) for segment in line}
        assert all(colour.is_default for style in styles for colour in (style.color, style.bgcolor))


async def test_results_open_when_the_table_has_changed(app, homes):
    async with app() as user:
        await user.train()
    homes.write_text(homes.read_text() + "1,2,Ely,no,3\n")
    async with app() as user:
        await user.press("6", "enter")
        await user.see("1 of 40 rows", "no table")


async def test_the_theme_and_the_commands_in_use_are_remembered(app):
    async with app() as user:
        await user.press("ctrl+t", "down", "enter", "colon", *"Go to Split", "enter")
        assert (user.app.theme, user.shell.current) == ("light", "split")
    assert Workbench().theme == "light"
    async with app() as user:
        await user.press("colon")
        assert user.app.screen.matches[0].name == "Go to Split"


def test_without_a_terminal_it_says_to_use_train():
    with pytest.raises(InputError, match="tui-nn train"):
        run_app()


def test_the_first_screen_needs_no_heavy_import():
    code = "import sys, tui_nn.ui.screens.start; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


async def test_keys_that_arrive_together_act_in_order(app, homes):
    async with app() as user:
        for key in ["2", "slash", *"seex", "backspace", "d", "enter", "enter", *"42", "enter", "t"]:
            user.app.simulate_key(key)
        await user.land()
        assert user.session.open_run.settings.seed == 42
