from pathlib import Path


async def test_a_sample_opens_from_the_start_screen(app):
    async with app(None, path=None) as user:
        await user.find("penguins")
        await user.press("enter")
        await user.see("Predict species")
    assert Path("projects/penguins/project.toml").is_file()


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
