import numpy as np
import onnxruntime
import pandas as pd
import pytest

import tui_nn
from tui_nn.exporting.files import privacy_notes
from tui_nn.training import Control, Training

QUICK = {"stopping.max_epochs": 6, "mlp.hidden": [8]}


@pytest.fixture
def dated(plants):
    return plants.assign(date=pd.date_range("2021-01-01", periods=len(plants)))


@pytest.fixture
def shops(plants):
    shop = np.arange(len(plants)) % 30
    size = np.exp(3 * plants.light)
    return plants.assign(
        shop_id=[f"S{n}" for n in shop], size=size, height=plants.height + shop % 7 + 5 * size
    )


def once_in_the_refit(training, action):
    waiting = [Control(action)]
    return lambda: [waiting.pop()] if waiting and training.stage.name == "refit" else []


@pytest.mark.parametrize("table", ["dated", "shops"])
def test_a_pause_in_the_refit_changes_nothing(request, begin, run, learn, tmp_path, table):
    frame = request.getfixturevalue(table)
    training = begin("height", QUICK, frame)
    assert run(training, controls=once_in_the_refit(training, "stop")) is None
    training.save(tmp_path / "checkpoint")
    resumed, _ = run(Training.resume(tmp_path / "checkpoint", training.dataset, training.given))
    assert resumed.predict(frame).equals(learn("height", QUICK, frame).predict(frame))


def test_a_refit_that_is_cut_short_is_dropped(begin, run, dated):
    training = begin("height", QUICK, dated)
    model, _ = run(training, controls=once_in_the_refit(training, "finish"))
    assert model.refit is None
    assert model.report["training"]["stopped_by"] == "max_epochs"


def test_test_rows_that_the_user_chose_are_never_learnt(learn, shops):
    model = learn("height", QUICK | {"split.test_rows": "201-300"}, shops)
    assert model.report["split"]["refit_rows"] == 200


@pytest.mark.parametrize("table", ["dated", "shops"])
@pytest.mark.parametrize("final", [False, True])
def test_a_model_with_a_refit_has_descendants_after_its_export(request, tmp_path, table, final):
    frame = request.getfixturevalue(table).drop(columns="kind")
    tui_nn.train(frame, "height", QUICK).save(tmp_path / "model.tuinn")
    child = tui_nn.train(frame, parent=tui_nn.load(tmp_path / "model.tuinn"), final=final)
    assert child.predictors[-1].report["rows"]["train"] == len(frame)


@pytest.mark.parametrize("target", ["height", "kind"])
def test_onnx_predicts_known_and_new_subjects_alike(learn, shops, tmp_path, target):
    model = learn(target, QUICK, shops)
    tui_nn.export(model, tmp_path / "model.onnx")
    new = shops[:60].assign(shop_id=["S3", "S999", ""] * 20, size=shops["size"][:60] * 3)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    feed = {
        column.name: new[column.name].to_numpy(object if "string" in column.type else np.float32)
        for column in session.get_inputs()
    }
    expected = model.predict(new)
    for output, found in zip(session.get_outputs(), session.run(None, feed), strict=True):
        assert found.tolist() == pytest.approx(expected[output.name].tolist(), abs=1e-3)


def test_an_export_cannot_tell_which_rows_were_trained_on(learn, shops, tmp_path):
    model, path = learn("height", QUICK, shops), tmp_path / "model.tuinn"
    for write in (model.save, lambda path: tui_nn.export(model, path)):
        write(path)
        for predictor in model.predictors:
            assert not any(row.tobytes() in path.read_bytes() for row in predictor.fingerprint[:20])
    assert "'shop_id'" in privacy_notes(model, path)[0]
    assert privacy_notes(learn("height", QUICK), path) == []
    assert "SFAM" in privacy_notes(learn("kind", {"model": "sfam"}), path)[0]
