import json

import numpy as np
import onnxruntime
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.analysis.explain.permutation import MlpSwapper, PlainSwapper
from tui_nn.engine.kinds import planner_for
from tui_nn.engine.mlp.planning import portfolio
from tui_nn.settings import InputError, resolve
from tui_nn.training import Control, Training, coordinator
from tui_nn.training.finalize.selection import MIN_WEIGHT

BEST = {"effort": "best"}


@pytest.fixture(autouse=True)
def _short_recipes(monkeypatch):
    monkeypatch.setattr(portfolio, "MAX_EPOCHS", 3)


def schedule(effort, rows):
    return planner_for(resolve({"effort": effort})).schedule(rows)


def once_in_the_third_wave(training, action):
    waiting, first_two = [Control(action)], sum(trial.wave < 2 for trial in schedule("best", 300))
    return lambda: [waiting.pop()] if waiting and training.stage.tried > first_two else []


@pytest.mark.parametrize("rows", [300, 20_000, 1_000_000])
def test_an_effort_is_a_budget_and_a_lower_one_is_its_beginning(rows):
    quick, standard, best = (schedule(effort, rows) for effort in ("quick", "standard", "best"))
    assert (best[: len(quick)], best[: len(standard)]) == (quick, standard)
    assert len(quick) < len(standard)
    for effort in (1, 3, 10, 100):
        work = sum(trial.work for trial in schedule(effort, rows)) / sum(trial.work for trial in standard)
        assert effort / 2 < work <= effort


def test_trying_harder_trains_only_new_recipes_and_gives_the_model_of_that_effort(plants):
    frame, events = plants.drop(columns="kind"), []
    standard = tui_nn.train(frame, "height", parent=tui_nn.train(frame, "height", effort="quick"), effort=1)
    harder = tui_nn.train(frame, parent=standard, effort="best", on_progress=events.append)
    assert events[0].wave == 2
    assert_frame_equal(harder.predict(frame), tui_nn.train(frame, "height", effort="best").predict(frame))


def test_quick_keeps_even_a_weak_recipe_so_that_trying_harder_can_weigh_it_again(plants):
    frame = plants[["light", "water"]].assign(y=np.floor(6 * plants.light) % 2 * 10 + 0.1 * plants.water)
    quick = tui_nn.train(frame, "y", effort="quick")
    assert 0 < min(recipe["weight"] for recipe in quick.report["leaderboard"]["recipes"]) < MIN_WEIGHT
    harder = tui_nn.train(frame, parent=quick, effort="standard")
    assert_frame_equal(harder.predict(frame), tui_nn.train(frame, "y").predict(frame))


def test_a_third_of_the_weight_stays_with_the_blend_of_standard(learn):
    standard, best = learn("height"), learn("height", BEST)
    assert set(standard.lineage.recipes) < set(best.lineage.recipes)
    members = [member for own in best.lineage.members for member in own]
    inherited = np.isin(members, np.concatenate(standard.lineage.members))
    assert best.combiner.weights[inherited].sum() >= 0.333


def test_a_pause_in_a_later_wave_changes_nothing(begin, run, learn, plants, tmp_path):
    training = begin("kind", BEST)
    assert run(training, controls=once_in_the_third_wave(training, "stop")) is None
    training.save(tmp_path / "checkpoint")
    resumed, _ = run(Training.resume(tmp_path / "checkpoint", training.dataset, training.given))
    assert_frame_equal(resumed.predict(plants), learn("kind", BEST).predict(plants), check_exact=True)


def test_finishing_at_the_start_of_a_wave_keeps_the_recipes_from_before(begin, run, learn):
    training = begin("height", BEST)
    finished, _ = run(training, controls=once_in_the_third_wave(training, "finish"))
    standard = learn("height")
    assert finished.report["training"]["stopped_by"] == "max_epochs"
    assert finished.report["leaderboard"]["ensemble"] < 1.03 * standard.report["leaderboard"]["ensemble"]


def test_no_wave_starts_after_the_time_limit(begin, run):
    training = begin("height", BEST | {"stopping.max_minutes": 1e-6})
    assert run(training)[0].report["training"]["stopped_by"] == "max_minutes"
    assert training.stage.tried == len(schedule("standard", 300))


