"""Out-of-fold predictions: each row as predicted by the members that did not learn from it."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.progress import OnProgress, counted
from tui_nn.training.planning.teams import AnyGroup


@dataclass(frozen=True)
class OutOfFold:
    covered: np.ndarray  # [rows]: held back by some member
    mean: np.ndarray  # [rows, outputs]
    voters: np.ndarray  # [voters, rows, outputs]: the outputs of as many members as every covered row has

    @classmethod
    def of(cls, team: list[AnyGroup], rows: EncodedData, on_progress: OnProgress) -> "OutOfFold":
        stacks = [(group.kept(), group.members) for group in team]
        members = {member: (stack, index) for stack, own in stacks for index, member in enumerate(own)}
        holders = rows.validation_mask[list(members)].sum(axis=0)
        depth = holders[holders > 0].min(initial=holders.max())
        total = np.zeros(rows.y.shape, np.float32)
        voters, seen = np.zeros((depth, *total.shape), np.float32), np.zeros(len(total), int)
        for member, (stack, index) in counted(members.items(), on_progress):
            held = np.flatnonzero(rows.validation_mask[member])
            outputs = stack.member_outputs(index, rows.x[held])
            total[held] += outputs
            room = seen[held] < depth
            voters[seen[held[room]], held[room]] = outputs[room]
            seen[held] += 1
        return cls(holders > 0, total / np.maximum(holders, 1).astype(np.float32)[:, None], voters)

    @classmethod
    def blend(cls, teams: list["OutOfFold"], shares: np.ndarray) -> "OutOfFold":
        covered = np.all([team.covered for team in teams], axis=0)
        mean = sum(np.float32(share) * team.mean for team, share in zip(teams, shares, strict=True))
        return cls(covered, np.asarray(mean), np.concatenate([team.voters for team in teams]))
