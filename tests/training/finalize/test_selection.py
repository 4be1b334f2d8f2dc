import numpy as np
import pytest

from tui_nn.engine.data import Head
from tui_nn.training.finalize.selection import MAX_RECIPES, Candidates, bagged_weights


def weights_for(noise_levels, rows):
    random = np.random.default_rng(0)
    y = random.normal(size=(rows, 1))
    outputs = [y + level * random.normal(size=y.shape) for level in noise_levels]
    return bagged_weights(Candidates.of(np.array(outputs), y, np.ones(rows), []), seed=0)


def test_independent_errors_are_weighted_by_their_precision_and_a_useless_recipe_is_dropped():
    assert weights_for([1, 2, 50], 5000) == pytest.approx([0.8, 0.2, 0], abs=0.03)


def test_only_a_few_recipes_are_kept():
    assert np.count_nonzero(weights_for([1] * 12, 5000)) == MAX_RECIPES


def test_by_log_loss_a_recipe_that_is_sometimes_sure_and_wrong_gets_less_weight():
    y = np.tile([1.0, 0.0], (5000, 1))
    bold, careful = y.copy(), np.tile([0.5, 0.5], (5000, 1))
    bold[::10] = [0, 1]
    careful[::10] = [0.05, 0.95]
    by_squares, by_log_loss = (
        bagged_weights(Candidates.of(np.array([bold, careful]), y, np.ones(5000), heads), seed=0)[1]
        for heads in ([], [Head(0, 2, True)])
    )
    assert (by_squares, by_log_loss) == pytest.approx((0, 0.2), abs=0.03)
