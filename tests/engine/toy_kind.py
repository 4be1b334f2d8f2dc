"""A whole kind of member in one file: ridge regression, solved in one step."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.planner import Planner
from tui_nn.engine.rounds import Group
from tui_nn.engine.stack import Stack
from tui_nn.engine.stopping import VALIDATION, EarlyStopping, Rules
from tui_nn.records import stored


@stored("RidgeStack")
@dataclass(frozen=True)
class RidgeStack(Stack):
    weights: np.ndarray  # [members, features + 1, outputs]

    def __len__(self):
        return len(self.weights)

    def outputs(self, x):
        return x @ self.weights[:, :-1] + self.weights[:, -1:]

    @property
    def weight_count(self):
        return self.weights.size

    def is_consistent(self, features, outputs):
        return self.weights.shape[1:] == (features + 1, outputs)


@stored("RidgeGroup")
@dataclass(kw_only=True)
class RidgeGroup(Group):
    weights: np.ndarray

    def learner(self, rows):
        return RidgeLearner(self, rows)

    def kept(self):
        return RidgeStack(self.weights.copy())

    def inherit(self, stack):
        self.weights[: len(stack)] = stack.weights

    def record(self, errors):
        self.early_stopping.record(errors, self.epoch)

    def revert(self, members):
        """The only solution is the best one."""

    def pass_seconds(self, rows):
        return 0.01


@dataclass
class RidgeLearner:
    group: RidgeGroup
    rows: object

    def learn(self, steps):
        for weights, mask in zip(self.group.weights, self.rows.train_mask[self.group.members], strict=True):
            x, y = self.rows.inputs[:-1][mask], self.rows.y[mask]
            weights[:] = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)

    def measure(self):
        errors = np.square(self.group.kept().outputs(self.rows.x) - self.rows.y).sum(axis=2) / 2
        masks = self.rows.train_mask, self.rows.validation_mask
        return np.array([errors.mean(axis=1, where=mask[self.group.members]) for mask in masks])


class RidgePlanner(Planner):
    def start_group(self, recipe, members, size, rows, like=None):
        return RidgeGroup(
            members=members,
            seed=self.settings.seed,
            early_stopping=EarlyStopping.start(Rules({"max_epochs": 1}, (VALIDATION,)), len(members), 0.5),
            steps_per_pass=1,
            converged=np.zeros(len(members), bool),
            weights=np.zeros((len(members), rows.inputs.shape[1], rows.y.shape[1]), np.float32),
        )


PLANNER = RidgePlanner
