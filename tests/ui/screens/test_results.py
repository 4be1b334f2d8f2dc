"""The Results screen: every picture leads to its rows."""

import numpy as np
import pandas as pd


async def test_the_box_browses_exactly_its_rows_and_esc_returns_to_the_same_view(app):
    async with app() as user:
        await user.train()
        sample, plot = user.page.sample, user.page.plot
        await user.press("enter")
        assert user.listed_rows.tolist() == sample.rows.tolist()
        await user.press("escape", "right", "L", "K", "plus", "left")
        view, before, picture = plot.view, user.screen, plot.picture
        (x, y), inside = plot.box, np.ones(len(sample.rows), bool)
        for span, cells, count, values in [
            (view.x, x.cells(picture.width), picture.width, sample.actual),
            (view.y, y.cells(picture.height), picture.height, sample.predictions.predicted),
        ]:
            inside &= (span.at(cells.start / count) <= values) & (values < span.at(cells.stop / count))
        assert 0 < inside.sum() < len(inside) and view != plot.chart.full_view
        await user.press("enter")
        assert user.listed_rows.tolist() == sample.rows[inside].tolist()
        await user.press("escape")
        assert user.screen == before


async def test_resizing_keeps_the_zoom_and_the_box(app):
    async with app() as user:
        await user.train()
        await user.press("right", "plus")
        plot = user.page.plot
        view, box = plot.view, plot.box
        await user.pilot.resize_terminal(200, 60)
        await user.until(lambda: plot.picture.width > 140 and plot.picture.height > 25)
        assert (plot.view, plot.box) == (view, box)


async def test_a_large_terminal_shows_the_matrix_a_curve_and_the_importance_together(app, sold):
    async with app(sold, size=(160, 48)) as user:
        await user.train()
        await user.see(
            "↓ actual", "false alarm rate", "By class", "input share", "Balanced accuracy", "PR-AUC"
        )
        await user.pilot.resize_terminal(80, 24)
        await user.until(lambda: "By class" not in user.screen)


async def test_a_cell_of_a_large_matrix_is_scrolled_to_and_browsed(app, homes):
    frame = pd.read_csv(homes)
    frame["band"] = [f"b{rank // 5:02}" for rank in frame.area.argsort().argsort()]
    frame.to_csv(homes, index=False)
    async with app({"data.targets": ["band"], "model": "sfam"}) as user:
        await user.train()
        sample = user.page.sample
        actual, predicted = sample.actual.max(), sample.predictions.predicted[sample.actual.argmax()]
        user.page.grid.go(actual, predicted + 1)
        await user.see(f"Actual b39, predicted {sample.class_name(predicted)}")
        assert sample.class_name(predicted) in user.screen.splitlines()[4]
        await user.press("enter")
        cell = (sample.actual == actual) & (sample.predictions.predicted == predicted)
        assert user.listed_rows.tolist() == sample.rows[cell].tolist()


async def test_samples_and_targets_take_turns(app, homes):
    homes.write_text(homes.read_text() + "50,5,Ely,,\n")
    async with app({"data.targets": ["price", "sold"]}) as user:
        await user.train()
        await user.see("Actual RMS", "The mean")
        await user.press("T")
        await user.see("MV95 error")
        for sign in ["Each by the members", "train · 160", "unlabelled · 1", "all · 201"]:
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
        assert len(user.listed_rows) == (sample.predictions.probabilities[:, code] >= 0.2).sum()


async def test_costs_are_set_and_the_model_exported_from_the_results(app, sold):
    async with app(sold) as user:
        await user.train()
        await user.press("e", "enter")
        await user.see("Wrote homes-1.tuinn")
        await user.press("dollar_sign", "enter")
        await user.answer("20")
        await user.see("The costs have changed")
        assert list(user.session.settings.decision.costs.values()) == [20]
