import numpy as np
import pandas as pd
import pytest

from tui_nn.table import NumberInput
from tui_nn.table.encoding import stacked

ODD = [np.nan, np.inf, -np.inf, 1e200, -1e40, 1e20, 9.0]


def one_cell(part, value):
    """A number's features, and whether it is unfamiliar, straight from the manual."""
    blank, scale = not abs(value) < 1e150, part.scale
    z = min(max(((part.fill if blank else value) - scale.center) / scale.spread, scale.lower), scale.upper)
    z = z / (1 + (z / 3) ** 2) ** 0.5 if scale.smooth else z
    margin = 0.1 * (part.high - part.low)
    unfamiliar = not part.flag if blank else not part.low - margin <= value <= part.high + margin
    return [z, blank][: part.width], unfamiliar


@pytest.mark.parametrize("tile", [1, 100, stacked.TILE])
@pytest.mark.parametrize("scaling", [{}, {"inputs": "robust"}, {"inputs": "normalized", "clip": True}])
@pytest.mark.parametrize("odd", [[], [9.0], [1e20], [np.inf], ODD])
def test_numbers_are_encoded_as_they_would_be_one_by_one(trained, frame, monkeypatch, tile, scaling, odd):
    monkeypatch.setattr(stacked, "TILE", tile)
    frame = frame.assign(b=frame.b.mask(frame.index % 9 == 0), d=frame.a**3, e=1e6 + frame.b**2)
    encoder, new = trained(frame, {"scaling": scaling}).encoder, frame[1:9].reset_index(drop=True)
    for name in "abe":
        new.loc[: len(odd) - 1, name] = odd or np.nan
    x, unfamiliar = encoder.transform(new)
    for place, part in enumerate(encoder.inputs):
        if isinstance(part, NumberInput):
            features, marks = zip(*(one_cell(part, value) for value in new[part.name]), strict=True)
            own = x[:, encoder.edges[place] : encoder.edges[place + 1]]
            np.testing.assert_allclose(own, np.array(features, float), rtol=1e-6)
            assert unfamiliar[place].tolist() == list(marks)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int64", "uint8", "Int64", "Float32"])
def test_the_type_of_a_frames_numbers_changes_no_bit(trained, frame, dtype):
    whole = frame.assign(a=(frame.a * 20).abs().round())
    model, new = trained(whole), whole.assign(a=(whole.a * 2).astype(dtype))
    if dtype[0] in "fIF":
        new.loc[3, "a"] = np.nan
    if dtype[0] in "fF":
        new.loc[5, "a"] = np.inf
    found = model.predict(new)
    assert found.equals(model.predict(new.astype({"a": float}).astype({"a": str})))
    assert set(found.unfamiliar) >= {"", "a"}


@pytest.mark.parametrize("share", [0, 0.05, 0.6, 1])
def test_each_row_names_its_marked_inputs(trained, frame, share):
    encoder = trained(frame.rename(columns={"b": "größe"})).encoder
    marked, names = np.random.default_rng(0).random((3, 50)) < share, pd.Index(["a", "colour", "größe"])
    assert encoder.named(marked).to_pylist() == ["; ".join(names[row]) for row in marked.T]
