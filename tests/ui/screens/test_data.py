import numpy as np
import pandas as pd


async def test_the_table_is_filtered_sorted_counted_and_plotted(app, homes):
    frame = pd.read_csv(homes)
    async with app() as user:
        await user.press("v", "f")
        await user.see("Enter accepts")
        user.app.focused.value = "age < 20 and twon == 'Rye'"
        await user.see("no column 'twon'", "Did you mean 'town'")
        young = frame.query("age < 20")
        user.app.focused.value = "age < 20"
        await user.see(f"Keeps {len(young)} of 200 rows")
        await user.press("enter", "r", "r")
        assert (
            user.page.step.listed.tolist()
            == young.sort_values("area", ascending=False, kind="stable").index.tolist()
        )

        await user.press("right", "right", "c")
        town, count = next(iter(young.town.value_counts().items()))
        await user.see(f"{town} {count}")
        await user.press("enter")
        assert user.page.step.rows.tolist() == young.index[young.town == town].tolist()

        await user.press("escape", "escape", "left", "left", "p", "right", "enter")
        boxed = frame.iloc[user.page.step.rows]
        assert 0 < len(boxed) < len(young)
        inside = young.area.between(*boxed.area.agg(["min", "max"]))
        inside &= young.price.between(*boxed.price.agg(["min", "max"]))
        assert boxed.index.tolist() == young.index[inside].tolist()

        await user.press("F", "enter")
        assert user.session.preview.dataset.excluded == {"left out by data.filter": 200 - len(young)}


async def test_a_column_is_derived_trained_on_and_removed(app, homes):
    first = pd.read_csv(homes).iloc[0]
    async with app() as user:
        await user.press("d")
        await user.see("Enter accepts")
        user.app.focused.value = "both = area + ag"
        await user.until(lambda: user.app.focused._suggestion == "both = area + age")
        await user.press("end", "right")
        await user.see(f"{first.area + first.age:g}")
        await user.press("enter")
        await user.see("from 5 inputs")
        await user.train()
        await user.press("5")
        assert "both" in user.page.listing.columns

        await user.press("1")
        await user.find("both")
        await user.press("x", "d")
        await user.answer("both =")
        assert not user.session.problem
        assert "both" not in user.session.preview.table.names


async def test_previews_read_an_undeclared_missing_code_as_training_will(app, homes):
    frame = pd.read_csv(homes)
    frame.loc[:19, "age"] = -999
    frame.to_csv(homes, index=False)
    async with app() as user:
        await user.press("d")
        await user.see("Enter accepts")
        user.app.focused.value = "months = 12 * age"
        await user.see("and 20 blank")
        await user.press("escape", "f")
        await user.see("Use the rows where")
        user.app.focused.value = "age < 20"
        await user.see(f"Keeps {frame.age.between(0, 20, 'left').sum()} of 200 rows")


async def test_browse_filters_by_results_and_says_why(app):
    async with app() as user:
        await user.train()
        await user.press("5", "F")
        await user.answer("predicted > actual and town != 'Ely'")
        sample, towns = user.page.sample, np.array(user.session.open_run.table.text("town", slice(None)))
        errors = sample.numbers.predicted - sample.actual
        kept = (errors > 0) & (towns[sample.rows] != "Ely")
        assert user.listed_rows.tolist() == sample.rows[kept].tolist()
        await user.see(f"RMS {np.sqrt(np.mean(errors[kept] ** 2)):.4g}")
        await user.press("enter")
        await user.see("Why price is", "usual price", "raises it")
        await user.press("escape", "escape", "F")
        await user.answer("miss")
        assert user.page.positions.tolist() == np.flatnonzero(user.page.listing.missed).tolist()


async def test_the_error_by_a_column_leads_to_its_rows(app):
    async with app() as user:
        await user.train()
        await user.press("W")
        await user.see("No segment is worse")
        await user.press("c")
        await user.find("town")
        await user.press("enter")
        line = user.session.open_run.explainer.errors_by("town").iloc[0]
        await user.press("enter")
        assert len(user.listed_rows) == line["rows"]
        assert user.page.listing.loss[user.page.positions].mean() == line["error"]
        await user.press("s")
        assert user.page.sample is user.session.open_run.sample


async def test_a_threshold_a_later_file_and_a_comparison(app, sold, homes):
    pd.read_csv(homes).eval("age = age + 30").to_csv("later.csv", index=False)
    async with app(sold) as user:
        await user.train()
        await user.press("9", "D", "enter")
        await user.see("Enter accepts")
        user.app.focused.value = "9"
        await user.see("at this threshold", "cost per row")
        await user.press("enter")
        await user.see("Run 2 predicts")
        assert user.session.open_run.run.parent == 1

        await user.press("9", "g", "n")
        await user.answer("cautious")
        await user.press("C")
        await user.see("cost on 40 rows that none learnt")
        await user.press("enter")
        await user.see("Where the runs disagree", "run 2")

        await user.press("9", "d")
        await user.answer("later.csv")
        await user.see("Moved in these 200 rows: age.")
        await user.press("a")
        await user.train()
        await user.press("9")
        await user.see("cautious", "not on run 3's rows")
        assert len(user.session.open_run.table) == 400
