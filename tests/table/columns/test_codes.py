import numpy as np
import pandas as pd
import pytest


def shops(name, codes, effects):
    random = np.random.default_rng(0)
    shop = random.integers(len(codes), size=1000)
    x, noise = random.normal(size=(2, 1000))
    return pd.DataFrame({name: codes[shop], "x": x, "y": x + effects[shop] + noise})


RANDOM_SPLIT = {"split.method": "random"}
RANDOM = np.random.default_rng(3)
SPARSE = np.sort(RANDOM.choice(np.arange(10_000, 100_000), 60, replace=False))
EFFECTS = RANDOM.normal(0, 3, 60)


@pytest.mark.parametrize("codes", [SPARSE, np.arange(1, 61)])
@pytest.mark.parametrize("name", ["store_id", "ZipCode", "Store", "filiale"])
def test_whole_number_codes_are_categories(prepared, name, codes):
    frame = shops(name, codes, EFFECTS)
    assert len(prepared(frame, RANDOM_SPLIT, detect_codes=True).readings[name].levels) == 60
    assert prepared(frame, RANDOM_SPLIT, detect_codes=False).inputs[name] == "number"
    assert prepared(frame, detect_codes=True, numbers=name).inputs[name] == "number"


@pytest.mark.parametrize(
    ("name", "effects"),
    [
        ("v", np.arange(60) / 10),
        ("v", 3 * np.sin(np.arange(60) / 4)),
        ("v", np.zeros(60)),
        ("age", EFFECTS),
        ("lines_of_code", np.arange(60) / 10),
        ("humid", np.arange(60) / 10),
    ],
)
def test_measurements_stay_numbers(prepared, name, effects):
    assert prepared(shops(name, SPARSE, effects), detect_codes=True).inputs[name] == "number"


def test_the_subject_is_a_category_that_no_guard_drops(prepared, frame):
    frame["patient_id"] = np.minimum(np.arange(200), 170 + np.arange(200) % 10)
    dataset = prepared(frame, detect_codes=False)
    assert dataset.splitter.subject == "patient_id"
    assert dataset.inputs["patient_id"] == "category"
    assert prepared(frame, numbers="patient_id").inputs["patient_id"] == "number"
