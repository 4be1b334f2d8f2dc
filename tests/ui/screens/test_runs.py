from pathlib import Path


async def test_runs_are_compared_pinned_and_opened(app):
    async with app() as user:
        await user.train()
        user.session.choose(user.session.chosen | {"seed": 5})
        await user.press("1")
        await user.train()
        await user.press("9", "space", "down", "p")
        await user.see("Random seed 5", "1 pinned")
        assert [layer.label for layer in user.page.plot.chart.layers] == ["run 2", "run 1"]
        assert user.session.project.run().number == 1
        await user.press("u", "enter")
        await user.land()
        assert (user.session.open_run.run.number, user.session.settings.seed) == (1, 0)


async def test_a_damaged_run_leaves_the_others_usable(app):
    async with app() as user:
        await user.train()
        await user.press("1")
        await user.train()
    Path("projects/homes/runs/0002/report.json").write_text("{")
    async with app() as user:
        await user.press("9")
        await user.see("2 damaged", "1 finished")
        await user.see("missing or damaged")
        assert "export" not in user.screen
        await user.press("down", "enter")
        await user.land()
