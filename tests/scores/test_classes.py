import json

import numpy as np
import pytest

from tui_nn.scores import class_scores, recall_and_precision

SECOND = np.array([0.1, 0.6, 0.4, 0.8])
PROBABILITIES = np.column_stack([1 - SECOND, SECOND])
PREDICTED = np.array([0, 1, 0, 1])


def scored(actual, mv95=None):
    return class_scores(np.array(actual), PREDICTED, PROBABILITIES, np.array([0, 0, 0, 1]), mv95, baseline=1)


def test_known_values_with_undetermined_rows_counted_as_errors():
    scores = scored([0, 0, 1, 1], mv95=np.array([-1, -1, 0, 1]))
    assert scores["confusion"] == [[1, 1], [1, 1]]
    wanted = {
        "error": 0.5,
        "mv_error": 0.25,
        "mv95_error": 0.75,
        "undetermined": 0.5,
        "auc": 0.75,
        "log_loss": -np.log([0.9, 0.4, 0.4, 0.8]).mean(),
        "baseline_error": 0.5,
    }
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_with_costs_the_model_is_judged_by_its_cost_beside_the_cheapest_class():
    actual = np.repeat([0, 1], [950, 50])
    predicted = np.repeat([0, 1, 0], [850, 145, 5])
    scores = class_scores(actual, predicted, np.eye(2)[predicted], predicted, None, 0, actual, [1, 20])
    assert scores["error"] > scores["baseline_error"]
    assert (scores["cost"], scores["baseline_cost"]) == pytest.approx((0.2, 0.95))
    assert (scores["beats_baseline"], scores["beats_linear"]) == (True, None)


def test_an_unknown_class_is_a_miss_and_a_blank_is_not_scored():
    scores = scored([0, 2, -1, 1])
    assert (scores["rows"], scores["error"]) == (3, pytest.approx(1 / 3))
    assert scores["confusion"] == [[1, 0], [0, 1], [0, 1]]
    recall, precision = recall_and_precision(np.array(scores["confusion"]))
    assert (recall.tolist(), precision.tolist()) == ([1, 1], [1, 0.5])


@pytest.mark.parametrize("actual", [[-1] * 4, [-1, -1, -1, 0], [1] * 4])
def test_what_does_not_exist_is_none(actual):
    scores = scored(actual)
    assert [scores[key] for key in ("auc", "mv95_error", "undetermined", "linear_error")] == [None] * 4
    json.dumps(scores, allow_nan=False)


def test_no_miss_among_few_rows_is_still_uncertain():
    scores = scored(PREDICTED)
    assert scores["error"] == 0
    assert scores["uncertainty"]["error"] > 0.2
    assert scores["beats_baseline"] is False


def test_the_uncertainty_is_the_spread_over_fresh_samples():
    rng, samples = np.random.default_rng(0), []
    for second in rng.random((300, 300)):
        actual, predicted = (rng.random(300) < second).astype(int), (second > 0.5).astype(int)
        samples.append(class_scores(actual, predicted, np.c_[1 - second, second], predicted, None, 0))
    for key in ("error", "log_loss", "auc"):
        claimed = np.mean([scores["uncertainty"][key] for scores in samples])
        assert claimed == pytest.approx(1.96 * np.std([scores[key] for scores in samples]), rel=0.15)
