from pathlib import Path

import pandas as pd


async def test_browse_filters_sorts_and_searches(app, sold, homes):
    frame = pd.read_csv(homes)
    async with app(sold) as user:
        await user.train()
        await user.press("5")
        await user.see("actual predicted probability age")  # Whether a home is sold follows its age.
        await user.press("v")
        await user.see("actual predicted votes MV MV95")
        sample = user.page.sample
        await user.press("f")
        assert (
            user.listed_rows.tolist() == sample.rows[sample.actual != sample.predictions.predicted].tolist()
        )
        await user.press("f", "f")
        assert user.listed_rows.tolist() == sample.rows[sample.predictions.vote.mv95 < 0].tolist()
        await user.press(
            "f", *"l" * (user.page.listing.columns.index("area") - user.page.grid.column), "r", "r", "v"
        )
        assert frame.area[user.listed_rows].tolist() == sorted(frame.area[sample.rows], reverse=True)
        await user.find("rye")
        assert set(user.listed_rows) == set(sample.rows[frame.town[sample.rows] == "Rye"])
        await user.press("enter")
        await user.see("p-value", "MV95 measures agreement")
        await user.press("escape", "escape")
        assert len(user.listed_rows) == 40


async def test_export_writes_what_is_listed_and_overwrites_nothing_unasked(app, homes):
    frame = pd.read_csv(homes)
    Path("old.csv").write_text("mine")
    async with app() as user:
        await user.train()
        await user.press("5", "f", "f", "y", "e")
        assert user.app.clipboard.startswith(f"{user.listed_rows[0] + 1}\t")
        await user.answer("homes.csv")
        await user.see("is an input")
        await user.answer("old.csv")
        await user.see("Enter again replaces it")
        assert Path("old.csv").read_text() == "mine"
        await user.press("enter")
        await user.see("Wrote 20 rows")
        written = pd.read_csv("old.csv")
        assert written.price.tolist() == frame.price[user.listed_rows].tolist() == written.actual.tolist()
        assert written.difference.abs().is_monotonic_decreasing


async def test_sfams_conflicting_rows_are_listed(app, homes):
    header, *rows = homes.read_text().splitlines()
    homes.write_text("\n".join([header, "9,9,Ely,yes,9", "9,9,Ely,no,9", *rows]))
    async with app({"data.targets": ["sold"], "model": "sfam", "split.method": "ordered"}) as user:
        await user.train()
        await user.press("5", "S")
        await user.find("conflicting")
        await user.press("enter")
        assert user.listed_rows.tolist() == [0, 1]
