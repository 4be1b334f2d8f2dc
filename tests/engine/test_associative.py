import tracemalloc

import numpy as np
import pytest
from scipy.stats import spearmanr

from tui_nn.engine.associative import AssociativeMemory


def textbook_correction(outputs, residuals, query, k, sigma, barred=None):
    r = np.array([spearmanr(query.ravel(), outputs[:, j].ravel())[0] for j in range(len(residuals))])
    likest = [j for j in np.argsort(-r) if r[j] > 0 and j != barred][:k]
    weights = np.exp(-(sigma**2) / r[likest] ** 2)
    return weights @ residuals[likest] / weights.sum()


def blind_members(x):
    """Members that each see x differently, though none has learnt anything."""
    rng = np.random.default_rng(5)
    return np.sin(x @ rng.normal(0, 1, (24, 2, 1)) + rng.uniform(0, 6, (24, 1, 1)))


@pytest.mark.parametrize(
    ("members", "k", "sigma"), [(30, 1, 0.0), (30, 4, 0.5), (30, 99, 0.2), (200, 3, 0.1)]
)
def test_the_correction_is_the_formula_s_with_tied_outputs_too(members, k, sigma):
    rng = np.random.default_rng(0)
    outputs, residuals = rng.normal(size=(members, 23, 2)).round(1), rng.normal(size=(20, 2))
    known = outputs[:, :20]
    memory = AssociativeMemory.fit(known, residuals, k, sigma)
    leave_out = np.array([17, 18, -1, -1, -1, -1])
    wanted = [
        textbook_correction(known, residuals, outputs[:, 17 + i], k, sigma, leave_out[i]) for i in range(6)
    ]
    np.testing.assert_allclose(memory.correction(outputs[:, 17:], leave_out), wanted, atol=1e-5)


def test_leave_one_out_finds_a_correction_that_helps_new_rows():
    x = np.random.default_rng(1).normal(size=(700, 2))
    outputs, residuals = blind_members(x), np.tanh(x[:, :1] * x[:, 1:])
    memory = AssociativeMemory.fit(outputs[:, :500], residuals[:500], None, None)
    assert np.std(residuals[500:] - memory.correction(outputs[:, 500:])) < np.std(residuals) / 2


def test_leave_one_out_turns_it_off_for_noise():
    rng = np.random.default_rng(2)
    outputs = blind_members(rng.normal(size=(300, 2)))
    memory = AssociativeMemory.fit(outputs, rng.normal(size=(300, 20)), None, None)
    assert memory.k == 0


def test_remembered_rows_correct_their_like():
    outputs = blind_members(np.random.default_rng(3).normal(size=(21, 2)))
    memory = AssociativeMemory.fit(outputs[:, :20], np.zeros((20, 1)), 1, 1.0)
    assert memory.remember(outputs[:, 20:], np.array([[4.0]])).correction(outputs[:, 20:]) == [[4]]
    assert memory.correction(outputs[:, 20:]) == [[0]]


def test_no_correlation_gives_no_correction_and_a_weak_one_a_finite_correction():
    memory = AssociativeMemory.fit(np.array([1.0, 2, 3, 4]).reshape(4, 1, 1), np.array([[5.0]]), 3, 100.0)
    queries = np.array([[1.0, 1, 1, 1], [4, 3, 2, 1], [2, 3, 1, 4]]).T[:, :, None]
    assert memory.correction(queries).ravel().tolist() == [0, 0, 5]


@pytest.mark.parametrize("members", [4, 300])
def test_a_row_s_correction_does_not_depend_on_the_other_rows(members):
    rng = np.random.default_rng(4)
    outputs = rng.random((members, 240, 2), np.float32)
    memory = AssociativeMemory.fit(outputs[:, :200], rng.normal(size=(200, 2)), 12, 1.0)
    alone = [memory.correction(outputs[:, [row]])[0] for row in range(200, 240)]
    assert np.array_equal(memory.correction(outputs[:, 200:]), alone)


def test_no_rows_by_rows_array_is_made():
    rows = 9000
    outputs = np.random.default_rng(6).random((12, rows, 1), np.float32)
    tracemalloc.start()
    AssociativeMemory.fit(outputs, outputs[0], 3, 1.0).correction(outputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * rows
