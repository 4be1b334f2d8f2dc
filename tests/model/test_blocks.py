import numpy as np
import pandas as pd
import pytest

from tui_nn.model import blocks


@pytest.mark.parametrize("count", [1, 4097, 50_000, 3_000_000])
@pytest.mark.parametrize(("values", "products"), [(5, 50), (20_000, 10**5), (100, 10**7)])
def test_a_block_stays_within_its_bounds(count, values, products):
    size = blocks.block_rows(count, values, products)
    assert size * values <= blocks.MAX_VALUES + values
    assert size * products <= blocks.MAX_PRODUCTS + products


@pytest.mark.parametrize("chosen", [{"ensemble.members": 1}, {"ensemble.members": 5}, {"model": "sfam"}])
def test_blocks_and_the_other_rows_change_no_prediction(learn, plants, monkeypatch, chosen):
    frame = plants.assign(kind=pd.qcut(plants.light + plants.water, 11).astype(str))
    model = learn("kind", chosen | {"stopping.max_epochs": 3}, frame)
    new = frame.sample(1000, replace=True, random_state=0).assign(noise=np.linspace(-2, 2, 1000))
    whole, shares = model.predict(new), []
    monkeypatch.setattr(blocks, "MAX_PRODUCTS", 300 * sum(stack.weight_count for stack in model.stacks))
    pd.testing.assert_frame_equal(model.predict(new, shares.append), whole, rtol=1e-5)
    pd.testing.assert_frame_equal(model.predict(new[700:701]), whole[700:701], rtol=1e-5)
    assert shares == [0, 0.25, 0.5, 0.75]
