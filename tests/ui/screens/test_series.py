import numpy as np
import pandas as pd


async def test_a_stretch_of_the_series_is_browsed_by_double_click(app):
    async with app() as user:
        await user.train()
        await user.press("7")
        rows = user.page.sample.rows.tolist()
        await user.pilot.double_click(user.page.plot, offset=(25, 5))
        await user.until(lambda: user.shell.current == "browse")
        stretch = user.listed_rows.tolist()
        start = rows.index(stretch[0])
        assert stretch == rows[start : start + len(stretch)] and 0 < start < len(rows) - len(stretch)


async def test_a_series_is_forecast_and_exported(app):
    months = pd.date_range("2010-01-01", periods=96, freq="MS")
    sales = 50 + np.arange(96) + 9 * np.sin(np.arange(96) * np.pi / 6)
    pd.DataFrame({"month": months, "sales": sales}).to_csv("sales.csv", index=False)
    async with app({"data.targets": ["sales"], "data.order": "month", "data.lags": 3}, "sales.csv") as user:
        await user.train()
        await user.press("7", "f")
        await user.answer("6")
        await user.press("e")
        await user.answer("ahead.csv")
        await user.press("v")
        await user.see("2018-06")
    assert pd.read_csv("ahead.csv").month.str[:7].tolist() == [f"2018-0{month}" for month in range(1, 7)]
