"""The state of networks in training, which the learners change and a checkpoint stores."""

from dataclasses import dataclass, field, replace

import numpy as np

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.optimizer_table import OPTIMIZERS, initial_state
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.rounds import Group, stream
from tui_nn.engine.stopping import TRAINING

# The noise that a jog adds, as a fraction of the weights' standard deviation.
JOG_NOISE = 0.1
# Weights that have ended their schedule serve an ensemble better than their own error suggests, so they are
# kept unless their error is this many times the lowest.
MAX_LAST_TO_BEST_ERROR = 1.15


@dataclass(kw_only=True)
class MlpState(Group):
    """The weights, the optimizer's state and the saved copies of the weights."""

    recipe: Recipe
    weights: np.ndarray  # [members, weight count]
    optimizer_state: dict[str, np.ndarray]
    rate_scale: np.ndarray  # [members, 1]: the fraction of the rate that a member uses, cut when it diverges
    batch_error_sum: np.ndarray  # [members]: the summed error of this pass's batches
    # The weights at the last check, and at the lowest watched error (ASNN's S1). Where both errors are
    # exact, also those at the lowest sum of the two (S2) and at the lowest training error (S3).
    saved: dict[str, np.ndarray]
    lowest_sum: np.ndarray  # [members]: of the training and validation errors
    # The cache of an epoch's shuffle, with that epoch.
    order: tuple[int, np.ndarray] | None = field(default=None, init=False)

    def kept(self, name: str | None = None) -> MlpEnsemble:
        """The networks as they would go into the model now, or else the saved weights of that name."""
        saved = self.saved
        weights = saved[name] if name else np.where(self._keeps_last()[:, None], saved["last"], saved["best"])
        return MlpEnsemble(self.recipe.architecture, weights)

    def kept_errors(self) -> np.ndarray:
        return np.where(self._keeps_last(), self.early_stopping.errors, self.early_stopping.lowest)

    def kept_epochs(self) -> np.ndarray:
        stopping = self.early_stopping
        return np.where(self._keeps_last(), stopping.epochs, stopping.lowest_at[stopping.rules.watched[-1]])

    def _keeps_last(self) -> np.ndarray:
        """Which members keep their last weights, rather than their best."""
        recipe, stopping = self.recipe, self.early_stopping
        watched = stopping.rules.watched[-1]
        if (recipe.keep, recipe.schedule) != ("auto", "decay"):
            return np.full(len(self.members), recipe.keep == "last")
        nearly_best = stopping.errors[watched] < MAX_LAST_TO_BEST_ERROR * stopping.lowest[watched]
        return nearly_best & (stopping.epochs >= recipe.schedule_epochs)

    def inherit(self, stack: MlpEnsemble) -> None:
        for weights in (self.weights, *self.saved.values()):
            weights[: len(stack)] = stack.weights

    def record(self, errors: np.ndarray) -> None:
        active = self.early_stopping.active
        improved = self.early_stopping.record(errors, self.epoch)
        total = self.early_stopping.errors.sum(axis=0)
        reached = {
            "last": active,
            "best": improved[self.early_stopping.rules.watched[-1]],
            "S2": total < self.lowest_sum,
            "S3": improved[TRAINING],
        }
        self.lowest_sum = np.fmin(self.lowest_sum, total)
        for name, weights in self.saved.items():
            weights[reached[name]] = self.weights[reached[name]]

    def revert(self, members: np.ndarray) -> None:
        """Go back to the best weights, and forget the optimizer's past."""
        self.weights[members] = self.saved["last"][members] = self.saved["best"][members]
        for name, fresh in initial_state(self.recipe, len(self.members)).items():
            self.optimizer_state[name][members] = fresh[members]

    def recover(self, diverged: np.ndarray) -> None:
        """Restart the diverged members from their best weights, at a quarter of their rate."""
        self.revert(diverged)
        self.rate_scale[diverged] /= 4
        self.log += [
            f"Member {member + 1} diverged in epoch {self.epoch}, and restarts from its best at a lower rate."
            for member in np.array(self.members)[diverged]
        ]

    def error_name(self) -> str:
        return "cross-entropy" if set(self.recipe.architecture.output_units) == {"softmax"} else "error"

    def steerable(self) -> dict[str, float]:
        return {name: getattr(self.recipe, name) for name in OPTIMIZERS[self.recipe.optimizer].STEERABLE}

    def steer(self, changes: dict[str, float]) -> None:
        if "rate" in changes:
            self.recipe = replace(self.recipe, rate=changes["rate"])
            self.rate_scale = np.ones_like(self.rate_scale)
        if "momentum" in changes:
            self.recipe = replace(self.recipe, momentum=changes["momentum"])
        if "verify_rate" in changes:
            self.early_stopping.rules = replace(self.early_stopping.rules, every=int(changes["verify_rate"]))

    def limit_epochs(self, epochs: int) -> None:
        """Stop at this epoch. A decaying rate then reaches zero there."""
        super().limit_epochs(epochs)
        if self.recipe.schedule == "decay":
            self.recipe = replace(self.recipe, schedule_epochs=epochs)

    def jog(self) -> None:
        for index, member in enumerate(self.members):
            random = stream(self.seed, "jog", member, self.epoch, self.step)
            for layer in self.recipe.architecture.layers(self.weights[index : index + 1]):
                layer += random.normal(0, JOG_NOISE * layer.std(), layer.shape)
