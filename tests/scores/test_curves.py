import numpy as np
import pytest

from tui_nn.scores import auc, calibration, gains, lift, precision_recall, roc

POSITIVE = np.array([True, False, True, False, False])
PROBABILITY = np.array([1.0, 0.55, 0.55, 0.12, 0.18])


@pytest.mark.parametrize(
    ("curve", "x", "y"),
    [
        (roc, [0, 0, 1 / 3, 2 / 3, 1], [0, 0.5, 1, 1, 1]),
        (precision_recall, [0, 0.5, 1, 1, 1], [1, 1, 2 / 3, 0.5, 0.4]),
        (gains, [0, 0.2, 0.6, 0.8, 1], [0, 0.5, 1, 1, 1]),
        (lift, [0, 0.2, 0.6, 0.8, 1], [2.5, 2.5, 5 / 3, 1.25, 1]),
        (calibration, [0.15, 0.55, 1], [0, 0.5, 1]),
    ],
)
def test_known_curves_and_none_for_one_kind_of_row(curve, x, y):
    np.testing.assert_allclose(curve(POSITIVE, PROBABILITY), [x, y])
    for rows in (POSITIVE, ~POSITIVE, []):
        assert np.size(curve(POSITIVE[rows], PROBABILITY[rows])) == 0


def test_auc_is_the_area_under_the_roc_curve():
    rng = np.random.default_rng(0)
    probability = rng.random(500).round(1)
    positive = rng.random(500) < probability
    false, true = roc(positive, probability)
    assert auc(positive, probability) == pytest.approx(np.trapezoid(true, false))
    assert auc(POSITIVE, PROBABILITY) == pytest.approx(5.5 / 6)
