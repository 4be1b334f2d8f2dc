import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

import tui_nn
from tui_nn.engine.mlp.activations import ACTIVATIONS
from tui_nn.engine.mlp.embedding import EMBEDDINGS
from tui_nn.exporting.files import export
from tui_nn.exporting.onnx import members
from tui_nn.settings import InputError

QUICK = {"mlp.hidden": [8, 6], "stopping.max_epochs": 8}
TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}


def rows(count, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "area m²": rng.uniform(30, 200, count).round(1),
            "~1": rng.integers(0, 6, count) / 10,
            "stamp": 1.7e9 + rng.uniform(0, 500, count).round(2),
            "town": rng.choice(["Ely", "Rye", "Wem", ""], count),
            "lift": rng.choice(["yes", "no"], count),
            "street": [f"s{number}" for number in rng.integers(0, 70, count)],
        }
    )
    worth = frame["area m²"] / 60 + (frame["town"] == "Rye") + rng.normal(0, 0.4, count)
    frame.loc[::9, "area m²"] = np.nan
    frame.loc[::11, "~1"] = 99.9
    return frame.assign(
        price=np.exp(worth), grade=np.take(["low", "mid", "top"], np.digitize(worth, [1.6, 2.6]))
    )


def new_rows():
    frame = rows(150, 1)
    frame.loc[:5, "town"] = ["Nowhere", "?", " Ely", "rye", "WEM", ""]
    frame.loc[5:7, ["lift", "street"]] = [["maybe", "s999"], ["", ""], ["Yes", "s1"]]
    frame.loc[8:11, "stamp"] = [np.nan, np.inf, 1.7e9 - 900, 1.7e9 + 900]
    frame.loc[12:14, "area m²"] = [0, -5, 900]
    return frame


def trained(targets, settings):
    chosen = {"data.keep": ["stamp", "street"], "data.missing_codes": {"~1": [99.9]}}
    return tui_nn.train(rows(400, 0), targets, chosen | settings, jobs=1)


def run_onnx(path, frame):
    session = onnxruntime.InferenceSession(path)
    feed = {
        each.name: frame[each.name].to_numpy(TYPES.get(each.type, object)) for each in session.get_inputs()
    }
    return dict(
        zip((each.name for each in session.get_outputs()), session.run(None, feed), strict=True)
    ), feed


@pytest.mark.parametrize(
    ("targets", "settings"),
    [
        (["price"], {"stopping.max_epochs": 3}),
        (["grade"], {"stopping.max_epochs": 3, "decision.costs": {"top": 5}}),
        (["grade"], {"model": "sfam"}),
        (["grade"], {"model": "sfam", "preset": "plain", "ensemble.members": 6, "ensemble.decision": "vote"}),
        (["price", "grade"], QUICK | {"data.target_transform": "log", "mlp.activation": "tanh"}),
        (["price"], QUICK | {"preset": "neunet"}),
        (["grade"], QUICK | {"preset": "asnn", "ensemble.members": 8, "ensemble.correction": "off"}),
    ],
)
def test_onnxruntime_agrees_with_predict(targets, settings, tmp_path):
    model, frame, path = trained(targets, settings), new_rows(), tmp_path / "model.onnx"
    export(model, path)
    onnx.checker.check_model(path, full_check=True)
    found, feed = run_onnx(path, frame)
    wanted = model.predict(frame).drop(columns="unfamiliar").dropna(axis=1, how="all")
    assert list(found) == list(wanted)
    assert set(feed) == set(model.report["inputs"])
    assert [feed[name].dtype for name in ("area m²", "stamp")] == [np.float32, np.float64]
    for name, column in wanted.items():
        if column.dtype.kind == "f":
            span = np.ptp(frame["price"]) if name.startswith("price") else 1
            np.testing.assert_allclose(found[name], column, rtol=0, atol=1e-4 * span, err_msg=name)
        else:
            assert found[name].tolist() == column.tolist()
    assert all(len(column) == 1 for column in run_onnx(path, frame[:1])[0].values())


def test_a_category_s_missing_codes_are_blanks_in_onnx_too(tmp_path):
    frame = rows(200, 0).assign(town=np.resize(["1", "2", "3", "", "95"], 200))[["town", "area m²", "price"]]
    chosen = QUICK | {"data.categories": ["town"], "data.missing_codes": {"town": ["90..99"]}}
    model = tui_nn.train(frame, "price", chosen)
    export(model, tmp_path / "model.onnx")
    new = pd.DataFrame({"town": ["1.0", "", "92", "7"], "area m²": 150.0})
    found = run_onnx(tmp_path / "model.onnx", new)[0]["price_predicted"]
    np.testing.assert_allclose(found, model.predict(new)["price_predicted"], atol=1e-3)
    assert found[1] == found[2] != found[3]


