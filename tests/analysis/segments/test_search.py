import json

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.analysis.segments.search import rows_of, search
from tui_nn.progress import no_progress
from tui_nn.settings import Data
from tui_nn.table import read_table
from tui_nn.table.expressions import Scope

QUICK = {"mlp.hidden": [8], "ensemble.members": 5, "stopping.max_epochs": 10}


def people(rng, rows=1000):
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    return frame.assign(town=rng.choice(["Ely", "Rye", "Wem", "Ayr"], rows), age=rng.integers(18, 80, rows))


def found(frame, losses, units=None):
    return search(
        Scope(read_table(frame, Data())), list(frame), np.asarray(losses, float), units, no_progress
    )


NOISES = {
    "normal": lambda rng: np.abs(rng.normal(size=1000)),
    "long-tailed": lambda rng: np.abs(rng.standard_t(2, 1000)),
    "rare misses": lambda rng: rng.random(1000) < 0.04,
}


@pytest.mark.parametrize("noise", NOISES)
def test_even_noise_gives_no_segment(noise):
    rngs = map(np.random.default_rng, range(20))
    assert sum(bool(found(people(rng), NOISES[noise](rng))) for rng in rngs) <= 1


def test_rows_of_one_subject_are_not_counted_as_independent():
    rng, units = np.random.default_rng(0), np.repeat(np.arange(40), 25)
    frame, losses = people(rng, 40).iloc[units], np.abs(rng.normal(size=40))[units]
    assert found(frame, losses)
    assert not found(frame, losses, units)


@pytest.mark.parametrize("where", ['town == "Rye" and age >= 57', "a > 1.1", "-0.5 < b < 0"])
def test_a_planted_segment_is_found_first(where):
    rng = np.random.default_rng(1)
    frame = people(rng)
    planted = frame.eval(where).to_numpy()
    segment, *_ = found(frame, np.abs(rng.normal(size=1000)) * np.where(planted, 4, 1))
    assert (rows_of(segment) & planted).sum() > 0.85 * (rows_of(segment) | planted).sum()


@pytest.mark.parametrize("kind", ["mlp", "sfam"])
def test_a_models_weakest_segment_comes_first(kind):
    rng = np.random.default_rng(0)
    frame = people(rng, 1500)[["a", "town", "age"]]
    planted = (frame.town == "Rye") & (frame.age >= 50)
    y = frame.a + rng.normal(size=1500) * np.where(planted, 5, 0.05)
    frame["y"] = y if kind == "mlp" else np.where(y > 0, "up", "down")
    model = tui_nn.train(frame, "y", (QUICK if kind == "mlp" else {"model": "sfam"}) | {"split.test": 0.5})
    explainer = tui_nn.explain(model, frame)
    first = explainer.segments().iloc[0]
    inside = frame.eval(first["where"])
    assert (inside & planted).sum() > 0.7 * (inside | planted).sum()

    unseen = frame.iloc[explainer.samples["test"]]
    predicted = model.predict(unseen).y_predicted
    misses = (predicted - unseen.y).abs() if kind == "mlp" else predicted != unseen.y
    assert (first["rows"], first["error"]) == pytest.approx(
        (inside[unseen.index].sum(), misses[inside].mean())
    )
    by_town = explainer.errors_by("town").set_index("where")
    assert by_town.error['town == "Rye"'] == pytest.approx(misses[unseen.town == "Rye"].mean())
    assert by_town.rows.sum() == explainer.errors_by("age").rows.sum() == len(unseen)


def test_the_command_uses_every_row_that_some_member_held_back(homes, command):
    command(
        "train", homes, "--target", "price", "--set", "stopping.max_epochs=5", "--set", "ensemble.members=10"
    )
    content = json.loads(command("explain", "homes", "--segments", "--by", "sold", "--json").out)
    assert content["segments"] == []
    assert sum(line["rows"] for line in content["errors_by"]) == 200
    assert "No segment is worse" in command("explain", "homes", "--segments").out
    assert "Did you mean 'town'" in command("explain", "homes", "--by", "twon", status=2).err
