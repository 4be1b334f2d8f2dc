"""The search for recipes within a stage: after each wave, the weak are dropped and the next one starts."""

from itertools import compress, takewhile

import numpy as np

from tui_nn.engine.kinds import planner_for
from tui_nn.settings import Settings
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.leaderboard import Leaderboard
from tui_nn.training.planning import teams
from tui_nn.training.stages.stage import Stage


def start_next(stage: Stage, data: TrainingData, settings: Settings) -> bool:
    """Add the next wave to a stage whose members need no more training. False if the search is over."""
    trials = teams.schedule(settings, data.size)
    max_minutes = stage.groups[0].early_stopping.rules.limits.get("max_minutes")
    if not stage.tried or stage.tried >= len(trials) or stage.seconds / 60 >= (max_minutes or np.inf):
        return False
    wave = list(takewhile(lambda trial: trial.wave == trials[stage.tried].wave, trials[stage.tried :]))
    ranking = _drop_weak(stage, data, settings) if wave[0].wave else []
    recipes = [trial.recipe for trial in wave if trial.recipe is not None]
    recipes = recipes or planner_for(settings).promoted(ranking, wave[0].wave)[: len(wave)]
    rosters = teams.rosters(settings, data.size)[stage.tried :]
    stage.tried += len(wave)
    if not recipes:
        return start_next(stage, data, settings)
    stage.finished, stage.wave_started = len(stage.teams), stage.seconds
    stage.recipes += recipes
    stage.teams += teams.wave(settings, dict(zip(recipes, rosters, strict=False)), data).values()
    if max_minutes:
        for group in stage.wave:
            group.early_stopping.set_limit("max_minutes", max_minutes)
    return True


def _drop_weak(stage: Stage, data: TrainingData, settings: Settings) -> list[int]:
    """Remove the recipes that earn no weight, and return the others by falling weight."""
    board = Leaderboard.of(stage, data, settings)
    kept, weights = board.blend.kept, board.blend.weights
    stage.dropped += [entry | {"status": "dropped"} for entry in compress(board.recipes(), ~kept)]
    stage.recipes, stage.teams = [*compress(stage.recipes, kept)], [*compress(stage.teams, kept)]
    return [stage.recipes[index] for index in np.argsort(-weights[kept], kind="stable")]
