"""Each rule at a step worked out by hand."""

import numpy as np
import pytest

from tui_nn.engine.stopping import RULES, TRAINING, VALIDATION, EarlyStopping, Rules

#           step  1     2     3     4      5     6     7     8
TRAINING_ERRORS = [0.8, 0.6, 0.4, 0.396, 0.45, 0.47, 0.19, 0.1]
VALIDATION_ERRORS = [0.9, 0.7, 0.75, 0.6, 0.5, 0.55, 0.52, 0.51]


def watched_to_the_end(limits, watched=(TRAINING,)):
    """The null model's error is 2, and each step takes 30 seconds."""
    watch = EarlyStopping.start(Rules(limits, watched), 1, null_error=2.0)
    for step, errors in enumerate(zip(TRAINING_ERRORS, VALIDATION_ERRORS, strict=True), 1):
        watch.record(np.array(errors)[:, None], step)
        watch.apply_rules(30.0 * step)
    return watch


def fired(limits, watched=(TRAINING,)):
    watch = watched_to_the_end(limits, watched)
    return watch.stopped_by[0], watch.epochs[0]


NEVER = {"patience": 9, "max_minutes": 9, "max_epochs": 9, "min_change": 1e-3, "min_error_ratio": 0.01}
AT_STEP_FOUR = {"max_minutes": 2, "max_epochs": 4, "min_change": 0.02, "min_error_ratio": 0.199}


@pytest.mark.parametrize(
    ("rule", "limit", "step"),
    [
        ("patience", 2, 6),  # the low of step 4 stands through steps 5 and 6
        ("max_minutes", 1.2, 3),
        ("max_epochs", 7, 7),
        ("min_change", 0.0101, 4),  # 0.004 / 0.398 = 0.01005
        ("min_error_ratio", 0.1, 7),  # 0.19 / 2
    ],
)
def test_each_rule_fires_alone(rule, limit, step):
    assert fired(NEVER) == ("", 8)
    assert fired(NEVER | {rule: limit}) == (rule, step)


def test_change_and_ratio_must_fall_below_their_limits():
    assert fired({"min_change": 0.01}) == ("", 8)
    assert fired({"min_error_ratio": 0.2}) == ("min_error_ratio", 4)  # step 3 only equals it


def test_the_first_rule_in_order_is_named():
    assert list(RULES) == ["patience", "max_minutes", "max_epochs", "min_change", "min_error_ratio"]
    for first, rule in enumerate(AT_STEP_FOUR):
        assert fired(dict(reversed(list(AT_STEP_FOUR.items())[first:]))) == (rule, 4)
    assert fired({"max_minutes": 2.5, "patience": 1}) == ("patience", 5)


def test_patience_counts_on_the_watched_sample():
    assert fired({"patience": 1}, (VALIDATION,)) == ("patience", 3)
    assert fired({"patience": 2}, (VALIDATION,)) == ("patience", 7)
    assert fired({"patience": 2}, (TRAINING, VALIDATION)) == ("patience", 6)
    assert fired({"patience": 1}, (TRAINING, VALIDATION)) == ("patience", 3)


def test_a_stopped_member_keeps_its_record_while_others_go_on():
    watch = EarlyStopping.start(Rules({"patience": 1}, (TRAINING,)), 2, 1.0)
    for step, errors in enumerate([(0.5, 0.5), (0.6, 0.4), (0.1, 0.3)], 1):
        watch.record(np.array([errors, errors]), step)
        watch.apply_rules(0)
    assert watch.stopped_by == ["patience", ""]
    assert watch.lowest[TRAINING].tolist() == [0.5, 0.3]
    assert watch.epochs.tolist() == [2, 3]


def test_nearness():
    nearness = watched_to_the_end(NEVER, (VALIDATION,)).nearness()
    expected = [3 / 9, 4 / 9, 8 / 9, 1e-3 / (0.09 / 0.145), 0.01 / 0.05]
    assert [share[0] for share in nearness.values()] == pytest.approx(expected)
