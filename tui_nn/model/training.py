"""A whole training: a search if one is needed, then the training proper, repeated if inputs are pruned."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tui_nn.model import archive, descent, layout, pruning, search
from tui_nn.model.checks import check
from tui_nn.model.conclusion import conclude
from tui_nn.model.material import Material
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.stage import Stage
from tui_nn.model.teams import AnyGroup
from tui_nn.model.workers import one_blas_thread
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.table import Dataset, OnProgress, unwatched


@dataclass
class State:
    """All that a checkpoint holds."""

    parent: Model | None
    final_of: Model | None
    found: Chosen = field(default_factory=dict)  # settings that the training has settled itself
    stage: Stage = field(default_factory=lambda: Stage("", [], [], []))
    best: Stage | None = None  # of the sets of inputs tried so far
    seconds: float = 0.0
    inherited_epochs: int = 0  # that a parent, or a search's winner, had trained for
    ended: bool = False
    log: list[str] = field(default_factory=list)


class Training:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        parent: Model | None = None,
        final_of: Model | None = None,
        resumed: State | None = None,
    ) -> None:
        """Train anew, or `parent` further, or the settings of `final_of` on all labelled rows."""
        self.inherited: Chosen = {}
        if parent:
            descent.check_child(parent, dataset, settings)
            self.inherited = parent.lineage.found
        elif final_of:
            dataset, self.inherited = descent.on_all_rows(final_of, dataset, settings)
        if ancestor := parent or final_of:
            dataset = dataset.with_inputs(ancestor.report["inputs"])
        check(dataset, settings)
        self.dataset, self.given, self.state = dataset, settings, resumed or State(parent, final_of)
        with one_blas_thread():
            if resumed:
                self.material = self._material(self.stage.name, self.stage.inputs)
            else:
                self.reset()

    @classmethod
    def resume(cls, path: Path, dataset: Dataset, settings: Settings) -> "Training":
        state = archive.load(State, path, "checkpoint")
        return cls(dataset, settings, state.parent, state.final_of, state)

    def save(self, path: Path) -> None:
        archive.save(self.state, path)

    @property
    def settings(self) -> Settings:
        return with_values(self.given, self.state.found) if self.state.found else self.given

    @property
    def stage(self) -> Stage:
        return self.state.stage

    def reset(self) -> None:
        state = self.state
        state.found, state.best, state.seconds = self.inherited, None, 0.0
        name = "search" if search.candidates(self.settings) else "train"
        self.material = self._material(name, list(self.dataset.inputs))
        if state.parent:
            state.inherited_epochs = descent.epochs_learnt(state.parent)
            state.stage = layout.child_stage(self.settings, self.material, state.parent)
        else:
            start = layout.search_stage if name == "search" else layout.fresh_stage
            state.stage = start(self.settings, self.material)

    def next_stage(self) -> None:
        """Go on from a stage whose members have all stopped."""
        state, stage = self.state, self.stage
        if stage.name == "search":
            winner = self._settle_search()
            self._train(stage.inputs)
            # A network that starts afresh may stall where the winner did not.
            if self.settings.model == "mlp":
                self.stage.inherit([winner.kept()], self.material.rows)
                state.inherited_epochs = int(winner.kept_epochs()[0])
        elif self.settings.ensemble.prune and not state.parent:
            state.best = self._best_stage()
            state.log.append(f"{len(stage.inputs)} inputs give a validation error of {stage.error:.4g}.")
            state.ended = len(stage.inputs) == 1 or stage.error > pruning.HOPELESS * state.best.error
            if not state.ended:
                self._train(pruning.survivors(stage, self.material))
        else:
            state.ended = True

    def finish(self) -> None:
        """End at the user's wish, with the best there is so far."""
        self.stage.note_now(self.material.rows)
        for group in self.stage.groups:
            group.watch.stop(group.watch.active, "user")
        self.state.ended = True

    def conclude(self, on_progress: OnProgress = unwatched) -> tuple[Model, Results]:
        with one_blas_thread():
            stage, material = self._best_stage(), self.material
            if stage.name == "search":
                stage = Stage("train", stage.inputs, [0], [[self._settle_search()]])
            elif stage is not self.stage:
                material = self._material(stage.name, stage.inputs)
            model, results = conclude(stage, material, self.settings, self.state.found, on_progress)
        model.report["training"] |= {
            key: getattr(self.state, key) for key in ("seconds", "inherited_epochs", "log")
        }
        if self.state.final_of:
            descent.carry_estimate(self.state.final_of, model)
        return model, results

    def _material(self, stage: str, inputs: list[str]) -> Material:
        return layout.material_for(stage, self.dataset.with_inputs(inputs), self.settings, self.state.parent)

    def _train(self, inputs: list[str]) -> None:
        self.material = self._material("train", inputs)
        self.state.stage = layout.fresh_stage(self.settings, self.material)

    def _settle_search(self) -> AnyGroup:
        best = int(np.argmin(self.stage.team_errors()))
        chosen = search.candidates(self.settings)[best]
        self.state.found = self.state.found | chosen
        self.state.log += [f"The search chose {key} = {value}." for key, value in chosen.items()]
        return self.stage.teams[best][0]

    def _best_stage(self) -> Stage:
        """Fewer inputs win a tie."""
        best = self.state.best
        return best if best and best.error < self.stage.error else self.stage
