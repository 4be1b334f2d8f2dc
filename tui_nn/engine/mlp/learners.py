"""The two ways through a pass: in mini-batches (online is a batch of one), or in one full batch."""

from functools import cached_property

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.full_batch import Point, TrialStepOptimizer
from tui_nn.engine.mlp.objective import Objective, gather, in_batches
from tui_nn.engine.mlp.optimizer_table import optimizer_for
from tui_nn.engine.mlp.propagation import Propagation
from tui_nn.engine.mlp.relevance import Relevance
from tui_nn.engine.mlp.state import MlpState
from tui_nn.engine.rounds import stream
from tui_nn.engine.stopping import TRAINING, VALIDATION

# Mini-batches are gathered several at a time, up to this many input and target values for each member.
VALUES_PER_GATHER = 2**15
# A member has diverged if its error is this many times the null model's.
MAX_ERROR_RATIO = 1e4
# It has also diverged if a weight is this large, even where saturated units keep the error finite.
MAX_WEIGHT = 1e10


class MlpLearner:
    """What both learners share: measuring the errors, and recovering from divergence."""

    def __init__(self, group: MlpState, rows: EncodedData) -> None:
        self.group, self.rows, self.recipe = group, rows, group.recipe
        kind = optimizer_for(self.recipe.optimizer, self.recipe.batch)
        self.optimizer = kind(self.recipe, group.weights, group.optimizer_state)

    @cached_property
    def training(self) -> Objective:
        """The loss on each member's training rows."""
        return Objective(self.recipe.architecture, self.rows, self.group.own_rows(self.rows))

    @cached_property
    def validation(self) -> Objective:
        """The loss on each member's validation rows."""
        samples = [np.flatnonzero(self.rows.validation_mask[member]) for member in self.group.members]
        return Objective(
            self.recipe.architecture, self.rows, self.rows.padded(samples, self.rows.max_validation_rows)
        )

    def training_error(self) -> np.ndarray:
        """Each member's training error, by the cheapest means that will do."""
        raise NotImplementedError

    def measure(self) -> np.ndarray:
        """Training and validation errors, [2, members], once any diverged member is restored."""
        group, errors = self.group, self._errors()
        max_error = MAX_ERROR_RATIO * max(group.early_stopping.null_error, 1)
        stable = (errors[TRAINING] < max_error) & (np.abs(group.weights).max(axis=1) < MAX_WEIGHT)
        if not stable.all():
            errors[:, ~stable] = self.recover(~stable)[:, ~stable]
        return errors

    def recover(self, diverged: np.ndarray) -> np.ndarray:
        """Restore the members in this mask, and return the errors after that."""
        self.group.recover(diverged)
        errors = self._errors()
        errors[TRAINING] = self.training.error(self.group.weights)
        return errors

    def _errors(self) -> np.ndarray:
        errors = np.full((2, len(self.group.members)), np.nan)
        errors[TRAINING] = self.training_error()
        if self.rows.max_validation_rows:
            errors[VALIDATION] = self.validation.error(self.group.weights)
        return errors


class FullBatchLearner(MlpLearner):
    """Makes one update for each pass, from the gradient over all the training rows."""

    def __init__(self, group: MlpState, rows: EncodedData) -> None:
        super().__init__(group, rows)
        self.current = self._evaluated()

    def learn(self, steps: int) -> None:
        group, t = self.group, self.group.epoch + 1
        rate = group.rate_scale * self.recipe.rate
        if isinstance(self.optimizer, TrialStepOptimizer):
            stuck = self.optimizer.descend(self.training, self.current, rate, t, group.early_stopping.active)
            group.converged |= stuck
        else:
            self.optimizer.update(self.current.gradient, rate, t)
            self.current = self._evaluated()

    def training_error(self) -> np.ndarray:
        return self.current.error

    def recover(self, diverged: np.ndarray) -> np.ndarray:
        errors = super().recover(diverged)
        self.current = self._evaluated()
        return errors

    def _evaluated(self) -> Point:
        return Point(*self.training.error_and_gradient(self.group.weights))


