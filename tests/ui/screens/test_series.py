import numpy as np
import pandas as pd


async def test_a_stretch_of_the_series_is_browsed_by_double_click(app):
    async with app() as user:
        await user.train()
        await user.press("7")
        await user.see("sorted by prediction")
        await user.press("v")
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


async def test_many_series_are_listed_worst_first_and_forecast_without_their_inputs(app):
    random = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([["calm", "jumpy"], pd.date_range("2024-01-01", periods=60)])
    frame = rows.to_frame(index=False, name=["shop", "day"]).assign(price=random.normal(5, 1, 120))
    frame["sold"] = 50 + random.normal(size=120) + 30 * (frame.index >= 112)
    frame.to_csv("shops.csv", index=False)
    async with app({"data.targets": ["sold"], "data.order": "day"}, "shops.csv", size=(100, 30)) as user:
        await user.train()
        await user.press("7")
        await user.see("2 series, worst test MASE first", "sold · jumpy", "2024-0")
        await user.press("down", "f")
        await user.answer("20")
        await user.see("sold · calm", "2024-03-", "Backtest", "'price'")
        await user.press("enter")
        await user.until(lambda: user.shell.current == "browse")
        assert set(frame.shop[user.listed_rows]) == {"calm"}


async def test_dated_events_are_not_offered_a_forecast(app):
    random = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 60, 200), "D")
    size = random.normal(size=200)
    frame = pd.DataFrame({"day": days, "size": size, "paid": 3 * size + random.normal(size=200)})
    frame.to_csv("events.csv", index=False)
    async with app({"data.targets": ["paid"], "data.order": "day"}, "events.csv") as user:
        await user.train()
        await user.press("7")
        await user.see("In view")
        assert not user.page.offers("forecast")
