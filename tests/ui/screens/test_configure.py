"""The Configure screen, and the samples that follow from it."""

import pandas as pd

from tui_nn.project import Project


def saved(homes):
    return Project.open(homes).chosen


async def test_roles_and_kinds_are_saved_as_they_are_chosen(app, homes):
    async with app() as user:
        await user.press("down", "x", "down", "down", "p")
        await user.see("Predict sold from 3 inputs")
        assert (user.page.grid.row, user.page.column.name) == (0, "sold")
        await user.press("G", "enter", "down", "down", "enter")
        await user.see("Predict sold, price from 2 inputs")
        await user.find("age")
        await user.press("x", "c", "down", "enter")
    assert saved(homes)["data.targets"] == ["sold", "price"]
    assert saved(homes)["data.categories"] == ["age"]
    assert "data.ignore" not in saved(homes)


async def test_a_long_range_is_rounded_in_the_grid_and_whole_below_it(app, homes):
    frame = pd.read_csv(homes)
    frame.assign(area=(frame.area**4).clip(9_999_000.5, 999_999_999)).to_csv(homes, index=False)
    async with app(size=(140, 30)) as user:
        await user.see("10M to 1G", "9999000 to 999999999")


async def test_the_target_is_shown_by_level_from_training_rows_alone(app, homes):
    async with app() as user:
        await user.find("town")
        train = pd.read_csv(homes).iloc[user.session.preview.dataset.samples["train"]]
        await user.see(*(f"{town} {mean:.1f}" for town, mean in train.groupby("town").price.mean().items()))


async def test_a_column_that_was_set_aside_shows_why_and_can_be_kept(app, homes):
    header, *rows = homes.read_text().splitlines()
    homes.write_text("\n".join([f"id,{header}", *(f"{n},{row}" for n, row in enumerate(rows, 1))]))
    async with app() as user:
        await user.see("id: set aside")
        await user.press("x")
        assert "id" in user.session.preview.dataset.inputs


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


async def test_a_file_is_added_to_the_table_and_no_export_replaces_it(app, homes):
    pd.read_csv(homes).head(30).assign(age=99).to_csv("later.csv", index=False)
    async with app() as user:
        await user.press("a")
        await user.answer("later.csv")
        await user.see("230 rows")
        await user.train()
        await user.press("5", "e")
        await user.answer("later.csv")
        await user.see("is an input")


async def test_the_file_is_read_again_on_request(app, homes):
    async with app() as user:
        await user.train()
        assert user.session.open_run.table is user.session.preview.table
        homes.write_text("".join(homes.read_text().splitlines(keepends=True)[:101]))
        await user.press("1", "R")
        await user.see("100 rows")
        await user.press("9", "enter")
        await user.land()
        assert "has changed" in user.session.open_run.table_problem
