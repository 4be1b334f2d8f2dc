import json
from itertools import product
from math import comb

import numpy as np
import pandas as pd
import pytest

import tui_nn

QUICK = {"mlp.hidden": [16], "ensemble.members": 2, "stopping.max_epochs": 30}


def eight_inputs(rows=400):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, 7)), columns=list("abcdefg"))
    frame["town"] = rng.choice(["Ely", "Rye", "Wem"], rows)
    frame["y"] = 3 * frame.a + 2 * frame.b * frame.c + frame.d * frame.e * (frame.town == "Rye")
    frame.loc[::9, "f"] = np.nan
    return frame


def enumerated(model, row, column):
    """Shapley's formula over every coalition, through `predict` alone."""
    background = model.summary.background()
    masks = np.array(list(product([False, True], repeat=background.shape[1])))
    mixed = background.astype(object).iloc[np.tile(np.arange(len(background)), len(masks))]
    own = np.repeat(masks, len(background), axis=0)
    mixed = pd.DataFrame(np.where(own, row[background.columns].to_numpy(), mixed), columns=background.columns)
    worth = model.predict(mixed.infer_objects())[column].to_numpy().reshape(len(masks), -1).mean(axis=1)
    count = masks.shape[1]
    weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
    return [weights[masks[~inside].sum(axis=1)] @ (worth[inside] - worth[~inside]) for inside in masks.T]


@pytest.mark.parametrize("kind", ["mlp", "sfam"])
def test_contributions_add_up_and_are_those_of_enumeration_or_near_them_if_sampled(kind, monkeypatch):
    frame, column = eight_inputs(), "y_predicted"
    if kind == "sfam":
        frame["y"], column = np.where(frame.y > 1, "high", "low"), "y_p_high"
    model = tui_nn.train(frame, "y", QUICK if kind == "mlp" else {"model": "sfam"})
    rows = [0, 1, 2, 3]
    found = tui_nn.explain(model, frame).contributions(rows)
    assert found.sum(axis=1).to_numpy() == pytest.approx(model.predict(frame)[column][rows], abs=1e-4)
    exact = np.array([enumerated(model, frame.iloc[row], column) for row in rows])
    assert found.drop(columns="base").to_numpy() == pytest.approx(exact, abs=1e-3)

    monkeypatch.setattr("tui_nn.analysis.explain.coalitions.MAX_EXACT_INPUTS", 0)
    sampled = tui_nn.explain(model, frame).contributions(rows)
    assert sampled.sum(axis=1).to_numpy() == pytest.approx(found.sum(axis=1), abs=1e-4)
    assert 0 < np.linalg.norm(sampled - found) < 0.05 * np.linalg.norm(exact)


def test_a_linear_truth_is_recovered_and_a_row_does_not_depend_on_its_company():
    frame = eight_inputs()[["a", "b", "g"]].assign(y=lambda rows: 3 * rows.a - rows.b + 10)
    explainer = tui_nn.explain(tui_nn.train(frame, "y", QUICK), frame)
    found = explainer.contributions(range(50))
    assert found.a.to_numpy() == pytest.approx(3 * (frame.a - frame.a.mean())[:50], abs=0.3)
    assert found.g.abs().max() < 0.1
    assert found.base.to_numpy() == pytest.approx(frame.y.mean(), abs=0.3)
    pd.testing.assert_frame_equal(explainer.contributions(7), found.loc[[7]], atol=1e-4)
    with pytest.raises(tui_nn.InputError, match="no row 400"):
        explainer.contributions([1, 400])


def tables():
    rng = np.random.default_rng(0)
    days, x = pd.date_range("2024-01-01", periods=240), rng.normal(size=240)
    shop = np.repeat(np.arange(30), 8)
    yield (
        pd.DataFrame({"day": days, "x": x, "y": x + np.arange(240) / 50}),
        {"data.order": "day", "data.lags": 0},
    )
    yield pd.DataFrame({"day": days, "y": 50 + np.cumsum(x + 0.3)}), {"data.order": "day", "data.lags": 3}
    subjects = pd.DataFrame(
        {"patient_id": [f"p{n}" for n in shop], "x": x, "y": x + 3 * rng.normal(size=30)[shop]}
    )
    yield subjects, {}
    yield (
        pd.DataFrame({"x": x, "z": x**2, "y": pd.cut(x, 3, labels=list("abc"))}),
        {"decision.costs": {"a": 9}},
    )


@pytest.mark.parametrize(("frame", "chosen"), list(tables()), ids=["time", "series", "subjects", "classes"])
def test_reasons_from_a_model_file_add_up_to_its_own_prediction(frame, chosen, tmp_path, command):
    model = tui_nn.train(frame, "y", QUICK | {"stopping.max_epochs": 3} | chosen)
    assert bool(model.refit) == ("z" not in frame)
    model.save(tmp_path / "m.tuinn")
    frame.tail(20).replace("p29", "stranger").to_csv(tmp_path / "new.csv", index=False)
    command("predict", tmp_path / "m.tuinn", tmp_path / "new.csv", "--reasons", 1, "-o", tmp_path / "out.csv")
    out = pd.read_csv(tmp_path / "out.csv")
    expected = out.y_predicted
    if "z" in frame:
        expected = [out.loc[row, f"y_p_{label}"] for row, label in expected.items()]
    assert (out.y_base + out.y_contribution_1 + out.y_others).tolist() == pytest.approx(
        list(expected), abs=1e-3
    )
    assert set(out.y_reason_1) <= set(model.inputs)


def test_the_command_and_predict_give_one_row_the_same_reasons(homes, command):
    command(
        "train", homes, "--target", "sold", "--set", "stopping.max_epochs=5", "--set", "ensemble.members=2"
    )
    row = json.loads(command("explain", "homes", "--row", 3, "--json").out)["row"]
    assert "usual chance of" in command("explain", "homes", "--row", 3).out
    command("predict", "homes", homes, "--reasons", 9, "-o", "out.csv")
    written = pd.read_csv("out.csv").iloc[2]
    reasons = {written[f"sold_reason_{k}"]: written[f"sold_contribution_{k}"] for k in range(1, 5)}
    assert reasons == pytest.approx(row["contributions"], abs=1e-4)


def test_what_if_works_a_derived_column_out_again(plants):
    frame = plants[["light", "water", "height"]]
    chosen = {"data.derive": {"both": "light * water"}, "data.ignore": ["water"]}
    model = tui_nn.train(frame, "height", QUICK | chosen)
    changed = tui_nn.explain(model, frame).what_if(0, {"water": 0.9, "light": -0.5})["height"].predicted
    assert changed == pytest.approx(model.predict({"water": 0.9, "light": -0.5}).height_predicted, abs=1e-4)


def test_new_rows_need_no_labels_for_their_contributions(plants):
    model, new = tui_nn.train(plants, "kind", {"model": "sfam"}), plants.drop(columns="kind")[:3]
    explainer = tui_nn.explain(model, new)
    found = explainer.contributions([0, 2], label="moss").sum(axis=1)
    assert found.tolist() == pytest.approx(model.predict(new).kind_p_moss[[0, 2]].tolist(), abs=1e-4)
    for needs_labels in (explainer.importance, explainer.segments):
        with pytest.raises(tui_nn.InputError, match="labelled"):
            needs_labels()
