"""The default model on tables whose truth is known, judged on rows that it never met.

The effort `best` takes many minutes, so it is tried only with EFFORTS=best in the environment.
"""

import os
from functools import partial

import numpy as np
import pandas as pd
import pytest

import tui_nn

NEW_ROWS = 1000


@pytest.fixture(autouse=True, params=os.environ.get("EFFORTS", "quick standard").split())
def _at_each_effort(request, monkeypatch):
    monkeypatch.setattr(tui_nn, "train", partial(tui_nn.train, effort=request.param))


def rms(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def on_new_rows(model, new):
    """The RMS, and the fraction of the rows that lie in their intervals."""
    found = model.predict(new)
    return rms(found.y_predicted - new.y), new.y.between(found.y_low, found.y_high).mean()


def scores(model, sample="test"):
    return model.report["targets"]["y"][sample]


def assert_scores_hold(model, new, sample="test"):
    error, coverage = on_new_rows(model, new)
    assert 0.7 <= scores(model, sample)["rms"] / error <= 1.4
    assert coverage >= 0.8


def inputs(random, rows, count=3):
    return pd.DataFrame(random.normal(size=(rows, count))).add_prefix("x")


@pytest.mark.parametrize(
    ("rows", "skew", "count", "noise"),
    [(80, 0, 3, 1), (150, 2, 5, 1), (150, 1, 20, 1), (300, 2.5, 3, 0.1), (1200, 1.5, 6, 10)],
)
def test_a_linear_truth_is_learnt_as_well_as_by_least_squares(rows, skew, count, noise):
    random = np.random.default_rng(rows + count)
    x = inputs(random, rows + NEW_ROWS, count)
    if skew:
        x["x0"] = np.exp(skew * x.x0)
    frame = x.assign(y=x @ random.uniform(1, 5, count) + random.normal(50, noise, len(x)))
    model, new = tui_nn.train(frame[:rows], "y"), frame[rows:]

    design = x.assign(one=1.0).to_numpy()
    least_squares = design[rows:] @ np.linalg.lstsq(design[:rows], frame.y[:rows])[0]
    assert on_new_rows(model, new)[0] <= 1.3 * rms(least_squares - new.y)
    assert scores(model)["linear_rms"] == pytest.approx(noise, rel=0.35)
    assert_scores_hold(model, new)


def test_sizes_that_grow_by_a_few_percent_are_predicted_for_small_and_large_alike():
    random = np.random.default_rng(0)
    size = np.exp(random.normal(13, 2.5, 200 + NEW_ROWS))
    frame = pd.DataFrame({"last_year": size, "y": size * random.normal(1.02, 0.01, len(size))})
    new = frame[200:]
    ratios = tui_nn.train(frame[:200], "y").predict(new).y_predicted / new.y
    assert (ratios - 1).abs().median() < 0.012
    assert ratios[new.y.idxmax()] == pytest.approx(1, abs=0.05)


def test_a_mistyped_input_is_not_followed_along_the_line():
    random = np.random.default_rng(0)
    frame = inputs(random, 200)
    model = tui_nn.train(frame.assign(y=3 * frame.x0 + random.normal(0, 0.2, 200)), "y")
    found = model.predict(frame[:2].assign(x0=[6, 4000]))
    assert found.y_predicted.tolist() == pytest.approx([18, 0], abs=1)
    assert found.unfamiliar.tolist() == ["x0", "x0"]


def test_a_curved_effect_of_a_long_tail_is_not_taken_for_a_line():
    random = np.random.default_rng(0)
    income = np.exp(random.normal(0, 1.5, 800))
    frame = pd.DataFrame({"income": income, "y": np.tanh(np.log(income)) + random.normal(0, 0.1, 800)})
    far = tui_nn.train(frame, "y").predict(pd.DataFrame({"income": [10 * income.max()]}))
    assert far.y_predicted[0] == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("curve", [lambda x: 3 * x, lambda x: x**2], ids=["line", "parabola"])
def test_past_the_range_the_intervals_widen_and_hold(curve):
    random = np.random.default_rng(0)
    x = np.append(random.uniform(0, 10, 600), random.uniform(10, 13, 200))
    frame = pd.DataFrame({"x": x, "y": curve(x) + random.normal(0, 0.3, 800)})
    model = tui_nn.train(frame[:600], "y")
    assert on_new_rows(model, frame[600:])[1] >= 0.8
    found = model.predict(pd.DataFrame({"x": [9.0, 12, 15]}))
    assert (found.y_high - found.y_low).is_monotonic_increasing


def subjects(random, count, size, first=0):
    """Each subject has traits and an effect of its own, which the traits do not explain."""
    own = inputs(random, count).round(3).assign(effect=random.normal(0, 3, count))
    own["customer_id"] = [f"C{number}" for number in range(first, first + count)]
    frame = own.loc[own.index.repeat(size)].reset_index(drop=True)
    frame["visit"] = random.normal(size=len(frame))
    frame["y"] = frame.pop("effect") + frame.visit + random.normal(0, 0.5, len(frame))
    return frame


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("count", "size"), [(300, 3), (120, 10)])
def test_the_score_holds_for_new_subjects(count, size, named):
    random = np.random.default_rng(size)
    frame, new = subjects(random, count, size), subjects(random, 300, size, first=count)
    model = tui_nn.train(frame if named else frame.drop(columns="customer_id"), "y")
    assert_scores_hold(model, new)


