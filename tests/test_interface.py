from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import tui_nn


@pytest.fixture
def frame(homes):
    return pd.read_csv(homes).set_axis(range(1000, 1200))


def test_train_writes_nothing_and_predicts_on_the_frames_index(frame, homes, quick):
    model = tui_nn.train(frame, target="sold", settings=quick)
    assert list(Path().iterdir()) == [homes]
    predictions = model.predict(frame.tail(3))
    assert predictions.index.tolist() == [1197, 1198, 1199]
    assert predictions.columns[0] == "sold_predicted"


def test_a_frame_its_file_and_a_saved_model_agree(frame, homes, quick):
    expected = tui_nn.train(frame, settings=quick).predict(frame)
    tui_nn.train(str(homes), settings=quick, jobs=1).save("any name")
    assert_frame_equal(tui_nn.load("any name").predict(frame), expected, check_exact=True)


def test_training_further_and_the_final_refit_match_the_commands(homes, quick, command):
    flags = [f"--set={key}={value}" for key, value in quick.items()]
    command("train", homes, *flags, "--final")
    command("train", homes, "--from-run", 1)
    first = tui_nn.train(homes, settings=quick)
    for run, model in [
        (2, tui_nn.train(homes, settings=quick, final=True)),
        (2, tui_nn.train(homes, parent=first, final=True)),
        (3, tui_nn.train(homes, parent=first)),
    ]:
        assert_frame_equal(
            model.predict(homes), tui_nn.load("projects/homes", run).predict(homes), check_exact=True
        )


def test_each_question_about_a_model_can_be_asked(frame, quick):
    old, new = frame.head(150), frame.tail(50)
    model = tui_nn.train(old, settings=quick | {"ensemble.correction": "on", "stopping.max_epochs": 60})
    assert tui_nn.report(model, new, "new.html")["targets"]["price"]["test"]["rows"] == 50
    assert "Actual RMS" in Path("new.html").read_text()
    assert next(iter(tui_nn.explain(model, new).importance().shares)) == "area"
    assert tui_nn.remember(model, new).report["remembered"] == 50
    assert tui_nn.validate(frame, settings=quick, folds=2)["rows"] == [100, 100]
    tui_nn.export(model, "weights.csv")
    assert len(pd.read_csv("weights.csv")) > 5 * 8


def test_forecast_takes_future_inputs_from_a_frame(frame, quick):
    series = frame[["area", "price"]].assign(day=pd.date_range("2020-01-01", periods=200))
    model = tui_nn.train(series, settings=quick | {"data.order": "day", "data.lags": 2})
    ahead = tui_nn.forecast(model, 2, pd.DataFrame({"area": [50, 150]}))
    assert ahead["day"].tolist() == ["2020-07-19", "2020-07-20"]


def test_bad_input_raises_one_kind_of_error(frame):
    with pytest.raises(tui_nn.InputError, match="Did you mean 'price'"):
        tui_nn.train(frame, target="prize")
    with pytest.raises(tui_nn.InputError, match="not ndarray"):
        tui_nn.train(frame.to_numpy())


@pytest.mark.parametrize("step", ["on_reading", "on_scoring"])
def test_train_tells_of_reading_and_scoring_and_either_can_cancel(homes, quick, step):
    def cancel(share):
        raise KeyboardInterrupt

    shares = []
    tui_nn.train(homes, settings=quick, **{step: shares.append})
    assert shares == sorted(shares)
    assert 0.7 < shares[-1] <= 1
    with pytest.raises(KeyboardInterrupt):
        tui_nn.train(homes, settings=quick, **{step: cancel})


@pytest.mark.parametrize("job", ["report", "explain", "remember", "export"])
def test_long_work_can_be_cancelled_from_its_progress(homes, quick, job):
    def cancel(share):
        if share >= 0.3:
            raise KeyboardInterrupt

    model = tui_nn.train(homes, settings=quick | {"ensemble.correction": "on"})
    arguments = {"report": [homes, "out.html"], "export": ["out.tuinn"]}.get(job, [homes])
    with pytest.raises(KeyboardInterrupt):
        getattr(tui_nn, job)(model, *arguments, on_progress=cancel)
    assert list(homes.parent.iterdir()) == [homes]


