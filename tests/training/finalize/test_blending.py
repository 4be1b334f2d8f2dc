import numpy as np
import pytest

from tui_nn.training.finalize.blending import MAX_RECIPES, bagged_weights


def weights_for(noise_levels, rows):
    random = np.random.default_rng(0)
    y = random.normal(size=(rows, 1))
    outputs = [y + level * random.normal(size=y.shape) for level in noise_levels]
    return bagged_weights(outputs, y, np.ones(rows), seed=0)


def test_independent_errors_are_weighted_by_their_precision_and_a_useless_recipe_is_dropped():
    assert weights_for([1, 2, 50], 5000) == pytest.approx([0.8, 0.2, 0], abs=0.03)


def test_only_a_few_recipes_are_kept():
    assert np.count_nonzero(weights_for([1] * 12, 5000)) == MAX_RECIPES
