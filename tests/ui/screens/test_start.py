from pathlib import Path

import pandas as pd


async def test_a_sample_opens_from_the_start_screen(app):
    async with app(None, path=None) as user:
        await user.find("penguins")
        await user.press("enter")
        await user.see("Predict species")
    assert Path("projects/penguins/project.toml").is_file()


async def test_only_tables_are_listed_and_the_one_under_the_cursor_is_previewed(app):
    Path("clean.py").write_text("print()")
    async with app(None, path=None) as user:
        await user.find("homes.csv")
        await user.see("area age town sold price", "5 columns")
        assert "clean.py" not in [entry.name for entry in user.page.entries]


async def test_a_folder_of_parquet_parts_opens_as_one_table(app, homes):
    Path("parts").mkdir()
    for name in "ab":
        pd.read_csv(homes).to_parquet(f"parts/{name}.parquet")
    async with app(None, path=None) as user:
        await user.find("parts/")
        await user.press("P")
        await user.see("400 rows")


async def test_a_file_opens_from_the_listing_or_by_its_path(app):
    Path("inner").mkdir()
    Path("inner/flats.csv").write_bytes(Path("homes.csv").read_bytes())
    async with app(None, path=None) as user:
        await user.find("inner/")
        await user.press("enter", "down", "enter")
        await user.see("tui-nn flats", "200 rows")
        await user.press("o", "p")
        await user.answer("hoes.csv")
        await user.see("No such file")
        await user.answer("homes.csv")
        await user.see("tui-nn homes", "200 rows")
