"""A group of networks in training: how it starts, and which learner trains it."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.learners import FullBatchLearner, MiniBatchLearner
from tui_nn.engine.mlp.optimizer_table import initial_state
from tui_nn.engine.mlp.planning.sizing import group_step_seconds
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.mlp.state import MlpState
from tui_nn.engine.rounds import Learner, stream
from tui_nn.engine.stopping import TRAINING, EarlyStopping, Rules
from tui_nn.records import stored

# This many rows are enough to place an embedding's bins.
MAX_EMBEDDING_SAMPLE = 4096


@stored(
    "NetworkGroup",
    early_stopping="watch",
    rate_scale="caution",
    optimizer_state="memory",
    batch_error_sum="running",
    converged="settled",
)
@dataclass(kw_only=True)
class MlpGroup(MlpState):
    """Networks of one recipe that train as one stack."""

    @classmethod
    def start(
        cls, recipe: Recipe, members: list[int], seed: int, rules: Rules, rows: EncodedData
    ) -> "MlpGroup":
        """Untrained networks. A member's weights follow from the seed and its number alone."""
        rows = recipe.architecture.own_data(rows)
        weights = np.stack([_initial_weights(recipe, member, seed, rows) for member in members])
        both_exact = rows.max_validation_rows and (recipe.batch is None or TRAINING in rules.watched)
        saved_names = ["last", "best", "S2", "S3"] if both_exact else ["last", "best"]
        return cls(
            members=members,
            seed=seed,
            early_stopping=EarlyStopping.start(rules, len(members), _null_error(recipe, rows)),
            steps_per_pass=ceil(rows.max_train_rows / recipe.batch) if recipe.batch else 1,
            converged=np.zeros(len(members), bool),
            recipe=recipe,
            weights=weights,
            optimizer_state=initial_state(recipe, len(members)),
            rate_scale=np.ones((len(members), 1), np.float32),
            batch_error_sum=np.zeros(len(members)),
            saved={name: weights.copy() for name in saved_names},
            lowest_sum=np.full(len(members), np.inf),
        )

    def learner(self, rows: EncodedData) -> Learner:
        rows = self.recipe.architecture.own_data(rows)
        return MiniBatchLearner(self, rows) if self.recipe.batch else FullBatchLearner(self, rows)

    def pass_seconds(self, rows: EncodedData) -> float:
        return self.steps_per_pass * group_step_seconds(self.recipe, len(self.members), rows.max_train_rows)


def _initial_weights(recipe: Recipe, member: int, seed: int, rows: EncodedData) -> np.ndarray:
    random = stream(seed, "weights", member)
    own = np.flatnonzero(rows.train_mask[member]) if recipe.architecture.embedded else np.arange(0)
    return recipe.initial_weights(rows.x[random.permutation(own)[:MAX_EMBEDDING_SAMPLE]], random)


def _null_error(recipe: Recipe, rows: EncodedData) -> float:
    """The error of predicting each target's mean, or its class frequencies."""
    targets, weights = rows.targets[:, rows.trained], rows.weights[rows.trained]
    mean = np.average(targets, axis=1, weights=weights, keepdims=True)
    return float(
        np.average(recipe.architecture.errors(np.where(mean, mean, 1e-30), targets), weights=weights)
    )
