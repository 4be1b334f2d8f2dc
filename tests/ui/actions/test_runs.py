from pathlib import Path

import pandas as pd
from pandas.testing import assert_frame_equal

import tui_nn


async def test_a_file_is_predicted_and_scored(app, homes):
    new = pd.read_csv(homes).head(30).assign(age=500)
    new.to_csv("new.csv", index=False)
    new.drop(columns="area").to_csv("short.csv", index=False)
    async with app() as user:
        await user.train()
        expected = user.session.open_run.model.predict(new).price_predicted
        await user.press("9", "f")
        await user.answer("new.csv")
        await user.see("Write to")
        await user.press("enter")
        await user.see("Wrote 30 rows", "price_predicted", f"1 {expected[0]:.4g}", "Unfamiliar: age in 30")
        assert abs(pd.read_csv("new-predicted.csv").price_predicted - expected).max() < 1e-3
        await user.press("escape", "s")
        await user.answer("short.csv")
        await user.see("'area'")
        await user.press("s")
        await user.answer("new.csv")
        await user.land()
        await user.see("homes on new.csv", "test · 30 rows")


async def test_the_model_and_a_report_are_exported(app, homes, command):
    async with app() as user:
        await user.train()
        await user.press("9", "e", "enter", "w", "enter")
        await user.see("Wrote homes-1.html")
        expected = user.session.open_run.model.predict(homes)
    assert_frame_equal(tui_nn.load("homes-1.tuinn").predict(homes), expected)
    command("report", "projects/homes", "-o", "by_command.html")
    assert Path("homes-1.html").read_text() == Path("by_command.html").read_text()


async def test_cross_validation_and_the_final_model(app):
    async with app() as user:
        await user.train()
        await user.press("9", "c")
        await user.answer("2")
        await user.see("Cross-validating run 1", "Actual RMS")
        await user.press("escape", "F")
        await user.land()
        await user.see("Final model, on all rows")
        await user.press("9")
        await user.see("final model of 1", "earlier")


async def test_remembered_rows_make_a_child_run(app, homes):
    pd.read_csv(homes).head(9).assign(age=5).to_csv("more.csv", index=False)
    async with app({"ensemble.correction": "on"}) as user:
        await user.train()
        await user.press("9", "m")
        await user.answer("more.csv")
        await user.see("from 1")
        assert user.session.project.run(2).report["remembered"] == 9


async def test_slow_work_shows_its_progress_and_esc_cancels_it(app):
    async with app() as user:
        await user.train()
        user.session.choose(user.session.chosen | {"stopping.max_epochs": "off"})
        await user.press("t", "f")
        await user.until(lambda: user.session.open_run.run.number == 2)
        await user.land()
        await user.press("9", "c")
        await user.pilot.press("enter")
        await user.see("Cross-validating", "Esc cancels")
        await user.press("escape")
        await user.see("was cancelled")
        await user.app.workers.wait_for_complete()
        assert user.shell.current == "runs"


async def test_an_export_that_holds_rows_says_so(app, sold):
    async with app(sold | {"model": "sfam"}) as user:
        await user.train()
        await user.press("e", "enter")
        await user.see("Wrote homes-1.tuinn.", "The file holds training rows")
