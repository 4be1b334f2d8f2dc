from tui_nn.project import Project


def saved(homes):
    return Project.open(homes).chosen


async def test_a_setting_is_checked_as_typed_and_can_be_reset(app, homes):
    async with app() as user:
        await user.press("2")
        await user.find("mlp.dropout")
        await user.press("enter", "7")
        await user.see("“Dropout” cannot be 7")
        await user.press("enter")
        assert "mlp.dropout" not in saved(homes)
        await user.answer("0.25")
        assert saved(homes)["mlp.dropout"] == 0.25
        await user.press("r")
        assert "mlp.dropout" not in saved(homes)


async def test_what_auto_came_to_is_shown_after_a_run(app):
    async with app({"mlp.activation": "auto"}) as user:
        await user.train()
        await user.press("2")
        await user.find("mlp.output")
        await user.see("Output function auto → identity")


async def test_only_the_models_own_settings_are_listed(app):
    async with app({"model": "sfam"}) as user:
        await user.press("2")
        sections = {setting.section for setting in user.page.form.settings}
        assert "sfam" in sections and "mlp" not in sections


async def test_ranges_and_missing_codes_are_set_per_column(app, homes):
    async with app() as user:
        await user.press("2")
        for key, text in [("scaling.ranges", "[0, 100]"), ("data.missing_codes", "[99]")]:
            await user.find(key)
            await user.press("enter", "down", "enter")
            await user.answer(text)
        assert saved(homes)["scaling.ranges"] == {"age": [0, 100]}
        assert saved(homes)["data.missing_codes"] == {"age": [99]}
        await user.press("enter", "down", "enter")
        await user.answer("")
        assert not saved(homes).get("data.missing_codes")
