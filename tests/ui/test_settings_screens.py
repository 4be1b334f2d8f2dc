"""Configure, Advanced and Split."""

import pandas as pd

from tui_nn.project import Project


def saved(homes):
    return Project.open(homes).chosen


async def test_roles_and_kinds_are_saved_as_they_are_chosen(app, homes):
    async with app() as user:
        await user.press("down", "x", "down", "down", "p")
        await user.see("Predict sold from 3 inputs")
        await user.press("G", "enter", "down", "down", "enter")
        await user.see("Predict sold, price from 2 inputs")
        await user.press("g", "down", "x", "c", "down", "enter")
    assert saved(homes)["data.targets"] == ["sold", "price"]
    assert saved(homes)["data.categories"] == ["age"]
    assert "data.ignore" not in saved(homes)


async def test_a_long_range_is_rounded_in_the_grid_and_whole_below_it(app, homes):
    frame = pd.read_csv(homes)
    frame.assign(area=(frame.area**4).clip(9_999_000.5, 999_999_999)).to_csv(homes, index=False)
    async with app() as user:
        await user.see("10M to 1G", "9999000 to 999999999")


async def test_a_column_that_was_set_aside_shows_why_and_can_be_kept(app, homes):
    header, *rows = homes.read_text().splitlines()
    homes.write_text("\n".join([f"id,{header}", *(f"{n},{row}" for n, row in enumerate(rows, 1))]))
    async with app() as user:
        await user.see("id: set aside")
        await user.press("x")
        assert "id" in user.session.draft.dataset.inputs


async def test_a_setting_is_checked_as_typed_and_can_be_reset(app, homes):
    async with app() as user:
        await user.press("2")
        await user.find("mlp.dropout")
        await user.press("enter", "7")
        await user.see("mlp.dropout cannot be 7")
        await user.press("enter")
        assert "mlp.dropout" not in saved(homes)
        await user.answer("0.25")
        assert saved(homes)["mlp.dropout"] == 0.25
        await user.press("r")
        assert "mlp.dropout" not in saved(homes)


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


async def test_overlapping_ranges_are_never_called_test(app):
    async with app({"split.train_rows": ["1-150"], "data.exclude_rows": ["1-5"]}) as user:
        await user.press("3")
        await user.find("test_rows")
        await user.press("enter")
        await user.answer("101-200")
        await user.see("train 145", "test 50", "overlap 50", "Left out:", "(5 rows)")
        await user.train()
        await user.press("S")
        await user.find("overlap")
        await user.press("enter")
        await user.see("overlap · 50 rows", "also trained on")


async def test_the_file_is_read_again_on_request(app, homes):
    async with app() as user:
        await user.train()
        assert user.session.outcome.table is user.session.draft.table
        homes.write_text("".join(homes.read_text().splitlines(keepends=True)[:101]))
        await user.press("1", "R")
        await user.see("100 rows")
        await user.press("9", "enter")
        await user.land()
        assert "has changed" in user.session.outcome.no_table
