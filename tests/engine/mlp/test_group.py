from dataclasses import replace

import numpy as np
import pytest

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.engine.mlp.objective import Objective
from tui_nn.engine.mlp.optimizer_table import OPTIMIZERS, optimizer_for
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.rounds import advance
from tui_nn.engine.stopping import TRAINING, VALIDATION, Rules

WAYS = [(name, 16 if kind.MINI_BATCHES else None) for name, kind in OPTIMIZERS.items()]
WAYS += [("momentum", 1), ("momentum", None), ("adam", None)]


def started(
    rows, members, epochs, optimizer="adam", batch=16, embedding=(), watched=(VALIDATION,), **options
):
    architecture = Architecture(2, (12,), "tanh", rows.heads, ("identity", "softmax"), *embedding)
    recipe = Recipe(
        architecture, optimizer, batch, **{"rate": optimizer_for(optimizer, batch).RATE} | options
    )
    return MlpGroup.start(recipe, members, 0, Rules({"max_epochs": epochs}, watched), rows)


def trained(rows, *arguments, **options):
    return advance(started(rows, *arguments, **options), rows, 10**9, 0)[0]


@pytest.mark.parametrize(("optimizer", "batch"), WAYS)
def test_each_stacked_member_equals_that_network_trained_alone(curved_rows, optimizer, batch):
    rows, options = curved_rows(), {"dropout": 0.1, "embedding": ("cosine", (0, 1), 2), "weight_decay": 0.1}
    options["swap_noise"] = 0.1
    stack = trained(rows, [0, 1, 2], 6, optimizer, batch, **options)
    assert not np.array_equal(stack.weights[0], stack.weights[1])
    for member in range(3):
        alone = trained(rows, [member], 6, optimizer, batch, **options)
        assert np.array_equal(alone.weights[0], stack.weights[member])


@pytest.mark.parametrize(("optimizer", "batch"), WAYS)
def test_rounds_may_end_anywhere(curved_rows, optimizer, batch):
    rows, noise = curved_rows(), {"dropout": 0.1, "swap_noise": 0.1}
    group = started(rows, [0, 1], 4, optimizer, batch, **noise)
    while not all(group.early_stopping.stopped_by):
        advance(group, rows, 3, 0)
    assert np.array_equal(group.weights, trained(rows, [0, 1], 4, optimizer, batch, **noise).weights)


def test_swap_noise_parts_inputs_from_their_targets_and_leaves_the_data_alone(curved_rows):
    rows = curved_rows()
    before = rows.inputs.copy()
    clean, swapped = (trained(rows, [0], 40, rate=0.02, swap_noise=noise).early_stopping for noise in (0, 1))
    assert clean.errors[VALIDATION] < 0.3 * clean.null_error
    assert swapped.errors[VALIDATION] > 0.6 * swapped.null_error
    assert np.array_equal(rows.inputs, before)


@pytest.mark.parametrize(("optimizer", "batch"), WAYS)
def test_every_optimizer_solves_a_non_linear_problem(curved_rows, optimizer, batch):
    options = {"rate": 0.02} if optimizer == "adam" else {}
    group = trained(curved_rows(), [0, 1], 60 if batch == 1 else 300, optimizer, batch, **options)
    assert (group.early_stopping.lowest[TRAINING] < 0.15 * group.early_stopping.null_error).all()


def test_the_stack_follows_plain_backpropagation(curved_rows):
    """The oracle: one network, one row at a time, as the textbook has it."""
    rows = curved_rows()
    group = started(rows, [0, 1], 1, "momentum", 1, rate=0.05, momentum=0)
    first, second = (layer[1].astype(float) for layer in group.recipe.architecture.layers(group.weights))
    advance(group, rows, 10**9, 0)
    for row in group.own_rows(rows)[1, group.order[1]]:
        if row != rows.row_count:
            hidden = np.append(np.tanh(first @ rows.inputs[row]), 1)
            out = second @ hidden
            out[1:] = np.exp(out[1:]) / np.exp(out[1:]).sum()
            delta = out - rows.y[row]
            first -= 0.05 * np.outer(((delta @ second) * (1 - hidden**2))[:-1], rows.inputs[row])
            second -= 0.05 * np.outer(delta, hidden)
    np.testing.assert_allclose(group.weights[1], np.append(first, second), atol=1e-5)


