"""A whole training: a search if one is needed, then the training proper, again and again if inputs are pruned."""

from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import numpy as np

from tui_nn.engine.mlp.group import NetworkGroup
from tui_nn.model import archive, descent, pruning, search, teams
from tui_nn.model.checks import check
from tui_nn.model.conclusion import conclude
from tui_nn.model.material import Material
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.stage import Stage
from tui_nn.model.transform import logged_targets
from tui_nn.model.workers import one_blas_thread
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.table import Dataset, Encoder


@dataclass
class State:
    """All that a checkpoint holds."""

    parent: Model | None
    final_of: Model | None
    found: Chosen
    stage: Stage
    best: Stage | None = None  # of the sets of inputs tried so far
    seconds: float = 0.0
    ended: bool = False
    log: list[str] = field(default_factory=list)


class Training:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        parent: Model | None = None,
        final_of: Model | None = None,
        state: State | None = None,
    ) -> None:
        """Train anew, or `parent` further, or the settings of `final_of` on all labelled rows."""
        self.given, found = settings, {}
        if parent:
            descent.check_child(parent, dataset, settings)
            found = parent.lineage.found
        elif final_of:
            dataset, found = descent.on_all_rows(final_of, dataset, settings)
        self.dataset, self.parent, self.final_of = dataset, parent, final_of
        self.state = state or State(parent, final_of, found, Stage("", [], [], []))
        check(dataset, self.settings)
        with one_blas_thread():
            self.logged = logged_targets(dataset, self.settings)
            if state:
                self.material = self._material(state.stage.name, state.stage.inputs)
            else:
                self._begin()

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
        self.state.best, self.state.seconds = None, 0.0
        if not (self.parent or self.final_of):
            self.state.found = {}
        self._begin()

    def next_stage(self) -> None:
        """Go on from a stage whose members have all stopped."""
        state, stage = self.state, self.stage
        if stage.name == "search":
            winner = self._settle_search()
            self._train(stage.inputs)
            first = self.stage.groups[0]
            if isinstance(winner, NetworkGroup) and isinstance(first, NetworkGroup):
                first.inherit(winner.kept())
                self.stage.note_now(self.material.rows)
        elif self.settings.ensemble.prune and not self.parent:
            error, state.best = min(stage.team_errors()), self._better_stage()
            state.log.append(f"{len(stage.inputs)} inputs give a validation error of {error:.4g}.")
            if len(stage.inputs) > 1 and error <= pruning.HOPELESS * min(state.best.team_errors()):
                self._train(pruning.survivors(stage, self.material))
            else:
                state.ended = True
        else:
            state.ended = True

    def finish(self) -> None:
        """End at the user's wish, with the best there is so far."""
        self.stage.note_now(self.material.rows)
        for group in self.stage.groups:
            group.watch.stop(group.watch.active, "user")
        self.state.ended = True

    def conclude(self) -> tuple[Model, Results]:
        with one_blas_thread():
            stage, material = self._better_stage(), self.material
            if stage.name == "search":
                stage = Stage("train", stage.inputs, [0], [[self._settle_search()]])
            elif stage is not self.stage:
                material = self._material(stage.name, stage.inputs)
            model, results = conclude(stage, material, self.settings, self.state.found)
        model.report["training"] |= {"seconds": self.state.seconds, "log": self.state.log}
        if self.final_of:
            descent.carry_estimate(self.final_of, model)
        return model, results

    def _begin(self) -> None:
        ancestor = self.parent or self.final_of
        inputs = [part.name for part in ancestor.encoder.inputs] if ancestor else list(self.dataset.inputs)
        if self.parent:
            self._continue(self.parent, inputs)
        elif candidates := search.candidates(self.settings):
            self.material = self._material("search", inputs)
            rivals = [
                [teams.group(with_values(self.settings, candidate), 0, [index], self.material.rows)]
                for index, candidate in enumerate(candidates)
            ]
            self.state.stage = Stage("search", inputs, list(range(len(rivals))), rivals)
        else:
            self._train(inputs)

    def _train(self, inputs: list[str]) -> None:
        self.material, settings = self._material("train", inputs), self.settings
        sizes = teams.team_sizes(settings)
        laid_out = [
            teams.team(settings, recipe, list(range(end - size, end)), self.material.rows)
            for recipe, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True))
        ]
        self.state.stage = Stage("train", inputs, list(range(len(sizes))), laid_out)

    def _continue(self, parent: Model, inputs: list[str]) -> None:
        self.material, lineage = self._material("train", inputs), parent.lineage
        by_recipe: dict[int, list[teams.AnyGroup]] = {}
        for stack, recipe, members in zip(parent.stacks, lineage.recipes, lineage.members, strict=True):
            group = teams.group(self.settings, recipe, members, self.material.rows)
            group.inherit(stack)  # type: ignore[arg-type]
            by_recipe.setdefault(recipe, []).append(group)
        self.state.stage = Stage("train", inputs, list(by_recipe), list(by_recipe.values()))
        self.stage.note_now(self.material.rows)

    def _material(self, stage: str, inputs: list[str]) -> Material:
        settings, dataset = self.settings, self.dataset.with_inputs(inputs)
        encoder = self.parent.encoder if self.parent else Encoder.fit(dataset, settings, self.logged)
        holdback, seed = settings.ensemble.holdback, settings.seed
        if stage == "train":
            return Material.of(dataset, encoder, sum(teams.team_sizes(settings)), holdback, seed)
        material = Material.of(dataset, encoder, 1, holdback or search.HOLDBACK, seed)
        return material.for_search(len(search.candidates(settings)), search.most_rows(settings), seed)

    def _settle_search(self) -> teams.AnyGroup:
        best = int(np.argmin(self.stage.team_errors()))
        self.state.found = self.state.found | search.candidates(self.settings)[best]
        self.state.log += [f"The search chose {key} = {value}." for key, value in self.state.found.items()]
        return self.stage.teams[best][0]

    def _better_stage(self) -> Stage:
        """Fewer inputs win a tie."""
        best = self.state.best
        return best if best and min(best.team_errors()) < min(self.stage.team_errors()) else self.stage
