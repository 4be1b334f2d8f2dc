"""Every picture leads to its rows; and what Browse does with them."""

from pathlib import Path

import numpy as np
import pandas as pd


def listed(user):
    assert user.shell.current == "browse"
    return user.page.sample.rows[user.page.positions]


async def test_the_box_browses_exactly_its_rows_and_esc_returns_to_the_same_view(app):
    async with app() as user:
        await user.train()
        sample, plot = user.page.sample, user.page.plot
        await user.press("enter")
        assert listed(user).tolist() == sample.rows.tolist()
        await user.press("escape", "right", "L", "K", "plus", "left")
        view, before, picture = plot.view, user.screen, plot.picture
        (x, y), inside = plot.box, np.ones(len(sample.rows), bool)
        for span, cells, count, values in [
            (view.x, x.cells(picture.width), picture.width, sample.actual),
            (view.y, y.cells(picture.height), picture.height, sample.estimate.predicted),
        ]:
            inside &= (span.at(cells.start / count) <= values) & (values < span.at(cells.stop / count))
        assert 0 < inside.sum() < len(inside) and view != plot.chart.whole
        await user.press("enter")
        assert listed(user).tolist() == sample.rows[inside].tolist()
        await user.press("escape")
        assert user.screen == before


async def test_resizing_keeps_the_zoom_and_the_box(app):
    async with app() as user:
        await user.train()
        await user.press("right", "plus")
        plot = user.page.plot
        view, box = plot.view, plot.box
        await user.pilot.resize_terminal(200, 60)
        await user.until(lambda: plot.picture.width > 140 and plot.picture.height > 45)
        assert (plot.view, plot.box) == (view, box)


async def test_a_stretch_of_the_series_is_browsed_by_double_click(app):
    async with app() as user:
        await user.train()
        await user.press("7")
        rows = user.page.sample.rows.tolist()
        await user.pilot.double_click(user.page.plot, offset=(25, 5))
        await user.until(lambda: user.shell.current == "browse")
        stretch = listed(user).tolist()
        start = rows.index(stretch[0])
        assert stretch == rows[start : start + len(stretch)] and 0 < start < len(rows) - len(stretch)


async def test_a_cell_of_a_large_matrix_is_scrolled_to_and_browsed(app, homes):
    frame = pd.read_csv(homes)
    frame["band"] = [f"b{rank // 5:02}" for rank in frame.area.argsort().argsort()]
    frame.to_csv(homes, index=False)
    async with app({"data.targets": ["band"], "model": "sfam"}) as user:
        await user.train()
        sample = user.page.sample
        actual, predicted = sample.actual.max(), sample.estimate.predicted[sample.actual.argmax()]
        user.page.grid.go(actual, predicted + 1)
        await user.see(f"Actual b39, predicted {sample.class_name(predicted)}")
        assert sample.class_name(predicted) in user.screen.splitlines()[4]
        await user.press("enter")
        cell = (sample.actual == actual) & (sample.estimate.predicted == predicted)
        assert listed(user).tolist() == sample.rows[cell].tolist()


async def test_browse_filters_sorts_and_searches(app, sold, homes):
    frame = pd.read_csv(homes)
    async with app(sold) as user:
        await user.train()
        await user.press("5")
        await user.see("actual predicted votes MV MV95")
        sample = user.page.sample
        await user.press("f")
        assert listed(user).tolist() == sample.rows[sample.actual != sample.estimate.predicted].tolist()
        await user.press("f", "f")
        assert listed(user).tolist() == sample.rows[sample.estimate.vote.mv95 < 0].tolist()
        await user.press("f", *"lllll", "r", "r")
        assert frame.area[listed(user)].tolist() == sorted(frame.area[sample.rows], reverse=True)
        await user.find("rye")
        assert set(listed(user)) == set(sample.rows[frame.town[sample.rows] == "Rye"])
        await user.press("enter")
        await user.see("p-value", "agreement among members")
        await user.press("escape", "escape")
        assert len(listed(user)) == 40


async def test_export_writes_what_is_listed_and_overwrites_nothing_unasked(app, homes):
    frame = pd.read_csv(homes)
    Path("old.csv").write_text("mine")
    async with app() as user:
        await user.train()
        await user.press("5", "f", "f", "y", "e")
        assert user.app.clipboard.startswith(f"{listed(user)[0] + 1}\t")
        await user.answer("homes.csv")
        await user.see("is an input")
        await user.answer("old.csv")
        await user.see("Enter again replaces it")
        assert Path("old.csv").read_text() == "mine"
        await user.press("enter")
        await user.see("Wrote 20 rows")
        written = pd.read_csv("old.csv")
        assert written.price.tolist() == frame.price[listed(user)].tolist() == written.actual.tolist()
        assert written.difference.abs().is_monotonic_decreasing


async def test_samples_and_targets_take_turns(app, homes):
    homes.write_text(homes.read_text() + "50,5,Ely,,\n")
    async with app({"data.targets": ["price", "sold"]}) as user:
        await user.train()
        await user.see("Actual RMS", "Mean alone")
        await user.press("T")
        await user.see("MV95 error")
        for sign in ["members that held", "train · 160", "unlabelled · 1", "all · 201"]:
            await user.press("s")
            await user.see(sign)


async def test_a_threshold_becomes_a_cost_but_not_from_test_rows(app, sold):
    async with app(sold) as user:
        await user.train()
        await user.press("V", *["left_square_bracket"] * 6, "C")
        await user.see("Threshold 0.2", "would flatter")
        await user.press("s", "C")
        sample, code = user.page.sample, user.page.code
        assert user.session.project.chosen["decision.costs"] == {sample.class_name(code): 4}
        await user.press("enter")
        assert len(listed(user)) == (sample.estimate.probabilities[:, code] >= 0.2).sum()


async def test_sfams_conflicting_rows_are_listed(app, homes):
    header, *rows = homes.read_text().splitlines()
    homes.write_text("\n".join([header, "9,9,Ely,yes,9", "9,9,Ely,no,9", *rows]))
    async with app({"data.targets": ["sold"], "model": "sfam", "split.method": "ordered"}) as user:
        await user.train()
        await user.press("5", "S")
        await user.find("conflicting")
        await user.press("enter")
        assert listed(user).tolist() == [0, 1]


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


async def test_what_if_moves_the_prediction_of_the_browsed_row(app, homes):
    async with app() as user:
        await user.train()
        await user.press("5", "down")
        row = listed(user)[1]
        await user.press("w")
        await user.see(f"Row {row + 1}", "Nearest trained")
        await user.find("area")
        await user.press("enter")
        await user.answer("190")
        expected = user.session.outcome.model.predict(pd.read_csv(homes).iloc[[row]].assign(area=190))
        await user.see(f"Predicted {expected.price_predicted.item():.1f}", "With the changes")
        await user.press("b")
        assert set(listed(user)) < set(user.session.outcome.samples["train"])


async def test_costs_are_set_and_the_model_exported_from_the_results(app, sold):
    async with app(sold) as user:
        await user.train()
        await user.press("e", "enter")
        await user.see("Wrote homes-1.tuinn")
        await user.press("dollar_sign", "enter")
        await user.answer("20")
        await user.see("The costs have changed")
        assert list(user.session.settings.decision.costs.values()) == [20]