def test_events_tell_the_wave_and_the_progress_of_the_whole_search(begin, run, monkeypatch):
    monkeypatch.setattr(coordinator, "EVENT_SECONDS", 0)
    events = []
    run(begin("height", BEST), on_progress=events.append)
    done = [event.done for event in events]
    assert done == sorted(done)
    assert done[0] < 0.1
    assert done[-1] == 1
    assert {event.wave for event in events} == set(range(1, events[0].waves + 1))
    assert events[0].seconds_left > 0


def test_a_model_trained_further_with_less_effort_keeps_its_folds(begin, learn):
    parent = learn("height", BEST)
    stage = begin("height", {"effort": "quick"}, parent=parent).stage
    assert [group.members for group in stage.groups] == parent.lineage.members


def test_a_final_model_with_no_rows_to_choose_on_has_the_earlier_recipes(plants):
    frame = plants.drop(columns="kind")
    earlier = tui_nn.train(frame, "height", BEST | {"split.validation": 0.2})
    assert tui_nn.train(frame, parent=earlier, final=True).lineage.recipes == earlier.lineage.recipes


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [({"ensemble.members": 8}, "members"), ({"ensemble.holdback": 0}, "compare"), ({"model": "sfam"}, "mlp")],
)
def test_effort_that_cannot_be_spent_is_refused(begin, chosen, cause):
    with pytest.raises(InputError, match=cause):
        begin("kind", BEST | chosen)


def test_a_model_of_the_fixed_recipes_cannot_go_on_searching(begin, learn):
    with pytest.raises(InputError, match="Train anew"):
        begin("height", BEST, parent=learn("height", {"effort": "off"}))


@pytest.mark.parametrize("effort", ["quick", "standard", "best"])
@pytest.mark.parametrize("target", ["height", "kind"])
def test_onnx_predicts_alike_at_every_effort(learn, plants, tmp_path, effort, target):
    frame = plants.assign(shade=-plants.light + 0.1 * plants.noise)
    model = learn(target, {"effort": effort}, frame)
    assert effort != "quick" or model.stacks[0].architecture.ranks.pairs.size
    tui_nn.export(model, tmp_path / "model.onnx")
    session, new = onnxruntime.InferenceSession(tmp_path / "model.onnx"), frame.assign(water=frame.water * 2)
    feed = {
        column.name: new[column.name].to_numpy(object if "string" in column.type else np.float32)
        for column in session.get_inputs()
    }
    output = "height_predicted" if target == "height" else "kind_p_fern"
    assert session.run([output], feed)[0] == pytest.approx(model.predict(new)[output].to_numpy(), abs=1e-4)


def test_the_expected_time_follows_the_effort_and_the_limit(plants):
    quick, standard, best = (
        tui_nn.expected_seconds(plants, "height", effort=effort, jobs=1)
        for effort in ("quick", "standard", "best")
    )
    assert 3 * quick < standard < best / 10
    limit = {"stopping.max_minutes": quick / 60}
    assert tui_nn.expected_seconds(plants, "height", limit, effort="best") == pytest.approx(quick)


def test_the_command_takes_a_named_or_a_numbered_effort(homes, command):
    for effort, recipes in [("quick", 2), (0.6, 4)]:
        report = json.loads(command("train", homes, "--target=price", f"--effort={effort}", "--json").out)
        assert len(report["leaderboard"]["recipes"]) == recipes
    assert "effort" in command("train", homes, "--effort=hard", status=2).err


def test_swapping_an_input_also_changes_the_differences_that_it_is_in(learn, plants):
    frame = plants.assign(shade=-plants.light + 0.1 * plants.noise)
    model = learn("height", {"effort": "quick"}, frame)
    stack, x = model.stacks[0], model.encoder.encode(model.read(frame))
    for feature in np.arange(x.shape[1])[:, None]:
        expected = PlainSwapper(stack, x, x[::-1]).outputs(feature)
        assert MlpSwapper(stack, x, x[::-1]).outputs(feature) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("chosen", "units"), [({}, 64), ({"mlp.hidden": [8]}, 8), ({"effort": "off"}, 32)])
def test_many_classes_widen_the_layers_that_a_search_chooses(begin, plants, chosen, units):
    frame = plants.assign(kind=[f"class {row % 40}" for row in range(len(plants))])
    assert begin("kind", chosen, frame).stage.groups[0].recipe.architecture.hidden[0] == units
