"""How the graph reads and derives columns, fed as the manual feeds it."""

import re
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest

import tui_nn
from tui_nn.settings import InputError

QUICK = {"preset": "plain", "mlp.hidden": [8], "stopping.max_epochs": 1}
EXPRESSIONS = {
    "sum": "a + N * 2 - a / n",
    "power": "n ** a + abs(a) + sqrt(a) + exp(a)",
    "logs": "fill(log(a), -1) + log10(n + 1) + log1p(n)",
    "whole": "floor(a) + ceil(a) * 3 + round(a, 1) + round(a)",
    "remainders": "a % -0.7 + a // 0.3 + n % 3",
    "extremes": "min(a, n) + max(n, a)",
    "logic": "(a > 0.1 and not n <= 2) or a != a or n in [0, 5]",
    "choice": 'a if town == "Le Puy" else "" if town not in ["Ely", "NA"] else n',
    "band": '"none" if blank(town) else "big" if n > 3 else town',
    "words": 'contains(town, "e P") + 2 * startswith(town, "N") + 4 * matches(town, "y$")',
    "inside": '"l" in town',
    "flagged": "a * member if member else 3",
    "coded": "shop + sum",
    "level": "n // 2",
    "calendar": "year(day) + month(day) * 2 + day(day) / 3 + weekday(day) + hour(day) / 5",
    "age": '(day - "2023-06-01") * (day > "2023-03-01")',
    "later": "day + n * 30",
    "pace": "took / (n + 1)",
}


@pytest.fixture
def table(tmp_path):
    random, rows = np.random.default_rng(0), 200
    frame = pd.DataFrame(
        {
            "a": random.normal(size=rows).round(2),
            "n": random.integers(0, 6, rows),
            "shop": random.integers(1, 5, rows),
            "town": random.choice(["Le Puy", "Ely", " Ely", "NA", "None", "", "?"], rows),
            "member": random.choice(["TRUE", "FALSE"], rows),
            "day": pd.Timestamp("2022-12-01") + pd.to_timedelta(random.integers(0, 15_000, rows), "h"),
            "took": [f"{hours}:30:00" for hours in random.integers(0, 40, rows)],
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.05).assign(y=random.normal(size=rows))
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def by_the_manual(model, table):
    """The predictions of the manual's example, with this table and model in place of its own."""
    tui_nn.export(model, graph := table.with_suffix(".onnx"))
    manual = (Path(__file__).parents[2] / "docs" / "exporting.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(import onnxruntime.*?)```", manual, re.DOTALL)
    for old, new in (
        ("data/penguins.csv", table),
        ("penguins.onnx", graph),
        ("species_predicted", "y_predicted"),
    ):
        example = example.replace(old, str(new))
    exec(example, names := {})
    return names["species"]


def test_the_manuals_example_keeps_na_and_none_as_levels(table):
    model = tui_nn.train(table, "y", QUICK)
    assert {"NA", "None", ""} <= set(model.encoder.inputs[-1].levels)
    np.testing.assert_allclose(by_the_manual(model, table), model.predict(table).y_predicted, atol=1e-5)


def test_derived_columns_are_worked_out_in_the_graph(table):
    chosen = {
        "data.derive": EXPRESSIONS,
        "data.categories": ["shop", "level"],
        "data.ignore": ["took", "town"],
    }
    model = tui_nn.train(table, "y", QUICK | chosen)
    assert set(model.inputs) >= set(EXPRESSIONS)
    np.testing.assert_allclose(by_the_manual(model, table), model.predict(table).y_predicted, atol=1e-5)
    inputs = onnxruntime.InferenceSession(table.with_suffix(".onnx")).get_inputs()
    assert {column.name for column in inputs} == {"a", "n", "shop", "town", "member", "day", "took"}


@pytest.mark.parametrize(
    ("expression", "step"), [("left(town, 1)", r"left\(\)"), ('town + "x"', "joining texts")]
)
def test_a_step_that_onnx_lacks_is_refused_by_name(table, expression, step):
    model = tui_nn.train(table, "y", QUICK | {"data.derive": {"new": expression}})
    with pytest.raises(InputError, match=f"derived column 'new', which needs {step}"):
        tui_nn.export(model, table.with_suffix(".onnx"))
