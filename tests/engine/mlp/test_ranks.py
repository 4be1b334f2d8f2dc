from dataclasses import replace

import numpy as np
import pytest

from tui_nn.engine.mlp.ranks import Pairing, Ranks

CORRELATED = Pairing(min_correlation=0.5, pairs_per_number=1)
CONTINUOUS = np.array([True, True, True, True, False])


@pytest.fixture
def x():
    """A long tail, its near opposite, an unrelated number, a constant and an indicator."""
    random = np.random.default_rng(0)
    tail, noise, other = np.exp(random.normal(size=2000)), *random.normal(size=(2, 2000))
    columns = [tail, 0.05 * noise - tail, other, np.ones(2000), other > 1]
    return np.column_stack(columns).astype(np.float32)


def test_a_long_tail_becomes_normal_and_keeps_its_order(x):
    ranked = Ranks.fit(x, CONTINUOUS, CORRELATED)(x)[:, 0]
    assert np.quantile(ranked, [0.023, 0.5, 0.977]) == pytest.approx([-2, 0, 2], abs=0.1)
    assert (np.diff(ranked[x[:, 0].argsort()]) >= 0).all()


def test_only_correlated_numbers_are_paired_and_their_small_difference_is_shown(x):
    ranks = Ranks.fit(x, CONTINUOUS, CORRELATED)
    assert (ranks.pairs.tolist(), ranks.signs.tolist()) == ([[0], [1]], [-1])
    assert np.corrcoef(ranks(x)[:, -1], x[:, 0] + x[:, 1])[0, 1] > 0.99
    assert ranks(x)[:, -1].std() == pytest.approx(1, abs=0.05)


def test_values_far_outside_the_training_range_stay_small(x):
    assert np.abs(Ranks.fit(x, CONTINUOUS, CORRELATED)(x * [1e15, -1e15, 1e15, 1e15, 1])).max() < 4


def test_a_table_with_no_numbers_has_its_indicators_centred(x):
    ranks = Ranks.fit(x[:, 4:], CONTINUOUS[4:], CORRELATED)
    assert ranks.is_consistent(1)
    assert ranks(x[:, 4:]).mean() == pytest.approx(0, abs=1e-5)


def test_damaged_ranks_are_found(x):
    ranks = Ranks.fit(x, CONTINUOUS, CORRELATED)
    assert ranks.is_consistent(5)
    assert not ranks.is_consistent(4)
    assert not replace(ranks, pairs=ranks.pairs + 5).is_consistent(5)
    assert not replace(ranks, scores=ranks.scores * np.nan).is_consistent(5)
