"""Out-of-fold outputs: each row as predicted by the members that did not learn from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import Group
from tui_nn.progress import OnProgress, counted


@dataclass(frozen=True)
class OutOfFold:
    """The outputs of one recipe, or of a blend of recipes, for all the encoded rows."""

    covered: np.ndarray  # [rows]: whether some member held the row back.
    mean: np.ndarray  # [rows, outputs]
    # [voters, rows, outputs]: single members' outputs, for the vote. Every covered row has the same number.
    voters: np.ndarray

    @classmethod
    def of(cls, team: list[Group], rows: EncodedData, on_progress: OnProgress) -> Self:
        """Let each member of a recipe predict its own validation rows."""
        members = []
        for group in team:
            stack = group.kept()
            members += [(member, stack, index) for index, member in enumerate(group.members)]
        holders = rows.validation_mask[[member for member, _, _ in members]].sum(axis=0)
        voter_count = holders[holders > 0].min(initial=holders.max())
        total = np.zeros(rows.y.shape, np.float32)
        voters = np.zeros((voter_count, *total.shape), np.float32)
        votes_cast = np.zeros(len(total), int)
        for member, stack, index in counted(members, on_progress):
            held = np.flatnonzero(rows.validation_mask[member])
            outputs = stack.member_outputs(index, rows.x[held])
            total[held] += outputs
            has_room = votes_cast[held] < voter_count
            voters[votes_cast[held[has_room]], held[has_room]] = outputs[has_room]
            votes_cast[held] += 1
        return cls(holders > 0, total / np.maximum(holders, 1).astype(np.float32)[:, None], voters)

    @classmethod
    def blend(cls, teams: list[Self], weights: np.ndarray) -> Self:
        """The weighted mean of several recipes, with the voters of them all."""
        covered = np.all([team.covered for team in teams], axis=0)
        mean = sum(np.float32(weight) * team.mean for team, weight in zip(teams, weights, strict=True))
        return cls(covered, np.asarray(mean), np.concatenate([team.voters for team in teams]))
