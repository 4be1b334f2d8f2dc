"""A whole training, as a state machine over its stages.

SEARCH (if a setting is searched) → TRAIN (repeated while pruning) → REFIT (if the split needs it) → SCORING
TRAIN and REFIT each run as many waves of recipes as the effort pays for.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from tui_nn.blas import one_blas_thread
from tui_nn.engine.kinds import planner_for
from tui_nn.engine.rounds import Group
from tui_nn.model.correction import carry_remembered
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.storage import archive, integrity
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.table import Dataset
from tui_nn.training.checks import check, check_effort
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.leaderboard import Leaderboard
from tui_nn.training.finalize.pipeline import build_model, fit_predictor
from tui_nn.training.planning.series import series_recipe
from tui_nn.training.stages import budget, pruning, refit, search, starting, warm_start, waves
from tui_nn.training.stages.names import StageName
from tui_nn.training.stages.stage import Stage
from tui_nn.training.state import State


class Training:
    """One training of a dataset. The coordinator runs each stage's rounds, and then calls `next_stage`."""

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        parent: Model | None = None,
        final_of: Model | None = None,
        resumed: State | None = None,
    ) -> None:
        """Train anew, or `parent` further, or the settings of `final_of` on all labelled rows."""
        self.inherited: Chosen = series_recipe(dataset, settings)
        if parent:
            warm_start.check_child(parent, dataset, settings)
            self.inherited = warm_start.child_settings(parent, settings)
        elif final_of:
            dataset, self.inherited = warm_start.on_all_rows(final_of, dataset, settings)
        if ancestor := parent or final_of:
            dataset = dataset.with_inputs({*ancestor.inputs, *refit.subject_inputs(dataset)})
            if not resumed and settings.ensemble.correction != "off":
                warm_start.check_remembered(ancestor)
        check(dataset, settings)
        if not final_of:
            check_effort(dataset, settings)
        self.dataset = dataset
        self.given = settings
        self.state = resumed or State(parent, final_of)
        with one_blas_thread():
            if not resumed:
                self.reset()
                return
            if self.stage.name is StageName.SEARCH:
                # In formats 1 and 2, a search that was stopped while it was scored names its winner.
                resumed.found = self.inherited
            self.training_data = self._data(self.stage.name, self.stage.inputs)

    @classmethod
    def resume(cls, path: Path, dataset: Dataset, settings: Settings) -> Self:
        """Go on from a checkpoint, given the dataset and the settings that the training began with."""
        state = archive.load(State, path, "checkpoint", integrity.check_models)
        return cls(dataset, settings, state.parent, state.final_of, state)

    def save(self, path: Path) -> None:
        """Write a checkpoint."""
        archive.save(self.state, path)

    @property
    def settings(self) -> Settings:
        """The given settings, with the values that a search or an ancestor has chosen."""
        return with_values(self.given, self.state.found) if self.state.found else self.given

    @property
    def stage(self) -> Stage:
        """The stage that is training, or that trained last."""
        return self.state.stage

    def reset(self) -> None:
        """Discard all that was learnt, and start the first stage."""
        state = self.state
        state.found, state.seconds = self.inherited, 0.0
        state.best = state.evaluated = None
        state.inherited_epochs = state.parent.lineage.epochs if state.parent else 0
        first = StageName.SEARCH if search.candidates(self.settings) else StageName.TRAIN
        subjects = refit.subject_inputs(self.dataset)
        self._start(first, [name for name in self.dataset.inputs if name not in subjects])

    def steer(self, name: str, value: float) -> None:
        """Change the "rate", "momentum" or "verify_rate" for the rest of the training."""
        self.state.steered[name] = value
        self.stage.steer({name: value})

    def next_stage(self) -> None:
        """Go on from a stage whose members have all stopped."""
        if waves.start_next(self.stage, self.training_data, self._settings(self.stage.name)):
            self.stage.steer(self.state.steered)
            return
        match self.stage.name:
            case StageName.SEARCH:
                self._train_search_winner()
            case StageName.TRAIN if self._prunes and self._prunes_on():
                self._start(StageName.TRAIN, pruning.survivors(self.stage, self.training_data))
            case StageName.TRAIN if refit.is_needed(self.dataset, self.settings):
                self.state.evaluated = evaluated = self._best_stage()
                self._start(StageName.REFIT, [*evaluated.inputs, *refit.subject_inputs(self.dataset)])
            case _:
                self.state.ended = True

    def finish(self) -> None:
        """End at the user's wish, with the best there is so far."""
        self.stage.note_now(self.training_data.rows)
        for group in self.stage.groups:
            group.early_stopping.stop(group.early_stopping.active, "user")
        self.state.ended = True

    def finalize(self, on_progress: OnProgress = no_progress) -> tuple[Model, Results]:
        """Make the model of the best members. It changes no state, so it can be stopped and repeated."""
        ancestor = self.state.parent or self.state.final_of
        has_refit = self.stage.name is StageName.REFIT and refit.is_complete(self.stage)
        remembers = bool(ancestor and ancestor.lineage.remembered)
        on_fitting, on_refit, on_scoring, on_remembering = split_progress(
            on_progress, 3, 10 if has_refit else 0, 7, 1 if remembers else 0
        )
        with one_blas_thread():
            stage, data, state = self._outcome()
            fitted = fit_predictor(stage, data, with_values(self.given, state.found), on_fitting)
            corrected = fitted.predictor.combiner.memory is not None
            second = self._refit_model(corrected, on_refit) if has_refit else None
            model, results = build_model(fitted, state, on_scoring, second)
            if ancestor and corrected:
                # Remembered rows come after the scores, since they may repeat test rows.
                model = carry_remembered(ancestor, model, on_remembering)
        return model, replace(results, report=model.report)

    def leaderboard(self) -> dict[str, Any] | None:
        """The recipes as they stand, if the stage has several to compare."""
        stage, data = self.stage, self.training_data
        if stage.name is StageName.SEARCH or len(stage.teams) == 1 or not data.rows.max_validation_rows:
            return None
        return Leaderboard.of(stage, data, self._settings(stage.name)).summary()

    def _outcome(self) -> tuple[Stage, TrainingData, State]:
        """The stage whose members make the model, its data, and the state as if it had ended there."""
        stage, state = self._best_stage(), self.state
        if stage.name is StageName.SEARCH:
            winner, chosen = self._search_winner()
            # All candidates have the same rows, so the winner can be the model's first member.
            alone = Stage(StageName.TRAIN, stage.inputs, [0], [[replace(winner, members=[0])]])
            log = state.log + [line for line in _announcements(chosen) if line not in state.log]
            return alone, self.training_data, replace(state, found=state.found | chosen, log=log)
        return (
            stage,
            self.training_data if stage is self.stage else self._data(stage.name, stage.inputs),
            state,
        )

    def _refit_model(self, corrected: bool, on_progress: OnProgress) -> Model:
        """The refit's model. It has an associative correction only if the scored model has one."""
        correction = {"ensemble.correction": "on" if corrected else "off", "trees": False}
        settings = with_values(self._settings(StageName.REFIT), correction)
        on_fitting, on_scoring = split_progress(on_progress, 3, 7)
        fitted = fit_predictor(self.stage, self.training_data, settings, on_fitting)
        model, _ = build_model(fitted, self.state, on_scoring)
        return model

    @property
    def _prunes(self) -> bool:
        return self.settings.ensemble.prune and not self.state.parent

    def _parent(self, stage: StageName) -> Model | None:
        """The model whose members the stage trains further."""
        parent = self.state.parent
        return parent.refit if parent and stage is StageName.REFIT else parent

    def _settings(self, stage: StageName) -> Settings:
        return refit.refit_settings(self.settings) if stage is StageName.REFIT else self.settings

    def _data(self, stage: StageName, inputs: list[str]) -> TrainingData:
        dataset, settings = self.dataset.with_inputs(inputs), self._settings(stage)
        if stage is StageName.REFIT:
            dataset = refit.refit_data(dataset, settings)
        else:
            reasons = dict.fromkeys(refit.subject_inputs(self.dataset), "names the subjects")
            dataset = replace(dataset, ignored=dataset.ignored | reasons)
        return starting.data_for(stage, dataset, settings, self._parent(stage))

    def _start(self, name: StageName, inputs: list[str]) -> None:
        """Begin a stage, under the user's changes and with its part of the limits."""
        state, settings = self.state, self._settings(name)
        self.training_data = self._data(name, inputs)
        if parent := self._parent(name):
            state.stage = starting.child_stage(name, settings, self.training_data, parent)
        elif name is StageName.SEARCH:
            state.stage = starting.search_stage(settings, self.training_data)
            budget.share_epochs_with_training(state.stage, settings)
        else:
            state.stage = starting.fresh_stage(name, settings, self.training_data, state.final_of)
        is_last = name is StageName.REFIT
        refit_follows = not is_last and refit.is_needed(self.dataset, settings)
        budget.share_minutes(
            state.stage, settings, state.seconds, self._prunes and not is_last, refit_follows
        )
        state.stage.steer(state.steered)

    def _search_winner(self) -> tuple[Group, Chosen]:
        best = int(np.argmin(self.stage.team_errors()))
        return self.stage.teams[best][0], search.candidates(self.settings)[best]

    def _train_search_winner(self) -> None:
        winner, chosen = self._search_winner()
        self.state.found = self.state.found | chosen
        self.state.log += _announcements(chosen)
        self._start(StageName.TRAIN, self.stage.inputs)
        stage, spent = self.stage, int(winner.early_stopping.epochs[0])
        continues = planner_for(self.settings).CONTINUES_SEARCH_WINNER
        if continues and budget.deduct_epochs(stage, self.settings, spent):
            stage.inherit([winner.kept()], self.training_data.rows)
            stage.search_epochs, stage.search_kept_epoch = spent, int(winner.kept_epochs()[0])

    def _prunes_on(self) -> bool:
        """Record the round of pruning that has ended, and tell whether another follows."""
        state, stage = self.state, self.stage
        state.best = self._best_stage()
        state.log.append(f"{len(stage.inputs)} inputs give a validation error of {stage.error:.4g}.")
        if len(stage.inputs) == 1 or stage.error > pruning.MAX_ERROR_RATIO * state.best.error:
            return False
        if budget.minutes_left(self.settings, state.seconds) <= 0:
            state.log.append("Pruning ends here, since stopping.max_minutes is used up.")
            return False
        return True

    def _best_stage(self) -> Stage:
        """The stage to score: the one before a refit, or else pruning's best. Fewer inputs win a tie."""
        if self.state.evaluated:
            return self.state.evaluated
        best = self.state.best
        return best if best and best.error < self.stage.error else self.stage


def _announcements(chosen: Chosen) -> list[str]:
    return [f"The search chose {key} = {value}." for key, value in chosen.items()]
