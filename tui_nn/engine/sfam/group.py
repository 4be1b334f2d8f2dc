"""SFAM voters in rounds. A step is one row, and an epoch is a cycle."""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import Group
from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.engine.sfam.voters import Voters
from tui_nn.engine.stopping import TRAINING, VALIDATION, EarlyStopping, Rules
from tui_nn.records import stored
from tui_nn.settings import Sfam

# The nominal time that a voter with few nodes takes to learn one row.
ROW_SECONDS = 10e-6
# A voter with this many nodes takes twice as long.
NODES_TO_DOUBLE = 2000


@stored("VoterGroup", early_stopping="watch", converged="settled", ensemble="panel", max_nodes="most_nodes")
@dataclass(kw_only=True)
class SfamGroup(Group):
    """The state of SFAM voters in training."""

    ensemble: SfamEnsemble
    best: Voters  # each voter at its lowest watched error
    shuffle: bool
    missed: np.ndarray  # [members]: rows of this cycle that were wrong when shown
    changed: np.ndarray  # [members]: rows of this cycle that changed a node
    # [members]: rows of this cycle that came after the voter was full
    unshown: np.ndarray = field(default_factory=lambda: np.zeros(1, int))
    max_nodes: float = np.inf

    @classmethod
    def start(
        cls, voters: Voters, sfam: Sfam, members: list[int], seed: int, rules: Rules, rows: EncodedData
    ) -> "SfamGroup":
        """A group that trains these voters. Its null error is that of always guessing the commonest class."""
        majority_fraction = np.bincount(rows.labels[rows.trained]).max() / len(rows.trained)
        _, first_row_of_label = np.unique(rows.labels, return_index=True)
        max_rows = rows.max_train_rows if sfam.max_rows == "off" else sfam.max_rows
        return cls(
            members=members,
            seed=seed,
            early_stopping=EarlyStopping.start(rules, len(members), 1 - majority_fraction),
            steps_per_pass=min(rows.max_train_rows, max_rows),
            converged=np.zeros(len(members), bool),
            ensemble=SfamEnsemble(voters, rows.y[first_row_of_label]),
            best=deepcopy(voters),
            shuffle=sfam.shuffle,
            missed=np.zeros(len(members), int),
            changed=np.zeros(len(members), int),
            max_nodes=np.inf if sfam.max_nodes == "off" else sfam.max_nodes,
        )

    def learner(self, rows: EncodedData) -> "SfamLearner":
        return SfamLearner(self, rows)

    def kept(self) -> SfamEnsemble:
        return self.ensemble

    def inherit(self, stack: SfamEnsemble) -> None:
        self.ensemble = deepcopy(stack)

    def record(self, errors: np.ndarray) -> None:
        improved = self.early_stopping.record(errors, self.epoch)[self.early_stopping.rules.watched[-1]]
        _copy(self.ensemble.voters, self.best, improved)

    def check_stopping(self, errors: np.ndarray, converged: np.ndarray, seconds: float) -> None:
        full = self.nodes() >= self.max_nodes
        super().check_stopping(errors, converged & ~full, seconds)
        self.early_stopping.stop(full, "max_nodes")

    def revert(self, members: np.ndarray) -> None:
        _copy(self.best, self.ensemble.voters, members)
        self.changed[members] += 1  # so that the cycle in hand does not pass for convergence

    def pass_seconds(self, rows: EncodedData) -> float:
        return self.steps_per_pass * ROW_SECONDS * float((1 + self.nodes() / NODES_TO_DOUBLE).sum())

    def error_name(self) -> str:
        return "share missed"

    def nodes(self) -> np.ndarray:
        return self.ensemble.voters.nodes

    def ordered(self, sample: np.ndarray, member: int) -> np.ndarray:
        in_file_order = member == 0 and not self.shuffle  # Voters in the same order would all be alike.
        return sample if in_file_order else super().ordered(sample, member)


def _copy(source: Voters, to: Voters, members: np.ndarray) -> None:
    for index in np.flatnonzero(members):
        to.weights[index], to.labels[index] = source.weights[index].copy(), source.labels[index].copy()


class SfamLearner:
    """Shows each voter its own rows, in its own order."""

    def __init__(self, group: SfamGroup, rows: EncodedData) -> None:
        self.group, self.rows, self.voters = group, rows, group.ensemble.voters

    def learn(self, steps: int) -> None:
        group, rows = self.group, self.rows
        if group.step == 0:
            group.missed[:] = group.changed[:] = group.unshown[:] = 0
        parts = group.own_rows(rows)[:, group.step : group.step + steps]
        order = [
            part[(part != rows.row_count) & active]
            for part, active in zip(parts, group.early_stopping.active, strict=True)
        ]
        # A row adds at most one node, so a voter is shown no more rows at once than it has room for.
        while True:
            room = np.maximum(group.max_nodes - group.nodes(), 0)
            shown = np.minimum(room, [len(part) for part in order]).astype(int)
            if not shown.any():
                break
            now = [part[:count] for part, count in zip(order, shown, strict=True)]
            order = [part[count:] for part, count in zip(order, shown, strict=True)]
            missed, changed = self.voters.learn(rows.x, rows.labels, now)
            group.missed += missed
            group.changed += changed
        group.unshown = group.unshown + np.array([len(part) for part in order])
        group.converged = (group.changed == 0) & (group.step + steps == group.steps_per_pass)

    def measure(self) -> np.ndarray:
        """The fractions of rows missed. The training error counts this cycle's rows as they were shown."""
        group, rows = self.group, self.rows
        errors = np.full((2, len(group.members)), np.nan)
        due = np.minimum(group.step or group.steps_per_pass, rows.train_mask[group.members].sum(axis=1))
        errors[TRAINING] = group.missed / (due - group.unshown)
        if rows.max_validation_rows:
            for index in np.flatnonzero(group.early_stopping.active).tolist():
                mask = rows.validation_mask[group.members[index]]
                predicted = self.voters.classify_rows(index, rows.x[mask])
                errors[VALIDATION, index] = np.mean(predicted != rows.labels[mask])
        return errors
