import json

import numpy as np
import pytest

from tui_nn.engine.mlp.planning import sizing
from tui_nn.settings import CATALOGUE, InputError
from tui_nn.threads import limit_threads
from tui_nn.training import Control, Training
from tui_nn.training.stages import stage

SHORT = {"stopping.max_epochs": 8}
SMALL = SHORT | {"mlp.hidden": [8]}
CASES = {
    "auto": ("height", SHORT),
    "mixed targets": ("height kind", SMALL | {"ensemble.correction": "on"}),
    "search": ("kind", {"preset": "spss"}),
    "pruning": ("height", SMALL | {"ensemble.prune": True, "ensemble.members": 5}),
    "asnn": ("kind", SHORT | {"preset": "asnn", "ensemble.members": 6}),
    "sfam": ("kind", {"model": "sfam"}),
}


@pytest.mark.parametrize(("targets", "chosen"), CASES.values(), ids=CASES)
def test_same_bits_on_any_cores_and_after_every_resume(
    begin, run, plants, tmp_path, monkeypatch, targets, chosen
):
    monkeypatch.setattr(stage, "MIN_ROUND_SECONDS", 2e-4)  # so that rounds end within a pass
    expected = run(begin(targets, chosen))[0].predict(plants)
    training, resumes = begin(targets, chosen), 0
    while True:
        script = iter([[], [Control("stop")]])
        if ended := run(
            training, jobs=3, controls=script.__next__, checkpoint=lambda t: t.save(tmp_path / "c")
        ):
            break
        training, resumes = Training.resume(tmp_path / "c", training.dataset, training.given), resumes + 1
    assert resumes
    assert ended[0].predict(plants).equals(expected)


@pytest.mark.parametrize(
    "chosen", [SHORT, SHORT | {"effort": 5}, {"preset": "asnn", "stopping.max_epochs": 20}]
)
def test_many_cores_get_more_groups_and_the_same_bits(begin, run, plants, monkeypatch, chosen):
    monkeypatch.setattr(sizing, "MIN_STEP_SECONDS_ON_SPARE_CORE", 1e-9)  # so that small networks are split
    groups, predictions = [], []
    for cores in (1, 32):
        with limit_threads(cores):
            training = begin("height", chosen)
            groups.append(len(training.stage.groups))
            predictions.append(run(training)[0].predict(plants))
    assert groups[1] > groups[0]
    assert predictions[1].equals(predictions[0])


@pytest.mark.parametrize(("targets", "chosen"), CASES.values(), ids=CASES)
def test_test_rows_steer_nothing(begin, run, plants, targets, chosen):
    chosen = chosen | {"split.method": "ordered"}
    model, results = run(begin(targets, chosen))
    changed, test = plants.copy(), results.samples["test"]
    changed.loc[test, ["light", "water", "height"]] *= -7
    changed.loc[test, "soil"] = "peat"
    changed.loc[test, "kind"] = plants.kind[test[::-1]].to_numpy()
    other, _ = run(begin(targets, chosen, changed))
    assert other.predict(plants).equals(model.predict(plants))
    assert other.report["targets"] != model.report["targets"]


def test_the_default_beats_a_linear_model_and_can_pass_mv95(learn):
    report = learn("height kind").report
    height, kind = (report["targets"][name]["test"] for name in ("height", "kind"))
    assert height["rms"] < 0.4 * height["linear_rms"]
    assert kind["error"] <= kind["mv95_error"] < 0.5 * kind["linear_error"]
    json.dumps(report, allow_nan=False)


@pytest.mark.parametrize("members", [1, 4, 7, 16])
def test_a_stated_number_of_members_is_met(learn, members):
    report = learn("kind", SMALL | {"ensemble.members": members}).report
    assert report["training"]["members"] == sum(report["training"]["causes"].values()) == members
    assert (report["targets"]["kind"]["test"]["mv95_error"] is None) == (members < 5)


@pytest.mark.parametrize("optimizer", CATALOGUE["mlp.optimizer"].choices)
@pytest.mark.parametrize("preset", CATALOGUE["preset"].choices)
def test_every_optimizer_goes_with_every_preset(learn, plants, preset, optimizer):
    chosen = {"preset": preset, "mlp.optimizer": optimizer, "mlp.hidden": [3], "stopping.max_epochs": 2}
    predicted = learn("height kind", chosen | {"ensemble.members": 2}).predict(plants)
    assert np.isfinite(predicted[["height_predicted", "kind_p_fern"]]).all(axis=None)


@pytest.mark.parametrize("preset", CATALOGUE["preset"].choices)
def test_sfam_goes_with_every_preset(learn, preset):
    scores = learn("kind", {"model": "sfam", "preset": preset}).report["targets"]["kind"]["test"]
    assert scores["error"] < 0.6 * scores["baseline_error"]


def test_sfam_converges_on_conflicting_rows_and_shows_them(begin, run, plants):
    frame = plants.copy()
    frame.iloc[1] = frame.iloc[0]
    frame.loc[:1, "kind"] = ["fern", "moss"]
    model, results = run(begin("kind", {"model": "sfam", "preset": "plain", "split.test": 0}, frame))
    assert model.report["training"]["stopped_by"] == "converged"
    assert results.conflicts.tolist() == [0, 1]


