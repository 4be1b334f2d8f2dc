import numpy as np
import pytest

from tui_nn.model.intervals import Intervals


def uneven_rows(rows, seed):
    """The noise grows with the prediction, and with the second input."""
    rng = np.random.default_rng(seed)
    x = rng.random((rows, 4), np.float32)
    predicted = 10.0 * x[:, 0].astype(float)
    return x, predicted, predicted + rng.normal(size=rows) * (0.1 + x[:, 0]) * (0.3 + x[:, 1])


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_new_rows_are_covered_at_the_level_everywhere(level):
    x, predicted, actual = uneven_rows(10_000, 1)
    low, high = Intervals.fit(*uneven_rows(3000, 0), level).around(x, predicted, {})
    covered = (low <= actual) & (actual <= high)
    assert covered.mean() == pytest.approx(level, abs=0.025)
    for cause in (predicted, x[:, 1]):
        fifths = np.split(np.argsort(cause), 5)
        assert [covered[fifth].mean() for fifth in fifths] == pytest.approx([level] * 5, abs=0.07)
        assert (high - low)[fifths[-1]].mean() > 2 * (high - low)[fifths[0]].mean()


def test_relative_intervals_cover_rows_far_above_the_training_range():
    rng = np.random.default_rng(0)
    x, predicted = np.zeros((4000, 1), np.float32), np.geomspace(1, 1000, 4000)
    actual = predicted * rng.normal(1, 0.1, 4000)
    intervals = Intervals.fit(x[:2000], predicted[:2000], actual[:2000], 0.9, relative=True)
    low, high = intervals.around(x[2000:], predicted[2000:], {})
    assert np.mean((low <= actual[2000:]) & (actual[2000:] <= high)) == pytest.approx(0.9, abs=0.04)


def test_small_tables_are_covered_on_average():
    x, predicted, actual = uneven_rows(300, 1000)
    fits = [Intervals.fit(*uneven_rows(40, seed), 0.9).around(x, predicted, {}) for seed in range(200)]
    assert np.mean([(low <= actual) & (actual <= high) for low, high in fits]) == pytest.approx(0.9, abs=0.03)


def test_too_few_rows_for_the_level_give_none():
    assert Intervals.fit(*uneven_rows(8, 0), 0.9) is None
    assert Intervals.fit(*uneven_rows(9, 0), 0.9) is not None


def test_a_perfect_constant_model_has_no_width():
    x, same = np.ones((50, 2), np.float32), np.full(50, 3.0)
    assert np.array_equal(Intervals.fit(x, same, same, 0.9).around(x, same, {}), [same, same])


def test_a_row_s_interval_does_not_depend_on_the_other_rows():
    x, predicted, actual = uneven_rows(200, 0)
    intervals = Intervals.fit(x, predicted, actual, 0.9)
    alone = [intervals.around(x[[row]], predicted[[row]], {}) for row in range(200)]
    np.testing.assert_allclose(np.hstack(alone), intervals.around(x, predicted, {}))
