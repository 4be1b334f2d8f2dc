from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tui_nn.analysis.explain import importance
from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.model import score_table
from tui_nn.reporting.architecture import shape
from tui_nn.scores.uncertainty import of_mean
from tui_nn.settings import InputError, resolve
from tui_nn.table import prepare, read_table
from tui_nn.training import Training, fit

NETWORK = {"preset": "plain", "mlp.hidden": [16], "mlp.learning_rate": 0.02, "stopping.max_epochs": 40}
VOTERS = {"model": "sfam", "preset": "plain", "ensemble.members": 5, "data.targets": ["size"]}


def planted(rows=500):
    """y and size follow cause most, then town. The other inputs are noise."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "cause": rng.uniform(10, 20, rows).round(2),
            "town": rng.choice(["Ely", "Rye", "Wem"], rows),
            "noise": rng.normal(size=rows).round(2),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 300, rows), "D"),
        }
    )
    frame["y"] = 3 * frame["cause"] + 8 * (frame["town"] == "Rye") + rng.normal(0, 2, rows)
    return frame


def explained(frame, chosen):
    settings = resolve({"data.targets": ["y"]} | chosen)
    table = read_table(frame, settings.data)
    model, results = fit(Training(prepare(table, settings), settings))
    return Explainer(model, results, table), results


@pytest.fixture(scope="module")
def network():
    return explained(planted(), NETWORK)[0]


@pytest.fixture(scope="module")
def voters():
    frame = planted()
    frame["size"] = np.where(frame.pop("y") > 48, "large", "small")
    return explained(frame, VOTERS)[0]


@pytest.mark.parametrize("kind", ["network", "voters"])
def test_the_planted_cause_comes_first_and_each_original_column_has_one_share(kind, request):
    found = request.getfixturevalue(kind).importance()
    assert (found.sample, found.rows) == ("test", 100)
    assert next(iter(found.shares)) == "cause"
    assert set(found.shares) == {"cause", "town", "noise", "day"}
    assert sum(found.shares.values()) == pytest.approx(1)


def test_noise_gets_under_one_percent(network):
    assert network.importance().shares["noise"] < 0.01


def test_noise_that_was_learnt_by_heart_gets_little_because_the_rows_are_held_back():
    chosen = NETWORK | {"mlp.hidden": [64, 64], "stopping.max_epochs": 300, "split.test": 0.9}
    frame = planted()
    frame["y"] += np.random.default_rng(1).normal(0, 4, len(frame))
    explainer, results = explained(frame.drop(columns="day"), chosen)
    leaked = replace(results, samples=results.samples | {"test": results.samples["train"]})
    assert Explainer(explainer.model, leaked, explainer.table).importance().shares["noise"] > 0.05
    assert explainer.importance().shares["noise"] < 0.02


def test_a_scored_file_s_training_rows_are_told_from_its_held_back_rows(network):
    again = Explainer(network.model, score_table(network.model, network.table), network.table)
    assert again.importance() == network.importance()
    assert np.array_equal(again.nearest(0), network.nearest(0))


def shuffled_whole(explainer):
    """Importance by predicting every shuffled table afresh."""
    model, values, rises = explainer.model, explainer.values, {}
    rows = np.random.default_rng(0).permutation(explainer.samples["test"])
    (target,) = model.encoder.targets

    def errors(frame):
        estimate, actual = model.predict_values(frame)[target.name], target.actual(frame)
        if target.kind == "number":
            return (estimate.predicted - actual) ** 2
        return ((estimate.probabilities - np.eye(target.width)[actual]) ** 2).sum(axis=1)

    own = values.take(rows)
    for name in model.report["inputs"]:
        tables = [own.assign(**{name: values[name].array[np.roll(rows, shift)]}) for shift in (1, 2)]
        rise = np.mean([errors(table) for table in tables], axis=0) - errors(own)
        rises[name] = rise.mean() / (1 + (of_mean(rise) / rise.mean()) ** 2) if rise.mean() > 0 else 0
    return {name: rise / sum(rises.values()) for name, rise in rises.items()}


@pytest.mark.parametrize(
    "chosen",
    [
        {"stopping.max_epochs": 10},
        NETWORK | {"mlp.embedding": "cosine", "data.target_transform": "log", "ensemble.members": 2},
        NETWORK | {"data.targets": ["town"], "mlp.hidden": [8, 8], "mlp.activation": "sigmoid"},
        NETWORK | {"ensemble.members": 6, "ensemble.correction": "on", "ensemble.neighbours": 3},
        NETWORK | {"data.order": "week", "data.lags": 4},
        VOTERS | {"data.targets": ["town"]},
    ],
)
def test_importance_is_that_of_predicting_each_shuffled_table_afresh(chosen, monkeypatch):
    monkeypatch.setattr(importance, "MAX_SHUFFLES", 2)
    monkeypatch.setattr(importance, "BLOCK_ROWS", 50)
    frame = planted(200).assign(week=range(200))
    frame.loc[::7, "noise"] = np.nan
    frame["y"] += frame["week"] * ("data.order" in chosen)
    explainer, steps = explained(frame, chosen)[0], []
    assert explainer.importance(steps.append).shares == pytest.approx(shuffled_whole(explainer), abs=1e-4)
    assert steps == sorted(steps) and steps[0] == 0 and 0.9 <= steps[-1] <= 1


def test_response_curves_are_in_the_user_s_units(network, voters):
    cause, town = network.response("cause"), network.response("town")
    assert np.polyfit(cause.values, cause.curves["y"], 1)[0] == pytest.approx(3, abs=0.3)
    by_town = dict(zip(town.values, town.curves["y"], strict=True))
    assert by_town["Rye"] - by_town["Ely"] == pytest.approx(8, abs=1.5)
    assert network.response("day").values[0].startswith("2020-01")
    large = voters.response("cause").curves["large"]
    assert large[0] < 0.3 < 0.7 < large[-1]


def test_what_if_equals_predicting_the_edited_row_and_changes_nothing(network):
    changes = {"cause": "12.5", "town": " wem", "noise": "", "day": "2020-06-01"}
    before = network.what_if(7, {})["y"].predicted
    edited = network.model.predict(pd.DataFrame([changes]))["y_predicted"]
    assert network.what_if(7, changes)["y"].predicted == edited.to_numpy() != before
    assert network.what_if(7, network.cells(7))["y"].predicted == before


def test_a_rows_cells_come_in_the_tables_order(network):
    assert list(network.cells(0)) == ["cause", "town", "noise", "day"]


@pytest.mark.parametrize(
    ("row", "changes", "words"),
    [(0, {"cause": "much"}, "not a number"), (0, {"caus": "1"}, "'cause'"), (500, {}, "no row 500")],
)
def test_what_if_refuses_by_name(network, row, changes, words):
    with pytest.raises(InputError, match=words):
        network.what_if(row, changes)


def test_the_nearest_rows_are_other_training_rows(network):
    train, test = network.samples["train"], network.samples["test"]
    rows, distances = network.nearest(train[0], network.cells(train[1]), count=1000)
    assert (rows[0], distances[0]) == (train[1], 0)
    assert set(rows) == set(train[1:])
    assert (np.diff(distances) >= 0).all()
    assert test[1] not in network.nearest(test[0], network.cells(test[1]))[0]


def test_rules_read_in_the_user_s_units_and_count_training_rows_alone():
    frame = pd.DataFrame(
        {
            "mass": [1200, 1451, 1300, 5000, None, 6100, 1250, 1260],
            "isle": ["Dream", "Skye", "Dream", "Mull", "Mull", "Mull", "Dream", "Skye"],
            "size": ["small"] * 3 + ["large"] * 3 + ["small"] * 2,
        }
    )
    chosen = VOTERS | {"split.train_rows": "1-6", "split.test_rows": "7-8", "data.keep": ["mass", "isle"]}
    explainer, _ = explained(frame, chosen | {"ensemble.members": 1})
    assert [(rule.label, rule.rows, rule.conditions) for rule in explainer.rules()] == [
        ("small", 3, ["isle is Dream or Skye", "mass 1200 to 1451"]),
        ("large", 3, ["isle is Mull", "mass 1451 to 6100 or blank"]),
    ]


def test_shapes(network, voters):
    features = len(network.model.encoder.continuous)
    weights = (features + 1) * 16 + 17
    assert shape(network.model) == [
        f"1 × ({features} features → 16 relu → 1 identity), {weights} weights each"
    ]
    assert network.rules() == []
    assert len(voters.rules(4)) == np.concatenate([stack.voters.nodes for stack in voters.model.stacks])[4]
    assert shape(voters.model)[0].startswith("5 × (")
