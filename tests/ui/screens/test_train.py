"""The Train screen's controls, on a run that goes on until it is told to end."""

from threading import Event

import pytest

from tui_nn.project import project
from tui_nn.ui.state import preview

ENDLESS = {"stopping.max_epochs": "off", "mlp.schedule": "constant"}


async def under_way(user):
    await user.press("t")
    await user.until(lambda: len(user.session.trainer.learning_curve.points) > 1)
    return user.session.trainer


async def test_stop_go_and_finish(app):
    async with app(ENDLESS) as user:
        trainer = await under_way(user)
        await user.press("t")
        assert len(user.session.project.runs()) == 1
        await user.press("s")
        await user.see("Paused. g goes on")
        paused_at = trainer.learning_curve.last.epoch
        await user.press("g")
        await user.until(
            lambda: trainer.learning_curve.last and trainer.learning_curve.last.epoch > paused_at
        )
        assert trainer.learning_curve.points[0, 0] < paused_at
        await user.press("f")
        await user.land()
        assert [run.report["training"]["stopped_by"] for run in user.session.project.runs()] == ["user"]


async def test_the_live_settings_and_controls_reach_the_training(app):
    async with app(ENDLESS) as user:
        trainer = await under_way(user)
        for key, text in [("r", "0.004"), ("m", "0.5"), ("v", "7")]:
            await user.press(key)
            await user.answer(text)
        await user.see("Learning rate 0.004", "Momentum 0.5", "Verify rate 7")
        await user.press("m")
        await user.answer("2")
        await user.see("cannot be 2")
        await user.press("escape")
        for key in "wbR":
            said = len(trainer.learning_curve.log)
            await user.press(key)
            await user.until(lambda said=said: len(trainer.learning_curve.log) > said)
        await user.press("ctrl+c")
        await user.land()


@pytest.mark.parametrize(("keys", "status"), [(["down"], "finished"), (["down", "down"], "paused")])
async def test_quitting_first_offers_to_detach_finish_or_pause(app, keys, status):
    async with app(ENDLESS) as user:
        trainer = await under_way(user)
        await user.press("q")
        await user.see("Detach")
        await user.press(*keys, "enter")
        await user.until(lambda: user.app.return_value)
    assert trainer.run.status == status


async def test_a_paused_run_is_shown_on_opening_and_can_be_finished(app):
    async with app(ENDLESS) as user:
        await under_way(user)
        await user.press("s")
        await user.see("Paused")
    async with app(ENDLESS) as user:
        await user.see("run 1 paused")
        await user.press("4", "f")
        await user.land()


async def test_a_finished_run_trains_further_as_a_child(app):
    async with app() as user:
        await user.train()
        await user.press("4", "g")
        await user.until(lambda: user.session.open_run.run.number == 2)
        assert user.session.open_run.run.parent == 1


async def test_esc_cancels_the_preparing_and_leaves_no_run(app, monkeypatch):
    go_on, begin = Event(), project.begin
    monkeypatch.setattr(project, "begin", lambda *given: go_on.wait(60) and begin(*given))
    async with app() as user:
        await user.press("t")
        await user.see("Preparing the rows 80% · Esc cancels")
        await user.press("escape")
        go_on.set()
        await user.see("was cancelled")
        assert not user.session.project.runs()


async def test_a_table_that_is_being_read_is_not_read_again_for_training(app, monkeypatch):
    async with app() as user:
        go_on, prepare = Event(), preview.prepare
        monkeypatch.setattr(
            preview, "prepare", lambda *given, **how: go_on.wait(60) and prepare(*given, **how)
        )
        monkeypatch.setattr(project, "read_dataset", lambda *_: pytest.fail("It was read again."))
        user.session.choose(user.session.chosen | {"split.test": 0.5})
        user.app.simulate_key("t")
        await user.until(lambda: user.session.trainer.training)
        go_on.set()
        await user.land()
        assert user.session.open_run.results.report["rows"]["test"] == 100


async def test_settings_that_the_optimizer_lacks_are_not_offered(app):
    async with app({"preset": "spss", "mlp.optimizer": "scg"}) as user:
        await user.train()
        await user.press("4")
        await user.see("Verify rate")
        assert "Learning rate" not in user.screen
        assert "Momentum" not in user.screen