def test_a_member_never_learns_from_the_rows_it_holds_back(curved_rows):
    rows = curved_rows()
    spoilt = replace(rows, targets=rows.targets.copy())
    spoilt.y[rows.validation_mask[0], 0] += 5
    clean, other = trained(rows, [0, 1], 3), trained(spoilt, [0, 1], 3)
    assert np.array_equal(clean.weights[0], other.weights[0])
    assert not np.array_equal(clean.weights[1], other.weights[1])


def test_a_diverging_member_recovers_and_says_so(curved_rows):
    rows = curved_rows()
    group = trained(rows, [0, 1], 80, "momentum", rate=3000)
    assert "Member 1 diverged in epoch 1" in group.log[0]
    assert (group.rate_scale < 0.01).all()
    assert (group.early_stopping.lowest[VALIDATION] < 0.5 * group.early_stopping.null_error).all()
    assert np.isfinite(group.kept().outputs(rows.x)).all()


def test_the_three_sets_of_weights_are_those_at_each_lowest_error(curved_rows):
    rows = curved_rows(count=24)
    group, history = advance(started(rows, [0], 400, "rprop", None), rows, 10**9, 0)
    errors = np.array([measured.errors[:, 0] for measured in history])
    samples = [
        Objective(group.recipe.architecture, rows, np.flatnonzero(side[0])[None])
        for side in (rows.train_mask, rows.validation_mask)
    ]
    assert errors[:, VALIDATION].argmin() < errors[:, TRAINING].argmin()
    for name, curve in {
        "best": errors[:, VALIDATION],
        "S2": errors.sum(axis=1),
        "S3": errors[:, TRAINING],
    }.items():
        found = [sample.error(group.saved[name])[0] for sample in samples]
        assert found == pytest.approx(errors[curve.argmin()], rel=1e-4, abs=1e-7)


@pytest.mark.parametrize(("watched", "passes"), [((VALIDATION,), 1), ((TRAINING, VALIDATION), 2)])
def test_the_training_error_takes_a_pass_only_when_it_is_watched(curved_rows, monkeypatch, watched, passes):
    calls, error = [], Objective.error
    monkeypatch.setattr(Objective, "error", lambda *arguments: calls.append(1) or error(*arguments))
    trained(curved_rows(), [0], 5, watched=watched, keep="best")
    assert len(calls) == 5 * passes


def test_schedules():
    def rates(epochs, **options):
        return Recipe(None, "momentum", 1, 0.4, schedule_epochs=10, **options).rates(np.array(epochs))

    assert rates([0, 5, 10, 99], schedule="falling", final_rate=0.001) == pytest.approx(
        [0.4, 0.02, 0.001, 0.001]
    )
    assert rates([0.25, 0.5, 5.25, 10], schedule="decay") == pytest.approx([0.2, 0.4, 0.2, 0])


@pytest.mark.parametrize(
    ("schedule", "epoch", "error", "kept"),
    [
        ("decay", 5, 1.1, "last"),
        ("decay", 5, 1.2, "best"),
        ("decay", 4, 1.1, "best"),
        ("constant", 5, 1.1, "best"),
    ],
)
def test_auto_keeps_the_end_of_a_decay_if_it_is_nearly_the_best(curved_rows, schedule, epoch, error, kept):
    group = started(curved_rows(), [0], 5, keep="auto", schedule=schedule, schedule_epochs=5)
    group.record(np.ones((2, 1)))
    group.epoch, group.weights = epoch, group.weights + 1
    group.record(np.full((2, 1), error))
    assert np.array_equal(group.kept().weights, group.saved[kept])
    assert group.kept_epochs() == [epoch if kept == "last" else 0]
    assert group.kept_errors()[VALIDATION] == [error if kept == "last" else 1]
