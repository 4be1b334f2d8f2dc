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
    assert (scores["beats_baseline"], scores["beats_linear"]) == (True, False)
    assert (scores["linear_cost"], scores["worse_than_linear"]) == (0, True)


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


def test_two_classes_are_scored_for_the_rarer_one():
    actual, predicted = np.array([0, 0, 0, 1, 1, 1, 1, 1]), np.array([0, 1, 1, 0, 1, 1, 1, 1])
    first = np.array([0.9, 0.4, 0.3, 0.6, 0.2, 0.2, 0.1, 0.1])
    scores = class_scores(actual, predicted, np.c_[first, 1 - first], predicted, None, baseline=1)
    wanted = {"positive_class": 0, "accuracy": 5 / 8, "balanced_accuracy": (1 / 3 + 4 / 5) / 2}
    wanted |= {"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5, "pr_auc": (1 + 2 / 3 + 3 / 4) / 3}
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_more_classes_are_averaged_and_one_never_predicted_counts_as_zero():
    actual, predicted = np.array([0, 0, 1, 2]), np.array([0, 0, 1, 1])
    scores = class_scores(actual, predicted, np.eye(3)[predicted], predicted, None, 0)
    wanted = {"precision": 1 / 2, "recall": 2 / 3, "f1": 5 / 9, "pr_auc": (1 + 1 / 2 + 1 / 4) / 3}
    assert {key: scores[key] for key in wanted} == pytest.approx(wanted)


def test_repeating_each_subject_s_row_adds_no_certainty():
    rng = np.random.default_rng(1)
    second = rng.random(100)
    actual, predicted = (rng.random(100) < second).astype(int), (second > 0.5).astype(int)
    arrays, units = (actual, predicted, np.c_[1 - second, second], predicted), np.repeat(np.arange(100), 20)
    once = class_scores(*arrays, None, 0)
    repeated = class_scores(*(array[units] for array in arrays), None, 0, units=units)
    assert repeated["uncertainty"] == pytest.approx(once["uncertainty"], rel=0.15)


def test_with_costs_more_misses_can_still_beat_the_logistic_model():
    actual, linear = np.repeat([0, 1], [950, 50]), np.zeros(1000, int)
    predicted = np.repeat([0, 1], [850, 150])
    scores = class_scores(actual, predicted, np.eye(2)[predicted], predicted, None, 0, linear, [1, 20])
    assert scores["error"] > scores["linear_error"]
    assert (scores["linear_cost"], scores["beats_linear"]) == (1, True)
