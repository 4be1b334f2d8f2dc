"""The state of a group of networks in training."""

from dataclasses import dataclass, field, replace

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.learners import OPTIMIZERS, FullBatchLearner, MiniBatchLearner, initial_state
from tui_nn.engine.mlp.planning.sizing import group_step_seconds
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.rounds import Group, Learner, stream
from tui_nn.engine.stopping import TRAINING, EarlyStopping, Rules
from tui_nn.records import stored

JOG = 0.1  # the noise, as a share of the weights' spread
# Weights that have ended their schedule serve an ensemble better than their own error suggests.
NEARLY_BEST = 1.15
EDGE_SAMPLE = 4096  # rows that place an embedding's bins


@stored(
    "NetworkGroup",
    early_stopping="watch",
    rate_scale="caution",
    optimizer_state="memory",
    batch_error_sum="running",
    converged="settled",
)
@dataclass(kw_only=True)
class MlpGroup(Group):
    recipe: Recipe
    weights: np.ndarray  # [members, count]
    optimizer_state: dict[str, np.ndarray]  # the optimizer's
    rate_scale: np.ndarray  # [members, 1]: the share of the rate that a member uses, cut when it diverges
    batch_error_sum: np.ndarray  # [members]: the summed error of this pass's batches
    # The weights when last judged, and at the lowest watched error (ASNN's S1). Where both errors are
    # exact, also those at the lowest sum of the two (S2) and at the lowest training error (S3).
    saved: dict[str, np.ndarray]
    lowest_sum: np.ndarray
    order: tuple[int, np.ndarray] | None = field(default=None, init=False)

    @classmethod
    def start(
        cls, recipe: Recipe, members: list[int], seed: int, rules: Rules, rows: EncodedData
    ) -> "MlpGroup":
        weights = np.stack([_drawn(recipe, member, seed, rows) for member in members])
        both_exact = rows.max_validation_rows and (recipe.batch is None or TRAINING in rules.watched)
        return cls(
            members=members,
            seed=seed,
            early_stopping=EarlyStopping.start(rules, len(members), _null_error(recipe, rows)),
            steps_per_pass=-(-rows.max_train_rows // recipe.batch) if recipe.batch else 1,
            converged=np.zeros(len(members), bool),
            recipe=recipe,
            weights=weights,
            optimizer_state=initial_state(recipe, len(members)),
            rate_scale=np.ones((len(members), 1), np.float32),
            batch_error_sum=np.zeros(len(members)),
            saved={name: weights.copy() for name in ["last", "best", *(["S2", "S3"] if both_exact else [])]},
            lowest_sum=np.full(len(members), np.inf),
        )

    def learner(self, rows: EncodedData) -> Learner:
        return MiniBatchLearner(self, rows) if self.recipe.batch else FullBatchLearner(self, rows)

    def kept(self, name: str | None = None) -> MlpEnsemble:
        saved = self.saved
        weights = saved[name] if name else np.where(self._keeps_last()[:, None], saved["last"], saved["best"])
        return MlpEnsemble(self.recipe.architecture, weights)

    def kept_errors(self) -> np.ndarray:
        return np.where(self._keeps_last(), self.early_stopping.errors, self.early_stopping.lowest)

    def kept_epochs(self) -> np.ndarray:
        stopping = self.early_stopping
        return np.where(self._keeps_last(), stopping.epochs, stopping.lowest_at[stopping.rules.watched[-1]])

    def _keeps_last(self) -> np.ndarray:
        recipe, stopping, watched = self.recipe, self.early_stopping, self.early_stopping.rules.watched[-1]
        if (recipe.keep, recipe.schedule) != ("auto", "decay"):
            return np.full(len(self.members), recipe.keep == "last")
        nearly_best = stopping.errors[watched] < NEARLY_BEST * stopping.lowest[watched]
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
        self.revert(diverged)
        self.rate_scale[diverged] /= 4
        self.log += [
            f"Member {member + 1} diverged in epoch {self.epoch}, and restarts from its best at a lower rate."
            for member in np.array(self.members)[diverged]
        ]

    def pass_seconds(self, rows: EncodedData) -> float:
        return self.steps_per_pass * group_step_seconds(self.recipe, len(self.members), rows)

    def error_name(self) -> str:
        return "cross-entropy" if set(self.recipe.architecture.output_units) == {"softmax"} else "error"

    def steerable(self) -> dict[str, float]:
        return {name: getattr(self.recipe, name) for name in OPTIMIZERS[self.recipe.optimizer].STEERABLE}

    def steer(self, changes: dict[str, float]) -> None:
        if "rate" in changes:
            self.recipe, self.rate_scale = (
                replace(self.recipe, rate=changes["rate"]),
                np.ones_like(self.rate_scale),
            )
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
                layer += random.normal(0, JOG * layer.std(), layer.shape)


def _drawn(recipe: Recipe, member: int, seed: int, rows: EncodedData) -> np.ndarray:
    random = stream(seed, "weights", member)
    own = np.flatnonzero(rows.train_mask[member]) if recipe.architecture.embedded else np.arange(0)
    return recipe.initial_weights(rows.x[random.permutation(own)[:EDGE_SAMPLE]], random)


def _null_error(recipe: Recipe, rows: EncodedData) -> float:
    """The error of predicting each target's mean, or its class shares."""
    targets, weights = rows.targets[:, rows.trained], rows.weights[rows.trained]
    mean = np.average(targets, axis=1, weights=weights, keepdims=True)
    return float(
        np.average(recipe.architecture.errors(np.where(mean, mean, 1e-30), targets), weights=weights)
    )
