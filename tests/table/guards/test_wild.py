import numpy as np
import pytest

from tui_nn.settings import resolve
from tui_nn.table import prepare
from tui_nn.table.guards.wild import wild_rows

SPLIT = {"split.test_rows": "151-"}


@pytest.mark.parametrize("slips", [[31_000], [-5_000], [1_000], [4e6, 90_000, 31_000]])
def test_a_wild_target_is_named_and_left_out(prepared, frame, slips):
    frame["y"] += 100
    frame.loc[3 : 2 + len(slips), "y"] = slips
    dataset = prepared(frame, SPLIT, detect_missing=True)
    assert dataset.samples["unlabelled"].tolist() == list(range(3, 3 + len(slips)))
    assert "on row 4" in dataset.warnings[0]
    assert not dataset.removed_test_rows
    assert not len(prepared(frame, SPLIT, detect_missing=False).samples["unlabelled"])
    assert not len(prepared(frame, detect_missing=True, missing_codes={"y": []}).samples["unlabelled"])


def test_a_wild_test_row_is_counted(prepared, frame):
    frame.loc[180, "y"] = 31_000
    dataset = prepared(frame, SPLIT, detect_missing=True)
    assert dataset.removed_test_rows == {"y": 1}
    assert len(dataset.samples["test"]) == 49


def test_test_rows_that_have_all_moved_are_scored(prepared, frame):
    frame.loc[150:, "y"] += 31_000
    assert len(prepared(frame, SPLIT, detect_missing=True).samples["test"]) == 50


def test_a_giant_with_a_giant_input_is_kept(prepared, frame):
    frame.loc[3, ["a", "y"]] = 15_000, 30_000
    assert prepared(frame, SPLIT, detect_missing=True).values["y"].max() == 30_000


@pytest.mark.parametrize("rows", [20, 60, 300, 5000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda random, rows: random.lognormal(0, 3, rows),
        lambda random, rows: 1 + random.pareto(0.8, rows),
        lambda random, rows: np.floor(random.pareto(1.5, rows)),
        lambda random, rows: random.standard_t(2, rows),
        lambda random, rows: random.lognormal(7, 2, rows) * (random.random(rows) < 0.05),
    ],
)
def test_true_long_tails_are_kept(draw, rows):
    random = np.random.default_rng(rows)
    samples = dict(zip(("test", "train"), np.split(np.arange(rows), [rows // 5]), strict=True))
    assert not any(len(wild_rows(draw(random, rows), samples, [])) for _ in range(20))


@pytest.mark.parametrize(("rows", "value"), [([3], 31_000), (range(0, 200, 10), -999)])
def test_the_same_cells_are_missing_when_the_samples_are_given(read, frame, rows, value):
    frame.loc[list(rows), "y"] = value
    settings = resolve({"data.targets": "y", "data.detect_missing": True})
    first = prepare(read(frame), settings)
    again = prepare(read(frame), settings, first.samples)
    assert np.flatnonzero(again.values["y"].isna()).tolist() == list(rows)