def test_every_unit_and_embedding_has_an_onnx_form():
    assert (set(members.ACTIVATIONS), set(members.WAVES)) == (set(ACTIVATIONS), set(EMBEDDINGS))


@pytest.mark.parametrize(
    ("extra", "settings", "words"),
    [
        ({"week": range(400)}, {"data.order": "week", "data.lags": 2}, "data.lags"),
        ({}, {"ensemble.correction": "on", "ensemble.neighbours": 3}, "ensemble.correction"),
        ({"price_predicted": np.resize([1.5, 2.5, 4], 400)}, {}, "'price_predicted'"),
    ],
)
def test_what_onnx_cannot_carry_is_refused_by_name(extra, settings, words, tmp_path):
    model = tui_nn.train(rows(400, 0).assign(**extra), "price", QUICK | {"preset": "plain"} | settings)
    with pytest.raises(InputError, match=words):
        export(model, tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("embedding", ["none", "cosine"])
def test_the_csv_weights_are_enough_to_predict_by_hand(embedding, tmp_path):
    settings = {"preset": "plain", "ensemble.members": 2, "mlp.embedding": embedding}
    model = tui_nn.train(
        rows(200, 0)[["area m²", "stamp", "town", "lift", "price"]],
        "price",
        QUICK | settings | {"data.keep": ["stamp"]},
    )
    export(model, tmp_path / "weights.csv")
    table = pd.read_csv(tmp_path / "weights.csv")
    row = {"area m²": 80, "stamp": 1.7e9 + 20, "town": "Rye", "lift": "no"}

    def layer(member, name):
        part = table[(table["member"] == member) & (table["layer"] == name)]
        return part.pivot(index="to", columns="from", values="weight")

    center, spread = (layer(0, "scaling")[key] for key in ("(center)", "(spread)"))
    scaled = {name: (row[name] - center[name]) / spread[name] for name in ("area m²", "stamp")}
    mean = 0
    for member in (1, 2):
        signal = scaled | {"town = Rye": 1, "lift = no": 1}
        for name, wave in layer(member, "embedding").iterrows():
            signal[name] = np.cos(wave["(scale)"] * scaled[name.split(" (")[0]] + wave["(shift)"])
        for name in ("hidden 1", "hidden 2", "output"):
            weights = layer(member, name)
            z = weights @ pd.Series(signal | {"(bias)": 1}).reindex(weights.columns, fill_value=0)
            signal = dict(z.clip(lower=0))
        mean += layer(member, "ensemble").squeeze() * z["price"]
    wanted = model.predict(pd.DataFrame([row]))["price_predicted"].item()
    assert mean * spread["price"] + center["price"] == pytest.approx(wanted, rel=1e-4)


def test_sfam_s_csv_holds_each_node_s_box_and_its_model_file_predicts(tmp_path):
    model = trained("grade", {"model": "sfam", "preset": "plain"})
    export(model, tmp_path / "nodes.CSV")
    table = pd.read_csv(tmp_path / "nodes.CSV")
    low, high, _ = model.stacks[0].voters.boxes(0)
    np.testing.assert_allclose(table.query("layer == 'low'")["weight"], low.ravel(), atol=1e-6)
    np.testing.assert_allclose(table.query("layer == 'high'")["weight"], high.ravel(), atol=1e-6)
    export(model, tmp_path / "model.tuinn")
    assert tui_nn.load(tmp_path / "model.tuinn").predict(new_rows()).equals(model.predict(new_rows()))
    with pytest.raises(InputError, match=r"\.onnx"):
        export(model, tmp_path / "model.pkl")


@pytest.mark.parametrize("name", ["model.tuinn", "model.onnx", "weights.csv"])
def test_an_export_tells_its_progress_and_cancelled_at_any_step_leaves_the_old_file(name, tmp_path):
    model, path, shares = trained("price", QUICK | {"preset": "plain"}), tmp_path / name, []
    export(model, path, shares.append)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    path.write_text("old")
    for last in shares:

        def cancel(share, last=last):
            if share >= last:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            export(model, path, cancel)
        assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_no_test_row_leaves_a_trace_in_the_encoding_the_weights_or_the_intervals(tmp_path):
    def exported(frame):
        model = tui_nn.train(frame, "price", QUICK | {"split.method": "ordered", "data.keep": ["street"]})
        export(model, tmp_path / "model.onnx")
        assert "price_low" in run_onnx(tmp_path / "model.onnx", frame)[0]
        return (tmp_path / "model.onnx").read_bytes(), model.report["targets"]["price"]["train"]

    frame = rows(300, 0).drop(columns=["stamp", "grade"])
    other = rows(300, 2)[frame.columns].assign(town="Elsewhere", price=lambda new: 9 * new["price"])
    assert exported(pd.concat([frame[:240], other[240:]])) == exported(frame)
    assert exported(pd.concat([frame[:239], other[239:]])) != exported(frame)
