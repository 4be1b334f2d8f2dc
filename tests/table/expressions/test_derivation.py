import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table

QUICK = {"mlp.hidden": [8], "ensemble.members": 2, "stopping.max_epochs": 3}


def prepared(frame, chosen):
    settings = resolve(chosen)
    return prepare(read_table(frame, settings.data), settings)


@pytest.mark.parametrize(("model", "target"), [("mlp", "height"), ("sfam", "kind")])
def test_a_model_file_derives_its_columns_again(plants, tmp_path, model, target):
    frame = plants[["light", "water", "soil", target]]
    derive = {"product": "light * water", "rich": 'product > 0 and soil == "loam"'}
    settings = {"model": model, "data.ignore": ["water"]} | (QUICK if model == "mlp" else {})
    tui_nn.train(frame, target, settings | {"data.derive": derive}).save(tmp_path / "m.tuinn")
    loaded = tui_nn.load(tmp_path / "m.tuinn")

    by_hand = frame.assign(product=frame.light * frame.water)
    by_hand["rich"] = ((by_hand["product"] > 0) & (frame.soil == "loam")).astype(float)
    expected = tui_nn.train(by_hand, target, settings).predict(by_hand)
    pd.testing.assert_frame_equal(loaded.predict(frame.drop(columns=target)), expected)
    pd.testing.assert_frame_equal(loaded.predict(frame[:1].assign(product=99)), expected[:1], atol=1e-4)
    with pytest.raises(tui_nn.InputError, match=r"derives 'product' from .* 'water'"):
        loaded.predict(frame.drop(columns="water"))


def test_new_rows_are_read_as_the_training_table_was():
    days = pd.date_range("2024-01-01", periods=60).strftime("%m/%d/%Y")
    frame = pd.DataFrame({"day": days, "x": np.arange(60) % 7, "y": np.arange(60) % 5})
    chosen = {"data.targets": ["y"], "data.derive": {"m": "month(day)", "twice": "2 * x"}}
    derivation = prepared(frame, chosen | {"data.missing_codes": {"x": [6]}}).derivation
    new = derivation.apply(read_table(pd.DataFrame({"day": ["03/04/2024"], "x": [6]}), resolve({}).data))
    assert (new.text("m", slice(None)), new.text("twice", slice(None))) == (["3"], [""])


def test_filtered_rows_count_as_excluded(plants):
    chosen = {"data.targets": ["height"], "data.derive": {"wet": "water > 0"}}
    dataset = prepared(plants, chosen | {"data.filter": 'wet and soil != "sand"'})
    kept = plants.query('water > 0 and soil != "sand"').index
    assert sorted([*dataset.samples["train"], *dataset.samples["test"]]) == kept.tolist()
    assert dataset.excluded == {"left out by data.filter": 300 - len(kept)}


def test_a_column_made_from_the_target_is_refused_as_an_input(plants):
    chosen = {"data.targets": ["height"], "data.derive": {"a": "Height * noise", "b": "a + light"}}
    with pytest.raises(tui_nn.InputError, match="'b' is made from the target 'height'"):
        prepared(plants, chosen | {"data.ignore": ["a"]})
    assert "b" not in prepared(plants, chosen | {"data.ignore": ["a", "b"]}).inputs


def test_a_derived_target_hides_its_ingredients_and_is_blank_where_they_are(plants):
    plants.loc[:9, "height"] = np.nan
    derive = {"tall": "height > 10", "blurred": "height + 9 * noise"}
    dataset = prepared(plants, {"data.targets": ["tall"], "data.derive": derive})
    assert {"height", "blurred"} <= dataset.ignored.keys()
    assert dataset.samples["unlabelled"].tolist() == list(range(10))


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"data.derive": {"a": "light + wter"}}, r"data.derive.a, character 9, at 'wter'.*'water'"),
        ({"data.derive": {"a": "b", "b": "light"}}, "no column 'b'"),
        ({"data.derive": {"Light": "water"}}, "already"),
        ({"data.filter": "light >"}, "data.filter, character 8"),
        ({"data.filter": "light > 5"}, "data.filter"),
    ],
)
def test_a_fault_names_its_setting(plants, chosen, words):
    with pytest.raises(tui_nn.InputError, match=words):
        prepared(plants, {"data.targets": ["height"]} | chosen)


def test_the_last_column_is_the_files_last(plants):
    assert list(prepared(plants, {"data.outputs": 1, "data.derive": {"a": "2 * light"}}).targets) == ["kind"]
    assert list(prepared(plants, {"data.derive": {"a": "light > 0"}}).targets) == list(
        prepared(plants, {}).targets
    )


@pytest.fixture
def coded(plants):
    """The first ten rows have an undeclared missing code for their light."""
    plants.loc[:9, "light"] = -999
    return plants[["light", "water", "height"]]


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, ""),
        ({"data.detect_missing": False}, "-1998"),
        ({"data.missing_codes": {"light": []}}, "-1998"),
        ({"data.filter": "light != -999"}, "-1998"),
        ({"data.filter": "water != -999"}, ""),
    ],
)
def test_an_expression_sees_an_undeclared_code_as_blank_unless_told_otherwise(coded, chosen, expected):
    dataset = prepared(coded, {"data.targets": ["height"], "data.derive": {"twice": "2 * Light"}} | chosen)
    assert dataset.table.text("twice", slice(10)) == [expected] * 10


@pytest.mark.parametrize("condition", ["light < 100", "not blank(light)", "light != -999"])
def test_the_filter_leaves_out_an_undeclared_code(coded, condition):
    dataset = prepared(coded, {"data.targets": ["height"], "data.filter": condition})
    assert dataset.excluded == {"left out by data.filter": 10}


def test_a_model_file_derives_by_the_codes_that_training_found(coded, tmp_path):
    chosen = QUICK | {"data.derive": {"total": "light + water"}, "data.ignore": ["light"]}
    tui_nn.train(coded, "height", chosen).save(tmp_path / "m.tuinn")
    new = read_table(pd.DataFrame({"light": [-999, 9999, 1], "water": 2}), resolve({}).data)
    np.testing.assert_array_equal(tui_nn.load(tmp_path / "m.tuinn").read(new)["total"], [np.nan, 10001, 3])


def test_new_rows_are_filtered_by_the_codes_that_training_found(coded, tmp_path):
    tui_nn.train(coded, "height", QUICK | {"data.filter": "not blank(light)"}).save(tmp_path / "m.tuinn")
    new = coded[9:30].copy()
    new.loc[10:12, "light"] = 9999
    assert tui_nn.report(tui_nn.load(tmp_path / "m.tuinn"), new)["rows"]["test"] == 20
