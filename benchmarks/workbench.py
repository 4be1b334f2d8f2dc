"""The figures behind contributions, weak segments, drift and expressions.

    python benchmarks/workbench.py [contributions] [shap] [segments] [drift] [expressions]

`shap` needs that package. Times are CPU seconds on one thread.
"""

import sys
import time
from itertools import product
from math import comb
from unittest.mock import patch

import numpy as np
import pandas as pd

import tui_nn
from tui_nn.settings import Data
from tui_nn.table import read_table
from tui_nn.table.expressions import Scope, evaluate
from tui_nn.training.parallel.workers import limit_jobs

SEEDS = 20
SMALL = {"mlp.hidden": [16], "ensemble.members": 3, "stopping.max_epochs": 15}


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def interacting(inputs, rows=2000, seed=0):
    """A table whose target has effects of one, two and three inputs."""
    x = np.random.default_rng(seed).normal(size=(rows, inputs))
    y = x @ np.linspace(1, 0, inputs) + 2 * x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + x[:, 3:6].prod(axis=1)
    return pd.DataFrame(x, columns=[f"x{n}" for n in range(inputs)]).assign(y=y)


def predictor(model, names):
    def predict(x):
        found = model.predict_values(pd.DataFrame(x, columns=names))["y"]
        return found.probabilities[:, 0] if hasattr(found, "probabilities") else found.predicted

    return predict


def relative_error(found, truth):
    return np.linalg.norm(found - truth) / np.linalg.norm(truth)


def contributions():
    """Against Shapley's formula on 8 inputs: as the product does it, and as it samples for more inputs."""
    masks = np.array(list(product([False, True], repeat=8)))
    weights = np.array([1 / (8 * comb(7, size)) for size in range(8)])
    for kind in ("mlp", "sfam"):
        frame = interacting(8)
        if kind == "sfam":
            frame["y"] = np.where(frame.y > 1, "high", "low")
        model = tui_nn.train(frame, "y", {"model": kind})
        background = model.summary.background()
        names, exact = list(background), []
        for row in frame[names].to_numpy()[:20]:
            mixed = np.where(masks[:, None], row, background.to_numpy()).reshape(-1, 8)
            worth = predictor(model, names)(mixed).reshape(len(masks), -1).mean(axis=1)
            exact.append([weights[masks[~on].sum(axis=1)] @ (worth[on] - worth[~on]) for on in masks.T])
        for method, limit in (("enumerated", 8), ("sampled", 0)):
            with patch("tui_nn.analysis.explain.coalitions.MAX_EXACT_INPUTS", limit):
                found = tui_nn.explain(model, frame).contributions(range(20))[names].to_numpy()
            overall, worst = (
                relative_error(found, np.array(exact)),
                max(map(relative_error, found, np.array(exact))),
            )
            print(f"{kind}, {method}: {overall:.1%} from exact; the worst row {worst:.1%}")


def shap(rows=100, shap_rows=20, truth_rows=8):
    """Against shap's permutation explainer, on one default model of 30 inputs and one background.

    The times are scaled up to 1,000 rows. The truth is shap's own result with 16 times its default work.
    """
    import shap

    frame = interacting(30)
    model = tui_nn.train(frame, "y")
    explainer, background = tui_nn.explain(model, frame), model.summary.background()
    names = list(background)
    x = frame[names].to_numpy()
    theirs = shap.PermutationExplainer(predictor(model, names), background.to_numpy(), seed=0)
    theirs(x[:1], silent=True)  # It compiles on first use.
    truth = theirs(x[:truth_rows], max_evals=8000, silent=True).values
    _, one_row = timed(lambda: explainer.contributions(0))
    ours, our_seconds = timed(lambda: explainer.contributions(range(rows))[names].to_numpy())
    found, their_seconds = timed(lambda: theirs(x[:shap_rows], silent=True).values)
    print(f"{model.members} members. One row: {one_row:.3f} s")
    for name, seconds, values in [
        ("tui-nn", our_seconds / rows, ours),
        ("shap", their_seconds / shap_rows, found),
    ]:
        error = relative_error(values[:truth_rows], truth)
        print(f"{name}: 1,000 rows in {1000 * seconds:.0f} s, error {error:.2%}")


def segments():
    """Whole trainings, with even noise and with three times the noise in one segment."""
    chance = first = 0
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(3000, 4)), columns=list("abcd"))
        frame["town"] = rng.choice(["Ely", "Rye", "Wem"], len(frame))
        planted, noise = frame.eval('town == "Rye" and b > 0.5'), rng.normal(size=len(frame))
        even, uneven = (frame.assign(y=frame.a + noise * size) for size in (1, np.where(planted, 3, 1)))
        chance += bool(len(tui_nn.explain(tui_nn.train(even, "y", SMALL), even).segments()))
        found = tui_nn.explain(tui_nn.train(uneven, "y", SMALL), uneven).segments()
        inside = frame.eval(found["where"][0]) if len(found) else ~planted
        first += (inside & planted).sum() > 0.5 * (inside | planted).sum()
    print(f"Of {SEEDS} seeds: a segment in even noise {chance}; the planted one first {first}")


def drift():
    """Fresh samples of 500 rows, as they are and with one of 10 inputs moved by half a deviation."""
    model = tui_nn.train(interacting(10), "y", SMALL)
    fresh = [interacting(10, 500, seed) for seed in range(1, SEEDS + 1)]
    named = sum(bool(tui_nn.drift(model, rows)["drifted"]) for rows in fresh)
    alone = sum(tui_nn.drift(model, rows.eval("x7 = x7 + 0.5"))["drifted"] == ["x7"] for rows in fresh)
    print(f"Of {SEEDS} seeds: drift named in a fresh sample {named}; the moved input alone {alone}")


def expressions(rows=1_000_000):
    """Each on a million rows of text cells, as a CSV file gives them, with the reading of its columns."""
    rng = np.random.default_rng(0)
    titles = rng.choice([", Mr. John ", ", Miss. Ann ", ", Dr. Lee "], rows).astype(object)
    days = pd.Series(pd.date_range("2020-01-01", periods=1500).astype(str)).sample(
        rows, replace=True, random_state=0
    )
    frame = pd.DataFrame({"Fare": rng.lognormal(size=rows).round(2), "SibSp": rng.poisson(1, rows)}).astype(
        str
    )
    frame["Name"] = "Smith" + titles + np.arange(rows).astype(str).astype(object)
    frame["Sex"], frame["day"] = rng.choice(["male", "female"], rows), days.to_numpy()
    table = read_table(frame, Data())
    for text in [
        'Fare > 1 and Sex != "male"',
        "log(Fare) / (SibSp + 1)",
        "month(day)",
        'contains(Name, "Dr.")',
        r'extract(Name, ", (\w+)\.")',
    ]:
        print(f"{timed(lambda text=text: evaluate(text, Scope(table)))[1]:.2f} s  {text}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (contributions, shap, segments, drift, expressions)}
    with limit_jobs(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