def test_a_voter_learns_at_most_max_rows(learn):
    chosen = {"model": "sfam", "sfam.vigilance": 1, "sfam.choice": 1, "sfam.max_rows": 25}
    assert set(learn("kind", chosen).stacks[0].voters.nodes) == {25}


def test_the_search_keeps_to_max_cases_and_its_winner_trains_on(begin, run):
    training = begin("height", {"preset": "spss", "max_cases": 100})
    rows = training.training_data.rows
    assert (rows.train_mask | rows.validation_mask).sum(axis=1).tolist() == [100] * len(training.stage.teams)
    model, _ = run(training)
    assert list(model.stacks[0].architecture.hidden) == model.report["training"]["found"]["mlp.hidden"] != [1]


@pytest.mark.parametrize(("max_cases", "batches"), [(1000, 24), (8, 8)])
def test_by_cases_cuts_the_rows_into_a_tenth_as_many_batches(begin, max_cases, batches):
    training = begin(chosen={"preset": "plain", "mlp.batch": "by_cases", "max_cases": max_cases})
    assert training.stage.groups[0].steps_per_pass == batches


def test_by_weights_is_twice_the_weights_plus_one(begin):
    chosen = {"preset": "plain", "stopping.max_epochs": "by_weights"}
    assert begin(chosen=chosen | {"mlp.hidden": [10]}).stage.max_epochs == 2 * (7 * 10 + 11) + 1
    assert begin(chosen=chosen | {"mlp.hidden": [1]}).stage.max_epochs == 100


def test_pruning_drops_the_input_that_tells_nothing(learn, plants):
    chosen = {"preset": "plain", "mlp.hidden": [16], "mlp.optimizer": "scg", "ensemble.holdback": 0.5}
    model = learn("height", chosen | {"ensemble.prune": True})
    assert list(model.report["inputs"]) == ["light", "soil", "water"]
    assert model.report["ignored"]["noise"] == "pruned"
    assert len(model.predict(plants.drop(columns="noise"))) == len(plants)


def test_row_weights_decide_whose_rows_are_learnt(learn, plants):
    baselines = plants.assign(
        height=plants.height + 50 * (plants.index % 2), trust=1 - 0.999 * (plants.index % 2)
    )
    model = learn("height", {"preset": "plain", "data.weight": "trust"}, baselines)
    assert abs(model.predict(plants).height_predicted.mean() - plants.height.mean()) < 2


def test_a_long_tailed_target_is_logged_and_predicted_in_its_own_units(learn, plants):
    steep = plants.assign(height=np.exp(plants.height - 8))
    assert not learn("height", SMALL).report["targets"]["height"]["logged"]
    assert learn("height", SMALL | {"data.target_transform": "log"}).report["targets"]["height"]["logged"]
    report = learn("height", {}, steep).report["targets"]["height"]
    assert report["logged"]
    assert report["test"]["rms"] < 0.6 * report["test"]["baseline_rms"]


@pytest.mark.parametrize(
    ("targets", "chosen", "words"),
    [
        ("height", {"model": "sfam"}, "SFAM predicts classes only"),
        ("height", {"mlp.output": "softmax"}, "mlp.output"),
        ("height", {"mlp.optimizer": "lm", "mlp.hidden": [99, 99]}, "Make mlp.hidden smaller"),
        ("height", {"mlp.optimizer": "scg", "mlp.batch": "online"}, "works on the full batch"),
        ("height", {"preset": "plain", "stopping.watch": "both"}, "needs a validation sample"),
        ("height", {"preset": "plain", "ensemble.prune": True}, "needs a validation sample"),
        ("height", {"mlp.hidden": [10**6, 10**6]}, "GB of memory"),
        ("height", {"ensemble.members": 10**10}, "GB of memory"),
        ("kind", {"decision.costs": {"farn": 5}}, "Did you mean 'fern'"),
    ],
)
def test_refusals(begin, targets, chosen, words):
    with pytest.raises(InputError, match=words):
        begin(targets, chosen)


@pytest.mark.parametrize("chosen", [{}, {"preset": "asnn", "ensemble.members": 6, "stopping.max_epochs": 5}])
def test_scoring_tells_its_progress_and_can_be_cancelled_and_repeated(begin, run, chosen):
    training, shares = begin("height", chosen), []
    whole = run(training)[0].report

    def cancel_halfway(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.finalize(cancel_halfway)
    assert training.finalize(shares.append)[0].report == whole
    assert shares == sorted(shares)
    assert shares[0] == 0
    assert 0.9 < shares[-1] <= 1


def test_rare_levels_among_many_have_their_mean_target_and_no_flag(begin, plants):
    codes = np.where(np.arange(300) < 100, np.arange(300) % 2, 2 + np.arange(300) // 2)
    chosen = {"data.categories": ["plot"], "data.keep": ["plot"], "split.detect": False}
    encoder = begin("height", chosen, plants.assign(plot=codes)).training_data.encoder
    plot = next(part for part in encoder.inputs if part.name == "plot")
    assert sorted(plot.feature_names) == ["plot (level mean 1)", "plot = 0", "plot = 1"]
