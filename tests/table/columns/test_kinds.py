import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError


@pytest.mark.parametrize("stray", ["12..5", "0.1.x"])
def test_a_stray_cell_is_named_and_the_column_stays_a_number(prepared, frame, stray):
    frame = pd.concat([frame] * 5, ignore_index=True).astype(str)
    frame.loc[700, "a"] = stray
    dataset = prepared(frame.to_csv(index=False))
    assert dataset.inputs["a"] == "number"
    assert f"{stray!r} on line 702" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2", "3+", "2"], "category"),
        (["01234", "20500", "07001", "90210"], "category"),
        (["36 months", "60 months"] * 2, "category"),
        (["1", "2", "3", "NA"], "number"),
    ],
)
def test_the_kind_of_a_column_of_few_values(prepared, frame, cells, kind):
    assert prepared(frame.assign(x=cells * 50)).inputs["x"] == kind


def test_a_unit_typed_after_each_number(prepared, frame):
    assert prepared(frame.assign(a=frame.a.astype(str) + " mm")).values["a"].equals(frame.a)


@pytest.mark.parametrize("level", ["None", "NA"])
def test_none_and_na_are_real_classes(prepared, frame, level):
    frame["y"] = [level, "DE"] * 100
    dataset = prepared(frame.to_csv(index=False), missing="drop")
    assert dataset.values["y"].tolist() == frame["y"].tolist()
    assert not dataset.excluded
    assert not len(dataset.samples["unlabelled"])


def test_spellings_of_one_level_join(prepared, frame):
    frame["x"] = (
        ["Adelie"] * 100 + [" Adelie ", "adelie"] * 20 + ["Ad\u00e9lie", "Ade\u0301lie", "a", "A"] * 15
    )
    dataset = prepared(frame)
    assert dataset.values["x"].value_counts().to_dict() == {
        "Adelie": 140,
        "Ad\u00e9lie": 30,
        "a": 15,
        "A": 15,
    }
    assert "'adelie' as 'Adelie'" in dataset.notes[0]


@pytest.mark.parametrize(
    ("values", "kind", "switch"),
    [
        ([0, 1] * 100, "category", "numbers"),
        ([1, 2, 3, 4, 5] * 40, "category", "numbers"),
        (np.repeat([1, 2, 3, 4, 5], [4, 40, 110, 40, 6]), "number", "categories"),
        (list(range(20)) * 10, "number", "categories"),
    ],
)
def test_a_target_of_whole_numbers_is_explained_and_can_be_switched(prepared, frame, values, kind, switch):
    frame["y"] = values
    dataset = prepared(frame)
    assert dataset.targets["y"] == kind
    assert "whole numbers" in dataset.notes[0]
    assert f"data.{switch}" in dataset.notes[0]
    assert prepared(frame, **{switch: "y"}).targets["y"] != kind


def test_a_kind_that_cannot_be_is_refused(prepared, frame):
    with pytest.raises(InputError, match="'colour' holds no numbers"):
        prepared(frame, numbers="colour")
    with pytest.raises(InputError, match="Did you mean 'colour'"):
        prepared(frame, categories="color")


@pytest.mark.parametrize(
    ("name", "counts", "kind"),
    [
        ("y", [12, 60, 55, 58, 15], "number"),
        ("y", [130, 40, 9, 5, 3, 7, 1, 1, 3, 1], "number"),
        ("stars", [40, 10, 15, 35, 100], "number"),
        ("units_sold", [150, 35, 15], "number"),
        ("y", [65, 70, 16, 12, 8, 29], "category"),
        ("class", [12, 60, 55, 58, 15], "category"),
    ],
)
def test_ratings_and_counts_are_numbers(prepared, frame, name, counts, kind):
    frame[name] = np.repeat(np.arange(len(counts)), counts)
    assert prepared(frame, targets=name).targets[name] == kind
