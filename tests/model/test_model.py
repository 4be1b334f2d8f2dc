import json
import zipfile

import numpy as np
import pytest

from tui_nn.model import Model, remember, score_table
from tui_nn.model.storage import archive
from tui_nn.settings import InputError

SMALL = {"mlp.hidden": [8], "ensemble.members": 5, "stopping.max_epochs": 40}
WEAK = {"preset": "asnn", "ensemble.members": 12, "stopping.max_epochs": 60, "mlp.hidden": [2]}


@pytest.mark.parametrize("chosen", [SMALL, WEAK, {"model": "sfam"}])
def test_a_saved_model_predicts_the_same_bits(learn, plants, tmp_path, chosen):
    model = learn("kind", chosen)
    model.save(tmp_path / "m.tuinn")
    loaded = Model.load(tmp_path / "m.tuinn")
    assert loaded.predict(plants).equals(model.predict(plants))
    assert loaded.report == model.report


def test_prediction_columns_come_on_the_frames_index(learn, plants):
    predicted = learn("height kind", SMALL).predict(plants.iloc[[9, 4]])
    assert list(predicted.index) == [9, 4]
    assert list(predicted) == [
        *("height_predicted", "height_low", "height_high"),
        *("kind_predicted", "kind_p_fern", "kind_p_moss", "kind_mv", "kind_mv95", "unfamiliar"),
    ]
    assert (predicted.height_low < predicted.height_predicted).all()
    assert (predicted.kind_p_fern + predicted.kind_p_moss).tolist() == pytest.approx([1, 1])


def test_with_nothing_held_back_there_are_no_intervals(learn, plants):
    model = learn("height", {"preset": "plain", "stopping.max_epochs": 2})
    assert model.predict(plants).height_low.isna().all()
    assert model.report["targets"]["height"]["validation"] is None


def test_validation_scores_come_from_the_members_that_held_each_row_back(begin, run, plants):
    training = begin("height", SMALL | {"mlp.skip": False})
    model, results = run(training)
    rows = training.training_data.rows
    own = model.outputs(rows.x)[rows.validation_mask.argmax(axis=0), np.arange(rows.row_count), 0]
    misses = model.encoder.targets[0].decode(own, plants) - plants.height[results.samples["train"]]
    assert model.report["targets"]["height"]["validation"]["rms"] == pytest.approx(
        np.sqrt(np.mean(misses**2))
    )


def test_costs_move_the_decision_and_not_the_probabilities(learn, plants):
    even, costly = (learn("kind", SMALL | {"decision.costs": {"fern": c}}).predict(plants) for c in (1, 9))
    assert costly.kind_p_fern.equals(even.kind_p_fern)
    assert (costly.kind_predicted == "fern").equals(costly.kind_p_fern > 0.1)
    assert not costly.kind_predicted.equals(even.kind_predicted)


def test_correction_mends_weak_members_and_reports_both_votes(learn):
    report = learn("kind", WEAK).report["targets"]["kind"]
    assert report["test"]["mv_error"] < report["test"]["uncorrected_mv_error"]
    assert list(report["weight_sets"]) == ["S1", "S2", "S3"]


def test_auto_correction_is_used_only_where_it_helps(learn, plants):
    chosen = WEAK | {"ensemble.correction": "auto"}
    assert learn("height", chosen).combiner.memory
    assert not learn("height", {"ensemble.correction": "auto"}).combiner.memory
    chance = plants.assign(height=np.random.default_rng(1).normal(size=len(plants)))
    assert not learn("height", chosen, chance).combiner.memory


def test_remembered_rows_move_predictions_and_no_weight(learn, plants):
    model = learn("height", WEAK | {"ensemble.neighbours": 1})
    new = plants.head(5).assign(light=1.5, water=np.linspace(-2, 2, 5), height=30.0)
    wiser = remember(model, new)
    assert wiser.predict(new).height_predicted.tolist() == pytest.approx([30] * 5, abs=0.01)
    assert wiser.stacks is model.stacks
    assert model.predict(new).height_predicted.max() < 20
    with pytest.raises(InputError, match="no associative memory"):
        remember(learn("height", SMALL), new)
    with pytest.raises(InputError, match="'palm'"):
        remember(learn("kind", WEAK), new.assign(kind="palm"))


def test_another_table_is_scored_and_its_training_rows_are_counted(learn, plants):
    model = learn("height", SMALL)
    report = score_table(model, plants).report
    assert "240 of the 300" in report["warnings"][0]
    assert report["targets"]["height"]["unseen"]["rms"] == model.report["targets"]["height"]["test"]["rms"]
    with pytest.raises(InputError, match="no column 'height'"):
        score_table(model, plants.drop(columns="height"))


def rewritten(path, change):
    with zipfile.ZipFile(path) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    parts[archive.DOCUMENT] = json.dumps(change(json.loads(parts[archive.DOCUMENT])))
    with zipfile.ZipFile(path, "w") as file:
        for name, contents in parts.items():
            file.writestr(name, contents)


def test_a_newer_or_foreign_file_gets_a_message(learn, tmp_path):
    model, path = learn("height", SMALL), tmp_path / "m.tuinn"
    model.save(path)
    rewritten(path, lambda document: document | {"root": {"class": "Popen", "dict": {}}})
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)
    rewritten(path, lambda document: document | {"format": document["format"] + 1})
    with pytest.raises(InputError, match="Upgrade tui-nn"):
        Model.load(path)


def test_a_damaged_file_never_gives_other_predictions(learn, plants, tmp_path):
    model, path, random = learn("height", SMALL), tmp_path / "m.tuinn", np.random.default_rng(0)
    model.save(path)
    whole, expected, refused = path.read_bytes(), model.predict(plants), 0
    for place in random.integers(len(whole), size=60).tolist():
        path.write_bytes(whole[:place] + (bytes([whole[place] ^ 16]) + whole[place + 1 :]) * (place % 3 > 0))
        try:
            assert Model.load(path).predict(plants).equals(expected)
        except InputError:
            refused += 1
    assert refused > 45