@pytest.fixture
def kinds(learn):
    return learn("kind", {"mlp.hidden": [4], "ensemble.members": 5, "stopping.max_epochs": 3})


def test_rows_may_be_dicts(kinds, plants):
    expected = kinds.predict_proba(plants[:2])
    assert list(expected) == kinds.classes == ["fern", "moss"]
    assert expected.sum(axis=1).tolist() == pytest.approx([1, 1])
    for rows in (plants[:2].to_dict("records"), plants[:2].to_dict("list")):
        assert kinds.predict_proba(rows).equals(expected)
    assert kinds.predict_proba(plants.iloc[0].to_dict()).to_numpy() == pytest.approx(expected[:1].to_numpy())


def test_a_notebook_shows_the_scores_and_keeps_text_as_text(learn, plants):
    model = learn("height", {"stopping.max_epochs": 2}, plants.rename(columns={"light": "<i>"}))
    page = model._repr_html_()
    assert f"{model.report['targets']['height']['test']['rms']:.4g}" in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    "call",
    [
        lambda model, rows: model.predict(rows.to_numpy()),
        lambda model, rows: model.predict({"light": [1, 2], "water": [1]}),
        lambda model, rows: model.predict_proba(rows, "height"),
        lambda model, rows: tui_nn.train(rows, "kind", ["seed"]),
        lambda model, rows: tui_nn.train(rows, "kind", jobs=0),
        lambda model, rows: tui_nn.train(rows, parent="model.tuinn"),
        lambda model, rows: tui_nn.validate(rows, "kind", folds="3"),
        lambda model, rows: tui_nn.explain(rows, model),
        lambda model, rows: tui_nn.export(model, None),
        lambda model, rows: tui_nn.load(3),
    ],
)
def test_a_wrong_argument_raises_input_error(kinds, plants, call):
    with pytest.raises(tui_nn.InputError):
        call(kinds, plants)


def test_a_row_of_totals_is_passed_through_with_no_prediction(kinds, plants):
    rows = plants[["soil", "light", "water", "noise"]][:3].assign(soil=["clay", "loam", "Total"])
    found = kinds.predict(rows)
    assert found.kind_predicted.isna().tolist() == [False, False, True]
    assert found.unfamiliar.tolist() == ["", "", ""]


def test_a_list_of_files_is_one_table(kinds, plants, tmp_path):
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    plants[:5].to_csv(paths[0], index=False)
    plants[5:9].to_csv(paths[1], index=False)
    assert kinds.predict(paths).kind_predicted.tolist() == kinds.predict(plants[:9]).kind_predicted.tolist()


def test_rows_that_the_filter_leaves_out_are_not_scored(learn, plants):
    model = learn("height", {"data.filter": "light > 0", "stopping.max_epochs": 2})
    rows = tui_nn.report(model, plants)["rows"]
    assert (rows["test"], rows["excluded"]) == ((plants.light > 0).sum(), (plants.light <= 0).sum())


def test_the_filter_holds_for_a_file_that_has_its_derived_columns_already(learn, plants):
    chosen = {"data.derive.sum": "light + water", "data.filter": "sum > 0", "stopping.max_epochs": 2}
    rows = plants.assign(sum=plants.light + plants.water)
    assert tui_nn.report(learn("height", chosen), rows)["rows"]["test"] == (rows["sum"] > 0).sum()


def test_a_class_that_only_validation_rows_have_counts_as_missed(learn, plants):
    plants.loc[290:, "kind"] = "cactus"
    model = learn("kind", {"split.validation_rows": "281-300", "split.test": 0, "stopping.max_epochs": 2})
    assert model.report["targets"]["kind"]["validation"]["error"] >= 0.5


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
def test_a_wide_series_is_trained_and_forecast_without_a_warning_from_pandas():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(70, 120))).add_prefix("x").assign(period=range(70))
    frame["y"] = frame.x0 + np.arange(70) / 10
    chosen = {"data.order": "period", "data.lags": 3, "stopping.max_epochs": 1, "effort": "quick"}
    model = tui_nn.train(frame[:66], "y", chosen)
    assert len(tui_nn.forecast(model, 4, frame[66:].drop(columns="y"))) == 4
