from tui_nn.project import Project

QUICK = {"data.targets": ["price"], "effort": "quick", "stopping.max_epochs": 3}


async def test_one_key_cycles_the_effort_and_its_time_is_shown(app, homes):
    Project.open(homes).save(QUICK)
    async with app(None) as user:
        for name in ["standard", "best", "quick"]:
            await user.press("e")
            await user.see(f"effort {name} · about")
            assert Project.open(homes).chosen["effort"] == name


async def test_trying_harder_goes_on_from_the_run_and_train_ranks_its_recipes(app, homes):
    Project.open(homes).save(QUICK)
    async with app(None) as user:
        await user.train()
        await user.press("E")
        await user.see("Try harder", "About")
        await user.press("enter")
        await user.until(lambda: user.session.open_run.run.number == 2)
        await user.land()
        run = user.session.open_run.run
        assert (run.parent, run.settings.effort) == (1, "standard")
        await user.press("4")
        await user.see(
            "Validation RMSE of price", f"the ensemble {run.report['leaderboard']['ensemble']:.2f}"
        )
        await user.press("c")
        await user.see("Stopping rules")


async def test_no_more_effort_is_offered_than_fixed_settings_can_spend(app):
    async with app({"preset": "plain"}) as user:
        assert "effort" not in user.screen
        await user.train()
        assert "try harder" not in user.screen
