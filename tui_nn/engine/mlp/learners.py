"""The two ways through a pass: in mini-batches (online is a batch of one), or in one full batch."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp import full_batch, optimizers
from tui_nn.engine.mlp.full_batch import Point, TrialStepOptimizer
from tui_nn.engine.mlp.objective import Objective, gather, in_batches
from tui_nn.engine.mlp.optimizers import Optimizer, OptimizerState
from tui_nn.engine.mlp.propagation import Propagation
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.mlp.relevance import Relevance, initial_gains
from tui_nn.engine.rounds import stream
from tui_nn.engine.stopping import TRAINING, VALIDATION

if TYPE_CHECKING:
    from tui_nn.engine.mlp.group import MlpGroup

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "adam": optimizers.Adam,
    "muon": optimizers.Muon,
    "momentum": optimizers.Momentum,
    "supersab": optimizers.SuperSab,
    "rprop": optimizers.RProp,
    "quickprop": optimizers.QuickProp,
    "scg": full_batch.ScaledConjugateGradient,
    "lm": full_batch.LevenbergMarquardt,
}
VALUES_PER_GATHER = 2**15  # input and target values per member that are fetched at a time
MAX_ERROR_RATIO = 1e4  # times the null model's error
MAX_WEIGHT = 1e10


def optimizer_for(name: str, batch: int | None) -> type[Optimizer]:
    return full_batch.BatchMomentum if (name, batch) == ("momentum", None) else OPTIMIZERS[name]


def initial_state(recipe: Recipe, members: int) -> OptimizerState:
    kind = optimizer_for(recipe.optimizer, recipe.batch)
    state = {
        name: np.full((members, recipe.architecture.weight_count), value, np.float32)
        for name, value in kind.INITIAL_STATE.items()
    }
    scalars = kind.INITIAL_SCALARS if issubclass(kind, TrialStepOptimizer) else {}
    state |= {name: np.full((members, 1), value, float) for name, value in scalars.items()}
    return state | (initial_gains(recipe, members) if recipe.relevance else {})


class MlpLearner:
    def __init__(self, group: "MlpGroup", rows: EncodedData) -> None:
        self.group, self.rows, self.recipe = group, rows, group.recipe
        kind = optimizer_for(self.recipe.optimizer, self.recipe.batch)
        self.optimizer = kind(self.recipe, group.weights, group.optimizer_state)

    @cached_property
    def training(self) -> Objective:
        return Objective(self.recipe.architecture, self.rows, self.group.own_rows(self.rows))

    @cached_property
    def validation(self) -> Objective:
        samples = [np.flatnonzero(self.rows.validation_mask[member]) for member in self.group.members]
        return Objective(
            self.recipe.architecture, self.rows, self.rows.padded(samples, self.rows.max_validation_rows)
        )

    def training_error(self) -> np.ndarray:
        raise NotImplementedError

    def measure(self) -> np.ndarray:
        group, errors = self.group, self._errors()
        sane = (errors[TRAINING] < MAX_ERROR_RATIO * max(group.early_stopping.null_error, 1)) & (
            np.abs(group.weights).max(axis=1) < MAX_WEIGHT
        )
        if not sane.all():
            errors[:, ~sane] = self.recover(~sane)[:, ~sane]
        return errors

    def recover(self, diverged: np.ndarray) -> np.ndarray:
        """Take these members back, and return the errors after that."""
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
    def __init__(self, group: "MlpGroup", rows: EncodedData) -> None:
        super().__init__(group, rows)
        self.here = self._evaluated()

    def learn(self, steps: int) -> None:
        group, t = self.group, self.group.epoch + 1
        rate = group.rate_scale * self.recipe.rate
        if isinstance(self.optimizer, TrialStepOptimizer):
            stuck = self.optimizer.descend(self.training, self.here, rate, t, group.early_stopping.active)
            group.converged |= stuck
        else:
            self.optimizer.update(self.here.gradient, rate, t)
            self.here = self._evaluated()

    def training_error(self) -> np.ndarray:
        return self.here.error

    def recover(self, diverged: np.ndarray) -> np.ndarray:
        errors = super().recover(diverged)
        self.here = self._evaluated()
        return errors

    def _evaluated(self) -> Point:
        return Point(*self.training.error_and_gradient(self.group.weights))


class MiniBatchLearner(MlpLearner):
    def __init__(self, group: "MlpGroup", rows: EncodedData) -> None:
        super().__init__(group, rows)
        self.batch = self.recipe.batch or 1
        self.propagation = Propagation(self.recipe.architecture, group.weights, self.batch)
        self.update = (Relevance(self.optimizer) if self.recipe.relevance else self.optimizer).update
        self.chunk = max(1, VALUES_PER_GATHER // (self.batch * (rows.inputs.shape[1] + len(rows.targets))))
        # Moments of dead units fade into subnormal numbers, which are slow.
        for values in group.optimizer_state.values():
            values[np.abs(values) < 1e-30] = 0

    def learn(self, steps: int) -> None:
        group = self.group
        if group.step == 0:
            group.batch_error_sum[:] = 0
        if self.recipe.dropout:
            self._draw_masks()
        for start in range(group.step, group.step + steps, self.chunk):
            self._descend(np.arange(start, min(start + self.chunk, group.step + steps)))

    def training_error(self) -> np.ndarray:
        """The running mean of the batches, unless something acts on the error: that takes another pass."""
        group, rules = self.group, self.group.early_stopping.rules
        acted_on = self.recipe.keep != "last" or rules.limits.keys() - {"max_epochs", "max_minutes"}
        if (TRAINING in rules.watched and acted_on) or not group.epoch + group.step:
            return self.training.error(group.weights)
        return group.batch_error_sum / (group.step or group.steps_per_pass)

    def _descend(self, steps: np.ndarray) -> None:
        group, propagation, update = self.group, self.propagation, self.update
        positions = self._order()[steps[0] * self.batch : (steps[-1] + 1) * self.batch]
        picked = in_batches(self.rows, group.own_rows(self.rows).take(positions, axis=1), self.batch)
        inputs, targets, loss_weights = gather(self.rows, picked)
        loss_weights /= np.minimum(self.rows.max_train_rows - steps * self.batch, self.batch)[
            :, None, None, None
        ]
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
        """One shuffle a pass serves all members, since each applies it to its own order of rows."""
        group = self.group
        if not group.order or group.order[0] != group.epoch:
            group.order = (
                group.epoch,
                stream(group.seed, "pass", group.epoch).permutation(self.rows.max_train_rows),
            )
        return group.order[1]

    def _draw_masks(self) -> None:
        """Masks last a pass: rows meet their columns at random anyway, and drawing them is costly."""
        group, kept = self.group, 1 - self.recipe.dropout
        randoms = [stream(group.seed, "dropout", member, group.epoch) for member in group.members]
        for layer in self.propagation.hidden:
            draws = np.stack([random.random(layer.signal.shape[1:], np.float32) for random in randoms])
            layer.mask = (draws < kept) * np.float32(1 / kept)