class MiniBatchLearner(MlpLearner):
    """Makes one update for each mini-batch of a shuffled pass."""

    def __init__(self, group: MlpState, rows: EncodedData) -> None:
        super().__init__(group, rows)
        self.batch = self.recipe.batch or 1
        self.propagation = Propagation(self.recipe.architecture, group.weights, self.batch)
        self.update = (Relevance(self.optimizer) if self.recipe.relevance else self.optimizer).update
        self.steps_per_gather = max(
            1, VALUES_PER_GATHER // (self.batch * (rows.inputs.shape[1] + len(rows.targets)))
        )
        # Moments of dead units fade into subnormal numbers, which are slow.
        for values in group.optimizer_state.values():
            values[np.abs(values) < 1e-30] = 0

    def learn(self, steps: int) -> None:
        group = self.group
        if group.step == 0:
            group.batch_error_sum[:] = 0
        if self.recipe.dropout:
            self._draw_masks()
        if self.recipe.swap_noise:
            self._draw_swaps()
        for start in range(group.step, group.step + steps, self.steps_per_gather):
            self._take_steps(np.arange(start, min(start + self.steps_per_gather, group.step + steps)))

    def training_error(self) -> np.ndarray:
        """The mean error of the pass's batches, or an exact one if stopping or keeping depends on it."""
        group, rules = self.group, self.group.early_stopping.rules
        acted_on = self.recipe.keep != "last" or rules.limits.keys() - {"max_epochs", "max_minutes"}
        untrained = group.epoch == group.step == 0
        if untrained or (TRAINING in rules.watched and acted_on):
            return self.training.error(group.weights)
        return group.batch_error_sum / (group.step or group.steps_per_pass)

    def _take_steps(self, steps: np.ndarray) -> None:
        group, propagation, update = self.group, self.propagation, self.update
        positions = self._order()[steps[0] * self.batch : (steps[-1] + 1) * self.batch]
        picked = in_batches(self.rows, group.own_rows(self.rows).take(positions, axis=1), self.batch)
        inputs, targets, loss_weights = gather(self.rows, picked)
        if self.recipe.swap_noise:
            member, feature, row = self.swaps
            inputs[:, member, feature, row] = inputs[:, member, feature, row - 1]
        batch_sizes = np.minimum(self.rows.max_train_rows - steps * self.batch, self.batch)
        loss_weights /= batch_sizes[:, None, None, None]
        rates = self.recipe.rates(group.epoch + (steps + 0.5) / group.steps_per_pass)
        rates = (rates[:, None, None] * group.rate_scale).astype(np.float32)
        outputs = np.empty(targets.shape, np.float32)
        t = group.epoch * group.steps_per_pass + int(steps[0])
        for x, y, loss_weight, output, rate in zip(
            inputs, targets, loss_weights, outputs, rates, strict=True
        ):
            t += 1
            propagation.forward(x, output)
            update(propagation.backward(output, y, loss_weight), rate, t)
        batch_errors = (self.recipe.architecture.errors(outputs, targets) * loss_weights[:, :, 0]).sum(axis=2)
        group.batch_error_sum += np.ascontiguousarray(batch_errors.T).sum(axis=1)

    def _order(self) -> np.ndarray:
        """This pass's shuffle. One serves all members, since each applies it to its own order of rows."""
        group = self.group
        if not group.order or group.order[0] != group.epoch:
            group.order = (
                group.epoch,
                stream(group.seed, "pass", group.epoch).permutation(self.rows.max_train_rows),
            )
        return group.order[1]

    def _draw_masks(self) -> None:
        """Draw dropout masks that last a pass. Drawing is costly, and shuffling varies each row's mask."""
        group, keep_rate = self.group, 1 - self.recipe.dropout
        randoms = [stream(group.seed, "dropout", member, group.epoch) for member in group.members]
        for layer in self.propagation.hidden:
            draws = np.stack([random.random(layer.signal.shape[1:], np.float32) for random in randoms])
            layer.mask = (draws < keep_rate) * np.float32(1 / keep_rate)

    def _draw_swaps(self) -> None:
        """Draw, for a pass, the cells of a batch that take the value of the row before, a random one."""
        group, shape = self.group, (self.recipe.architecture.features, self.batch)
        randoms = [stream(group.seed, "swaps", member, group.epoch) for member in group.members]
        draws = np.stack([random.random(shape, np.float32) for random in randoms])
        self.swaps = np.nonzero(draws < self.recipe.swap_noise)
