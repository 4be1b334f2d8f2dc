from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tui_nn.engine.mlp.planning import portfolio
from tui_nn.model import Model, remember
from tui_nn.settings import InputError

SHORT = {"mlp.hidden": [8], "stopping.max_epochs": 6}


def validation_rms(model):
    return model.report["targets"]["height"]["validation"]["rms"]


@pytest.mark.parametrize(
    "chosen", [SHORT, SHORT | {"preset": "neunet"}, {"preset": "spss", "stopping.max_epochs": 2}]
)
def test_a_child_goes_on_from_its_parents_weights(learn, plants, chosen):
    parent = learn("height", chosen)
    before = parent.predict(plants)
    assert validation_rms(learn("height", chosen, parent=parent)) < validation_rms(parent)
    assert parent.predict(plants).equals(before)


def test_sfam_trains_further_too(learn):
    chosen = {"model": "sfam", "stopping.max_epochs": 1}
    parent = learn("kind", chosen)
    child = learn("kind", chosen | {"stopping.max_epochs": 50}, parent=parent)
    assert child.report["training"]["stopped_by"] == "converged"
    assert child.report["training"]["nodes"] > parent.report["training"]["nodes"]


def test_a_descendant_keeps_its_ancestors_split_and_rows(learn, plants):
    parent = learn("height", SHORT)
    with pytest.raises(InputError, match="seed cannot change"):
        learn("height", SHORT | {"seed": 1}, parent=parent)
    with pytest.raises(InputError, match="not those that the model learnt from"):
        learn("height", SHORT, plants[::-1], parent=parent)
    with pytest.raises(InputError, match=r"stopping\.max_epochs cannot change"):
        learn("height", SHORT | {"stopping.max_epochs": 9}, final_of=parent)


@pytest.mark.parametrize("chosen", [SHORT, SHORT | {"preset": "neunet"}, {"preset": "spss"}])
def test_a_final_model_learns_every_row_and_keeps_the_earlier_estimate(begin, run, learn, chosen):
    earlier = learn("height", chosen)
    training = begin("height", chosen, final_of=earlier)
    final, _ = run(training)
    assert len(training.training_data.rows.trained) == final.report["rows"]["train"] == 300
    assert final.report["targets"]["height"]["test"] is None
    assert final.report["estimate"]["height"] == earlier.report["targets"]["height"]["test"]


def test_a_final_model_trains_for_as_long_as_the_search_did_too(learn):
    earlier = learn("height", {"preset": "spss"})
    final = learn("height", {"preset": "spss"}, final_of=earlier)
    assert final.report["training"]["epochs"] == earlier.report["training"]["kept_epoch"] > 5
    assert final.report["targets"]["height"]["train"]["rms"] < 1.5 * validation_rms(earlier)


def test_a_model_from_other_defaults_is_trained_further_and_refitted(learn, plants, monkeypatch):
    chosen = {"stopping.max_epochs": 4}
    with monkeypatch.context() as patch:
        patch.setattr(
            portfolio, "SMALL_TABLE", (portfolio.Configuration((6,), "relu", "bins", 0.1, width=3),)
        )
        parent = learn("height", chosen | {"stopping.keep": "best"})
    child = learn("height", chosen, parent=parent)
    assert [stack.architecture for stack in child.stacks] == [stack.architecture for stack in parent.stacks]
    assert validation_rms(child) < validation_rms(parent)
    assert learn("height", chosen, final_of=parent).settings.stopping.keep == "best"


REMEMBERS = SHORT | {"ensemble.correction": "on", "ensemble.neighbours": 1, "ensemble.members": 20}


@pytest.mark.parametrize("descent", ["parent", "final_of"])
def test_remembered_rows_stay(learn, plants, tmp_path, descent):
    frame = plants.assign(sown=pd.Timestamp("2020-01-01") + pd.to_timedelta(plants.index * 7 % 90, "D"))
    table, later = frame[:290], frame[290:].assign(height=30.0)
    remember(remember(learn("height", REMEMBERS, table), later[:4]), later[4:]).save(tmp_path / "m")
    model = learn("height", REMEMBERS, table, **{descent: Model.load(tmp_path / "m")})
    assert model.report["remembered"] == 10
    assert len(model.combiner.memory.ranks) == model.report["rows"]["train"] + 10
    assert np.allclose(model.predict(later).height_predicted, 30, atol=0.01)


def test_remembered_rows_outlast_an_automatic_correction_but_not_one_turned_off(learn, plants):
    parent = remember(learn("height", REMEMBERS), plants[:3].assign(height=30.0))
    child = learn("height", REMEMBERS | {"ensemble.correction": "auto"}, parent=parent)
    assert child.report["remembered"] == 3
    assert learn("height", REMEMBERS | {"ensemble.correction": "off"}, parent=child).combiner.memory is None


def test_remembered_rows_that_were_not_stored_are_not_lost_in_silence(learn, plants):
    model = remember(learn("height", REMEMBERS), plants[:3])
    old = replace(model, lineage=replace(model.lineage, remembered=[]))
    with pytest.raises(InputError, match="remember them again"):
        learn("height", REMEMBERS, parent=old)


def test_an_older_model_from_a_finished_search_trains_further(learn):
    chosen = {"preset": "spss", "stopping.max_epochs": 2}
    parent = learn("height", chosen)
    old = replace(parent, lineage=replace(parent.lineage, members=[[5]]))
    assert validation_rms(learn("height", chosen, parent=old)) < validation_rms(parent)
