"""The stopping rules in whole trainings, and where each does not apply."""

import pytest

PLAIN = {"preset": "plain", "mlp.hidden": [4], "stopping.max_epochs": 6}
VALIDATED = {"split.validation": 0.2}
FULL = {"mlp.optimizer": "adam", "mlp.batch": "full"}
UPHILL = {"mlp.learning_rate": 2.0, "stopping.patience": 1, "stopping.max_epochs": 30}


@pytest.fixture
def stopped(learn):
    def by(chosen):
        training = learn("height", PLAIN | chosen).report["training"]
        return training["stopped_by"], training["epochs"]

    return by


def test_one_pass_is_always_made(stopped):
    assert stopped({"stopping.max_minutes": 1e-12}) == ("max_minutes", 1)


@pytest.mark.parametrize("batch", ["online", 16])
@pytest.mark.parametrize(("rule", "step"), [("min_change", 2), ("min_error_ratio", 1)])
def test_in_mini_batches_the_training_rules_need_the_training_error_watched(stopped, batch, rule, step):
    chosen = {"mlp.batch": batch, f"stopping.{rule}": 100}
    assert stopped(chosen) == (rule, step)
    assert stopped(chosen | VALIDATED) == ("max_epochs", 6)
    assert stopped(chosen | {"ensemble.holdback": 0.2}) == ("max_epochs", 6)
    assert stopped(chosen | VALIDATED | {"stopping.watch": "both"}) == (rule, step)
    assert stopped(chosen | VALIDATED | {"stopping.watch": "training"}) == (rule, step)
    assert stopped(chosen | VALIDATED | FULL) == (rule, step)


def test_in_a_full_batch_patience_needs_a_validation_sample(stopped):
    assert stopped(UPHILL | FULL) == ("max_epochs", 30)
    assert stopped(UPHILL | FULL | VALIDATED)[0] == "patience"
    assert stopped(UPHILL | {"mlp.batch": 16})[0] == "patience"


def test_rules_are_checked_at_the_verify_rate(stopped):
    assert stopped({"mlp.verify_rate": 4, "stopping.min_error_ratio": 100}) == ("min_error_ratio", 4)
    assert stopped({"mlp.verify_rate": 4}) == ("max_epochs", 6)


@pytest.mark.parametrize(("scope", "alike"), [("member", False), ("ensemble", True)])
def test_members_stop_alone_or_together(begin, run, scope, alike):
    ensemble = {"ensemble.members": 6, "ensemble.holdback": 0.2, "stopping.scope": scope, "mlp.batch": 16}
    training = begin("height", PLAIN | UPHILL | ensemble | {"mlp.learning_rate": 0.1})
    run(training)
    assert (
        len({epoch for group in training.stage.groups for epoch in group.early_stopping.epochs}) == 1
    ) == alike


def test_the_best_weights_give_the_lowest_point_of_the_curve(begin, run):
    events, chosen = (
        [],
        PLAIN
        | VALIDATED
        | UPHILL
        | {"stopping.patience": "off", "mlp.hidden": [40], "mlp.learning_rate": 0.2, "mlp.batch": 16},
    )
    best, _ = run(begin("height", chosen | {"stopping.keep": "best"}), on_progress=events.append)
    last, _ = run(begin("height", chosen))
    curve = [point[2] for event in events for point in event.points]
    assert min(curve) < curve[-1]
    assert best.report["targets"]["height"]["validation"]["rms"] == pytest.approx(min(curve), rel=1e-4)
    assert last.report["targets"]["height"]["validation"]["rms"] == pytest.approx(curve[-1], rel=1e-4)


def test_the_best_error_is_never_above_the_curve(begin, run):
    events = []
    run(begin("height", {"stopping.max_epochs": 6}), on_progress=events.append)
    lowest = min(point[2] for event in events for point in event.points)
    assert events[-1].unit == "RMS"
    assert events[-1].best_error <= lowest * 1.00001