def test_known_subjects_get_their_own_effect_score_and_intervals():
    random = np.random.default_rng(0)
    frame = subjects(random, 80, 14)
    later = frame.index % 14 >= 10
    model = tui_nn.train(frame[~later], "y")
    assert on_new_rows(model, frame[later])[0] < 0.7
    assert_scores_hold(model, frame[later], "known")
    assert scores(model)["rms"] > 2

    mixed = frame[later][:4].assign(customer_id=["C0", "C999", None, "C0"])
    found = model.predict(mixed)
    widths = (found.y_high - found.y_low).to_numpy()
    assert min(widths[1:3]) > 3 * max(widths[[0, 3]])
    assert found.unfamiliar.tolist() == ["", "customer_id", "customer_id", ""]


@pytest.mark.parametrize(("days", "per_day", "trend"), [(300, 1, 0.0), (300, 3, 0.02), (100, 8, -0.1)])
def test_the_score_holds_for_later_days(days, per_day, trend):
    random = np.random.default_rng(per_day)
    day = np.arange(days + days // 4).repeat(per_day)
    frame = inputs(random, len(day)).assign(date=np.datetime64("2020-01-01") + day)
    frame["y"] = np.sin(frame.x0) + trend * day + random.normal(0, 0.5, len(day))
    model = tui_nn.train(frame[day < days], "y")
    assert model.report["split"]["refit_rows"] == days * per_day
    assert_scores_hold(model, frame[day >= days])


def test_the_refit_has_learnt_the_latest_rows_and_the_scores_have_not():
    random = np.random.default_rng(0)
    frame = inputs(random, 500).assign(date=pd.date_range("2020-01-01", periods=500))
    frame["y"] = frame.x0 + 10 * (frame.index >= 410) + random.normal(0, 0.3, 500)
    model = tui_nn.train(frame, "y")
    assert scores(model)["rms"] > 8
    assert on_new_rows(model, frame[450:])[0] < 3


def test_amounts_stay_above_zero_and_add_up():
    random = np.random.default_rng(0)
    frame = inputs(random, 4000)
    claimed = random.random(4000) < 0.3 / (1 + np.exp(-2 * frame.x0))
    frame["y"] = claimed * random.lognormal(5, 1, 4000)
    found = tui_nn.train(frame[:2000], "y").predict(frame[2000:])
    assert found[["y_predicted", "y_low"]].min().min() == 0
    assert found.y_predicted.sum() == pytest.approx(frame.y[2000:].sum(), rel=0.25)


def test_a_value_on_which_rows_pile_up_is_a_limit_and_the_greatest_value_is_not():
    random = np.random.default_rng(0)
    frame = inputs(random, 500)
    y = 80 + 15 * frame.x0 + random.normal(0, 3, 500)
    far = frame[:1].assign(x0=6.0)
    capped = tui_nn.train(frame.assign(y=y.clip(upper=100)), "y").predict(far)
    assert capped.y_predicted[0] <= capped.y_high[0] == 100
    assert tui_nn.train(frame.assign(y=y), "y").predict(far).y_predicted[0] == pytest.approx(170, abs=3)


def test_baselines_obey_row_weights():
    random = np.random.default_rng(0)
    frame = inputs(random, 400).assign(weight=[1e-6, 1] * 200, part=[1] * 300 + [0, -1] * 50)
    frame["y"] = frame.x0 + np.where(frame.weight < 1, 100, 0) + random.normal(0, 0.1, 400)
    model = tui_nn.train(frame, "y", {"data.weight": "weight", "split.column": "part"})
    assert scores(model)["linear_rms"] < 0.2
    assert scores(model)["baseline_rms"] < 1.3


def test_the_logistic_baseline_obeys_costs():
    random = np.random.default_rng(0)
    frame = inputs(random, 2000)
    frame["y"] = np.where(random.random(2000) < 1 / (1 + np.exp(4 - 1.5 * frame.x0)), "fraud", "fine")
    found = scores(tui_nn.train(frame, "y", {"decision.costs": {"fraud": 20}}))
    assert found["linear_cost"] < 0.75 * found["baseline_cost"]


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (1.0, 2.0), ("0", "1"), ("no", "yes")], ids=str)
def test_predicted_labels_equal_the_true_ones(labels):
    frame = inputs(np.random.default_rng(0), 200)
    frame["y"] = [labels[positive] for positive in (frame.x0 > 0.3 * frame.x1).tolist()]
    found = tui_nn.train(frame, "y", {"stopping.max_epochs": 20}).predict(frame)
    for column in ("y_predicted", "y_mv", "y_mv95"):
        assert (found[column] == frame.y).mean() > 0.85
