"""A whole training: a search if one is needed, then the training proper, repeated if inputs are pruned, and
last a refit if the split calls for one."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tui_nn.blas import one_blas_thread
from tui_nn.model import correction
from tui_nn.model.model import Model
from tui_nn.model.results import Results
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress, no_progress, subrange
from tui_nn.records import stored
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.table import Dataset
from tui_nn.training.checks import check
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.pipeline import finalize
from tui_nn.training.planning.teams import AnyGroup
from tui_nn.training.stages import budget, pruning, refit, search, starting, warm_start
from tui_nn.training.stages.stage import Stage


@stored("State")
@dataclass
class State:
    """All that a checkpoint holds."""

    parent: Model | None
    final_of: Model | None
    found: Chosen = field(default_factory=dict)  # settings that the training has settled itself
    stage: Stage = field(default_factory=lambda: Stage("", [], [], []))
    best: Stage | None = None  # of the sets of inputs tried so far
    seconds: float = 0.0
    inherited_epochs: int = 0  # that a parent had trained for
    ended: bool = False
    log: list[str] = field(default_factory=list)
    steered: dict[str, float] = field(default_factory=dict)  # the user's changes, which every stage obeys
    evaluated: Stage | None = None  # during a refit, the finished stage whose members are to be scored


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
            warm_start.check_child(parent, dataset, settings)
            self.inherited = warm_start.child_settings(parent, settings)
        elif final_of:
            dataset, self.inherited = warm_start.on_all_rows(final_of, dataset, settings)
        if ancestor := parent or final_of:
            dataset = dataset.with_inputs({*ancestor.report["inputs"], refit.subject_input(dataset)} - {""})
            if not resumed and settings.ensemble.correction != "off":
                warm_start.check_remembered(ancestor)
        check(dataset, settings)
        self.dataset, self.given, self.state = dataset, settings, resumed or State(parent, final_of)
        with one_blas_thread():
            if resumed:
                if self.stage.name == "search":
                    # In formats 1 and 2, a search that was stopped while it was scored names its winner.
                    resumed.found = self.inherited
                self.training_data = self._training_data(self.stage.name, self.stage.inputs)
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
        state.found, state.best, state.evaluated, state.seconds = self.inherited, None, None, 0.0
        state.inherited_epochs = warm_start.epochs_learnt(state.parent) if state.parent else 0
        name = "search" if search.candidates(self.settings) else "train"
        subject = refit.subject_input(self.dataset)
        self._start(name, [column for column in self.dataset.inputs if column != subject])

    def steer(self, name: str, value: float) -> None:
        """Change the "rate", "momentum" or "verify_rate" for the rest of the training."""
        self.state.steered[name] = value
        self.stage.steer({name: value})

    def next_stage(self) -> None:
        """Go on from a stage whose members have all stopped."""
        if self.stage.name == "search":
            self._train_search_winner()
        elif self.stage.name == "refit":
            self.state.ended = True
        elif self._prunes:
            self._prune()
        else:
            self._refit_or_end()

    def finish(self) -> None:
        """End at the user's wish, with the best there is so far."""
        self.stage.note_now(self.training_data.rows)
        for group in self.stage.groups:
            group.early_stopping.stop(group.early_stopping.active, "user")
        self.state.ended = True

    def finalize(self, on_progress: OnProgress = no_progress) -> tuple[Model, Results]:
        """Score the best members so far. The state is left as it is, so this can be stopped and repeated."""
        state, ancestor = self.state, self.state.parent or self.state.final_of
        stage, training_data, found, log = (
            self._best_stage(),
            self.training_data,
            state.found,
            list(state.log),
        )
        with one_blas_thread():
            if stage.name == "search":
                winner, chosen = self._search_winner()
                # All candidates have the same rows, so the winner can be the model's first member.
                stage = Stage("train", stage.inputs, [0], [[replace(winner, members=[0])]])
                found, log = found | chosen, log + [line for line in _announced(chosen) if line not in log]
            elif stage is not self.stage:
                training_data = self._training_data(stage.name, stage.inputs)
            settings = with_values(self.given, found)
            scored = 0.9 if ancestor and ancestor.lineage.remembered else 1
            alone = scored / 2 if self._has_refit else scored
            model, results = finalize(stage, training_data, settings, found, subrange(on_progress, 0, alone))
            if self._has_refit:
                step = subrange(on_progress, alone, scored)
                correction_as_scored = {"ensemble.correction": "on" if model.combiner.memory else "off"}
                settings = with_values(refit.refit_settings(settings), correction_as_scored)
                second, _ = finalize(self.stage, self.training_data, settings, found, step)
                model = refit.with_refit(model, second, refit.subject_input(self.dataset))
            # Remembered rows come after the scores, since they may repeat test rows.
            if ancestor and model.combiner.memory:
                model = correction.carry_remembered(ancestor, model, subrange(on_progress, scored, 1))
        results.report = model.report
        model.report["training"] |= {
            "seconds": state.seconds,
            "inherited_epochs": state.inherited_epochs,
            "log": log,
        }
        if state.final_of:
            warm_start.carry_estimate(state.final_of, model)
        return model, results

    @property
    def _prunes(self) -> bool:
        return self.settings.ensemble.prune and not self.state.parent

    @property
    def _has_refit(self) -> bool:
        """A refit that was cut short would predict worse than the scores say, so it is dropped."""
        causes = {cause for group in self.stage.groups for cause in group.early_stopping.stopped_by}
        open_ended = self.stage.max_epochs is None
        return self.stage.name == "refit" and (open_ended or not causes & {"user", "max_minutes"})

    def _parent(self, stage: str) -> Model | None:
        """The model whose members the stage trains further."""
        parent = self.state.parent
        return parent.refit if parent and stage == "refit" else parent

    def _settings(self, stage: str) -> Settings:
        return refit.refit_settings(self.settings) if stage == "refit" else self.settings

    def _training_data(self, stage: str, inputs: list[str]) -> TrainingData:
        dataset = self.dataset.with_inputs(inputs)
        if stage == "refit":
            dataset = refit.refit_data(dataset, self._settings(stage))
        elif subject := refit.subject_input(self.dataset):
            dataset = replace(dataset, ignored=dataset.ignored | {subject: "names the subjects"})
        return starting.data_for(stage, dataset, self._settings(stage), self._parent(stage))

    def _start(self, name: str, inputs: list[str]) -> None:
        """Begin a stage, under the user's changes and with its share of the limits."""
        state, settings = self.state, self._settings(name)
        self.training_data = self._training_data(name, inputs)
        if parent := self._parent(name):
            state.stage = starting.child_stage(settings, self.training_data, parent)
        elif name == "search":
            state.stage = starting.search_stage(settings, self.training_data)
            budget.share_epochs_with_training(state.stage, settings)
        else:
            state.stage = starting.fresh_stage(settings, self.training_data)
        state.stage.name = name
        refit_follows = name != "refit" and refit.is_needed(self.dataset, settings)
        budget.share_minutes(
            state.stage, settings, state.seconds, self._prunes and name != "refit", refit_follows
        )
        state.stage.steer(state.steered)

    def _refit_or_end(self) -> None:
        state = self.state
        if refit.is_needed(self.dataset, self.settings):
            state.evaluated = self._best_stage()
            subject = refit.subject_input(self.dataset)
            self._start("refit", [*state.evaluated.inputs, subject] if subject else state.evaluated.inputs)
        else:
            state.ended = True

    def _search_winner(self) -> tuple[AnyGroup, Chosen]:
        best = int(np.argmin(self.stage.team_errors()))
        return self.stage.teams[best][0], search.candidates(self.settings)[best]

    def _train_search_winner(self) -> None:
        winner, chosen = self._search_winner()
        self.state.found = self.state.found | chosen
        self.state.log += _announced(chosen)
        self._start("train", self.stage.inputs)
        stage, spent = self.stage, int(winner.early_stopping.epochs[0])
        # A network that starts afresh may stall where the winner did not.
        if self.settings.model == "mlp" and budget.deduct_epochs(stage, self.settings, spent):
            stage.inherit([winner.kept()], self.training_data.rows)
            stage.search_epochs, stage.search_kept_epoch = spent, int(winner.kept_epochs()[0])

    def _prune(self) -> None:
        state, stage = self.state, self.stage
        state.best = self._best_stage()
        state.log.append(f"{len(stage.inputs)} inputs give a validation error of {stage.error:.4g}.")
        if len(stage.inputs) == 1 or stage.error > pruning.HOPELESS * state.best.error:
            self._refit_or_end()
        elif budget.minutes_left(self.settings, state.seconds) <= 0:
            state.log.append("Pruning ends here, since stopping.max_minutes is used up.")
            self._refit_or_end()
        else:
            self._start("train", pruning.survivors(stage, self.training_data))

    def _best_stage(self) -> Stage:
        """Fewer inputs win a tie."""
        if self.state.evaluated:
            return self.state.evaluated
        best = self.state.best
        return best if best and best.error < self.stage.error else self.stage


def _announced(chosen: Chosen) -> list[str]:
    return [f"The search chose {key} = {value}." for key, value in chosen.items()]
