"""How long a training will take, told before it starts."""

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.kinds import planner_for
from tui_nn.settings import Settings
from tui_nn.table import Dataset, Encoder
from tui_nn.threads import thread_count
from tui_nn.training.data import TrainingData
from tui_nn.training.planning import teams
from tui_nn.training.stages import budget, refit

MAX_SAMPLE_ROWS = 4000  # Enough to tell how many features the table makes.
# Measured seconds for each nominal one, on one core of an ordinary server.
SECONDS_PER_NOMINAL = 1.5
# Each further core adds this much of the first one's speed, while it has a member to train.
CORE_EFFICIENCY = 0.8


def expected_seconds(dataset: Dataset, settings: Settings, jobs: int | None = None) -> float | None:
    """About how long the members will train on this machine. None if that cannot be told."""
    train = dataset.samples["train"]
    sample = np.sort(np.random.default_rng(0).permutation(train)[:MAX_SAMPLE_ROWS])
    part = dataset.with_samples(sample, dataset.samples["validation"][:1], train[:0])
    data = TrainingData.of(part, Encoder.fit(part, settings), 1, settings.ensemble, settings.seed)
    seconds = stage_seconds(settings, len(train), data.rows, jobs)
    if seconds is None or settings.ensemble.prune:
        return None
    stages = 2 if refit.is_needed(dataset, settings) else 1
    return min(stages * seconds, 60 * budget.minutes_left(settings, 0))


def stage_seconds(settings: Settings, size: int, rows: EncodedData, jobs: int | None = None) -> float | None:
    """The time of all a stage's waves, for `size` training rows of which `rows` may be a sample."""
    planner, trials = planner_for(settings), teams.schedule(settings, size)
    first_wave = teams.first_wave(settings, size)
    nominal = 0.0
    for recipe, roster in enumerate(first_wave):
        if (seconds := planner.expected_seconds(recipe, len(roster), size, rows)) is None:
            return None
        nominal += seconds
    nominal *= sum(trial.work for trial in trials) / sum(trial.work for trial in trials[: len(first_wave)])
    busy_cores = min(jobs or thread_count(), sum(map(len, first_wave)))
    return SECONDS_PER_NOMINAL * nominal / (1 + CORE_EFFICIENCY * (busy_cores - 1))
