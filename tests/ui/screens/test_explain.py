import pandas as pd


async def test_what_if_moves_the_prediction_of_the_browsed_row(app, homes):
    async with app() as user:
        await user.train()
        await user.press("5", "down")
        row = user.listed_rows[1]
        await user.press("w")
        await user.see(f"Row {row + 1}", "Nearest trained")
        await user.find("area")
        await user.press("enter")
        await user.answer("190")
        expected = user.session.open_run.model.predict(pd.read_csv(homes).iloc[[row]].assign(area=190))
        await user.see(f"Predicted {expected.price_predicted.item():.1f}", "With the changes")
        await user.press("b")
        assert set(user.listed_rows) < set(user.session.open_run.samples["train"])
