import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import resolve
from tui_nn.table import Encoder, prepare

SMALL = pd.DataFrame({"x": [1.0, 2, 4, 5, 8], "y": [10.0, 0, 35, 20, 40]})


@pytest.fixture
def fitted(read):
    def fitted(frame, chosen=(), logged=()):
        settings = resolve({"data.targets": "y", **dict(chosen)})
        dataset = prepare(read(frame), settings)
        return Encoder.fit(dataset, settings, logged), dataset

    return fitted


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"scaling.inputs": "standardized"}, [-3 / 7.5**0.5, 4 / 7.5**0.5]),
        ({"scaling.inputs": "normalized"}, [0, 1]),
        ({"scaling.inputs": "adjusted_normalized"}, [-1, 1]),
        ({"scaling.inputs": "none"}, [1, 8]),
        ({"scaling.inputs": "robust"}, [-3 / 10**0.5, 12 / 97**0.5]),
        ({"scaling.inputs": "normalized", "scaling.ranges.x": [0, 4]}, [0.25, 2]),
        ({"scaling.inputs": "normalized", "scaling.ranges.x": [0, 4], "scaling.clip": True}, [0.25, 1]),
        ({"model": "sfam", "scaling.ranges.x": [2, 6]}, [0, 1]),
    ],
)
def test_the_rescalings(fitted, chosen, expected):
    encoder, dataset = fitted(SMALL, chosen | {"split.test": 0})
    assert encoder.encode(dataset.values)[[0, -1], 0] == pytest.approx(expected)


@pytest.mark.parametrize(("output", "ends"), [("sigmoid", [0.1, 0.9]), ("tanh", [-0.8, 0.8])])
@pytest.mark.parametrize("logged", [[], ["y"]])
def test_a_target_fits_a_bounded_output_and_decodes_to_its_own_units(fitted, output, ends, logged):
    encoder, dataset = fitted(SMALL, {"mlp.output": output, "split.test": 0}, logged)
    outputs = encoder.encode_targets(dataset.values)[:, 0]
    assert [outputs.min(), outputs.max()] == pytest.approx(ends)
    assert encoder.targets[0].decode(outputs, dataset.values) == pytest.approx(SMALL.y, abs=1e-4)


def test_test_rows_change_nothing_in_the_encoding(fitted, frame):
    chosen = {"split.method": "ordered"}
    before, dataset = fitted(frame, chosen)
    frame.loc[160:, ["a", "b", "colour", "y"]] = 1e6, np.nan, "RED", -1e6
    after, _ = fitted(frame, chosen)
    assert repr(before) == repr(after)
    assert len(dataset.samples["test"]) == 40


def test_thousands_of_levels_take_few_features_and_do_not_leak_the_target(fitted):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"shop": [f"s{n}" for n in random.integers(0, 3000, 9000)], "y": random.normal(size=9000)}
    )
    encoder, dataset = fitted(frame)
    values = dataset.values.take(dataset.samples["train"])
    assert encoder.inputs[0].width == 2  # The commonest level, and the mean target.
    assert np.corrcoef(encoder.encode(values)[:, -1], values.y)[0, 1] > 0.4
    assert abs(np.corrcoef(encoder.encode_training(values)[:, -1], values.y)[0, 1]) < 0.06


def test_a_levels_means_tell_little_of_a_rows_own_target_even_if_the_level_is_known(fitted):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": [f"s{n % 150}" for n in range(6000)], "y": random.normal(size=6000)})
    encoder, dataset = fitted(frame)
    values = dataset.values.take(dataset.samples["train"])
    shift = encoder.encode_training(values)[:, -1] - encoder.encode(values)[:, -1]
    assert abs(np.corrcoef(shift, values.y)[0, 1]) < 0.3  # With ten folds it is 0.5.


def test_training_rows_are_recognised_in_another_file(fitted, frame, read):
    encoder, dataset = fitted(frame, {"split.method": "ordered"})
    fingerprint = encoder.fingerprint(dataset.values[:160])
    other = pd.DataFrame(encoder.read(read(frame.iloc[150:, ::-1].to_csv(index=False, sep=";"))))
    assert encoder.seen(fingerprint, other).tolist() == [True] * 10 + [False] * 40
